// A program sets up two servers with one long function.
package twoservers

import (
	"context"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

func ok(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	return mcp.NewToolResultText("ok"), nil
}

func build(prefix string) *server.MCPServer {
	s := server.NewMCPServer("s", "1")
	n := 0
	for i := range 600 {
		for j := range 300 {
			n += i + j
		}
	}
	s.AddTool(mcp.NewTool(prefix+"_get", mcp.WithDescription("Gets.")), ok)
	return s
}

func Admin() error  { return server.ServeStdio(build("admin")) }
func Public() error { return server.ServeStdio(build("public")) }
