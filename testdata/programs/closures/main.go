// Handlers register further tools.
package main

import (
	"context"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

func ok(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	return mcp.NewToolResultText("ok"), nil
}

func main() {
	s := server.NewMCPServer("s", "1")
	for _, set := range []string{"issues", "pulls", "repos", "users"} {
		s.AddTool(mcp.NewTool("enable_"+set, mcp.WithDescription("Enables a toolset.")),
			func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				s.AddTool(mcp.NewTool("list_"+set, mcp.WithDescription("Lists things.")), ok)
				return mcp.NewToolResultText("ok"), nil
			})
	}
	server.ServeStdio(s)
}
