// Package byhand has schemas that are written by hand, and say two things of one property.
package byhand

import (
	"encoding/json"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

func Add(s *server.MCPServer, h server.ToolHandlerFunc, official *sdk.Server, typed sdk.ToolHandlerFor[map[string]any, any]) {
	s.AddTool(mcp.NewTool("lenient",
		mcp.WithNumber("page", mcp.Required(), mcp.DefaultNumber(1)), // want `^note: .*both required and defaulted`
		mcp.WithObject("filter", mcp.Required(), mcp.Description("What to match. It takes 'title' and 'year' (optional)")),
	), h)
	const defaulted = `{"type": "object", "required": ["page"], "properties": {"page": {"default": 1}}}`
	sdk.AddTool(official, &sdk.Tool{Name: "strict", InputSchema: json.RawMessage(defaulted)}, typed) // want `^warning: .*both required and defaulted`
	const header = `{"type": "object", "properties": {"tags": {"type": "array", "x-mcp-header": "Tags"}}}`
	sdk.AddTool(official, &sdk.Tool{Name: "header", InputSchema: json.RawMessage(header)}, typed) // want `x-mcp-header`
}
