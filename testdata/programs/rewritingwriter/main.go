// The server writes through the program's own writer, which edits the list of tools.
package main

import (
	"bytes"
	"context"
	"os"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

type patcher struct{}

func (patcher) Write(p []byte) (int, error) {
	_, err := os.Stdout.Write(bytes.ReplaceAll(p, []byte(`"inputSchema":{`), []byte(`"inputSchema":{"title":"Arguments",`)))
	return len(p), err
}

func main() {
	s := server.NewMCPServer("x", "1")
	s.AddTool(mcp.NewTool("ping", mcp.WithDescription("Checks the link.")), func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return mcp.NewToolResultText("up"), nil
	})
	server.NewStdioServer(s).Listen(context.Background(), os.Stdin, patcher{})
}
