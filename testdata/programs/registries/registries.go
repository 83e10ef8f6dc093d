// Package registries keeps tools by name, and lets a setting choose among them. It has two tools, and no third without a name.
package registries

import (
	"os"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

type Catalogue struct {
	byName map[string]mcp.Tool
	order  []string
}

func (c *Catalogue) Install(s *server.MCPServer, h server.ToolHandlerFunc) {
	for _, name := range c.order {
		tool := c.byName[name]
		if strings.HasPrefix(name, "drop") {
			mcp.WithDestructiveHintAnnotation(true)(&tool)
		}
		s.AddTool(tool, h)
	}
}

func Add(s *server.MCPServer, h server.ToolHandlerFunc) {
	c := &Catalogue{byName: map[string]mcp.Tool{}}
	for _, name := range []string{"list_rows", "drop_rows"} {
		c.byName[name] = mcp.NewTool(name, mcp.WithDescription("Works on the rows of a table."))
		if strings.Contains(os.Getenv("TOOLS"), name) {
			c.order = append(c.order, name)
		}
	}
	c.Install(s, h)
}
