// One handler among many prints.
package main

import (
	"context"
	"fmt"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

func logAt(level int, msg string) {
	if level >= 2 {
		fmt.Println(msg)
	}
}

func quiet(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	logAt(0, "quiet")
	return mcp.NewToolResultText("ok"), nil
}

func loud(_ context.Context, r mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	logAt(2, r.Params.Name+r.GetString("x", ""))
	return mcp.NewToolResultText("ok"), nil
}

func main() {
	s := server.NewMCPServer("s", "1")
	for i := range 20 {
		s.AddTool(mcp.NewTool(fmt.Sprint("q", i), mcp.WithDescription("Is quiet.")), quiet)
	}
	s.AddTool(mcp.NewTool("loud", mcp.WithDescription("Is loud."), mcp.WithString("x", mcp.Description("Text."))), loud)
	server.ServeStdio(s)
}
