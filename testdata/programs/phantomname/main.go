// A name is built from unknown text, one rune at a time.
package main

import (
	"context"
	"os"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

func tidy(s string) string {
	var b strings.Builder
	for _, r := range s {
		if r >= 'a' && r <= 'z' {
			b.WriteRune(r)
		} else {
			b.WriteByte('_')
		}
	}
	return b.String()
}

func main() {
	s := server.NewMCPServer("x", "1")
	s.AddTool(mcp.NewTool("ext_"+tidy(os.Args[1]), mcp.WithDescription("Calls a plug-in.")), func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return mcp.NewToolResultText("done"), nil
	})
	server.ServeStdio(s)
}
