// Package listed has a prompt and a resource whose answers MCP does not allow.
package listed

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func Add(s *mcp.Server) {
	s.AddPrompt(&mcp.Prompt{Name: "brief"}, func(context.Context, *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		return &mcp.GetPromptResult{Messages: []*mcp.PromptMessage{
			{Role: "system", Content: &mcp.TextContent{Text: "Be brief."}}, // want `has a message with the role "system"`
			{Role: "user", Content: &mcp.TextContent{Text: "Hello."}},
		}}, nil
	})
	s.AddResource(&mcp.Resource{URI: "library://news", Name: "news"}, func(context.Context, *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		return &mcp.ReadResourceResult{}, nil // want `succeeds with nil for its contents`
	})
}
