package main

import (
	"context"
	"os"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

type total struct {
	Sum int `json:"sum"`
}

func addResults(s *server.MCPServer) {
	s.AddTool(mcp.NewTool("text_only", mcp.WithOutputSchema[total]()), func(context.Context, request) (*result, error) {
		return text(3) // want `has an output schema but succeeds with text alone`
	})
	s.AddTool(mcp.NewTool("list_result"), func(context.Context, request) (*result, error) {
		return mcp.NewToolResultStructured([]int{3}, "3"), nil // want `returns structured content of type \[\]int, which is no JSON object`
	})
	s.AddTool(mcp.NewTool("other_type", mcp.WithOutputSchema[total]()), func(context.Context, request) (*result, error) {
		type spelt struct {
			Sum string `json:"sum"`
		}
		return mcp.NewToolResultStructured(spelt{"three"}, "3"), nil // want `returns sum as string, but its output schema says integer`
	})
	s.AddTool(mcp.NewTool("lacks", mcp.WithOutputSchema[total]()), func(context.Context, request) (*result, error) {
		return mcp.NewToolResultStructured(map[string]any{"total": 3}, "3"), nil // want `returns structured content without "sum"`
	})
	closed := mcp.WithRawOutputSchema([]byte(`{"type":"object","additionalProperties":false}`))
	s.AddTool(mcp.NewTool("extra", closed), func(context.Context, request) (*result, error) {
		return mcp.NewToolResultStructured(total{3}, "3"), nil // want `returns structured content with "sum", which its output schema forbids`
	})
	s.AddTool(mcp.NewTool("error_as_success"), func(context.Context, request) (*result, error) {
		dir, err := os.Getwd()
		if err != nil {
			return mcp.NewToolResultText("Error: " + err.Error()), nil // want `returns the text of an error as a success`
		}
		return text(dir)
	})
}
