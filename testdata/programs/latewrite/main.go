// A handler captures a variable that is written after its registration.
package main

import (
	"context"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

func main() {
	s := server.NewMCPServer("s", "1")
	key := "placeholder"
	s.AddTool(mcp.NewTool("get", mcp.WithDescription("Gets."), mcp.WithString("id", mcp.Required(), mcp.Description("ID."))),
		func(_ context.Context, r mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			id, err := r.RequireString(key)
			if err != nil {
				return nil, err
			}
			return mcp.NewToolResultText(id), nil
		})
	key = "id"
	server.ServeStdio(s)
}
