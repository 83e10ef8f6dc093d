package unresolved

import (
	"os"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func Register(s *mcp.Server, h mcp.ToolHandlerFor[any, any], fromCaller string) {
	text, _ := os.ReadFile("search.txt") // want `tool "search" has its description from a call of os.ReadFile`
	mcp.AddTool(s, &mcp.Tool{Name: "search", Description: string(text)}, h)
	mcp.AddTool(s, &mcp.Tool{Name: os.Getenv("NAME"), Description: "Has any name."}, h) // want `has its name from a call of os.Getenv`

	// A command that calls this may know the text.
	mcp.AddTool(s, &mcp.Tool{Name: "open", Description: fromCaller}, h)
}
