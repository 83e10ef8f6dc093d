// Package levels has tags in the wrong dialect. Each is a warning only if something is lost.
package levels

import "github.com/modelcontextprotocol/go-sdk/mcp"

type query struct {
	Title  string `json:"title" jsonschema:"required,the words of the title"`            // want `^note: .*takes for text`
	Author string `json:"author,omitempty" jsonschema:"required,the name of the author"` // want `^warning: .*takes for text`
	Year   int    `json:"year" jsonschema:"the year,minimum=1900"`                       // want `^warning: .*takes for text`
	Format string `json:"format" jsonschema:"paper\\, or audio"`                         // want `serves with the backslash`
}

func Add(s *mcp.Server, h mcp.ToolHandlerFor[query, any]) { mcp.AddTool(s, &mcp.Tool{Name: "find"}, h) }

type contact struct {
	Mail string `json:"mail" validate:"required_without=Phone"` // want `the registry does not enforce`
}

//toolvet:tool
func Write(contact) {}
