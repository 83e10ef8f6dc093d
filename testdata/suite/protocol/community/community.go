// Package community has the faults of answers that only mcp-go lets through.
package community

import (
	"context"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

func Add(s *server.MCPServer) {
	s.AddTool(mcp.NewTool("silent"), func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		var answer *mcp.CallToolResult
		return answer, nil // want `^error: .*neither a result nor an error`
	})
	s.AddTool(mcp.NewTool("counts"), func(ctx context.Context, _ mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		_ = s.SendNotificationToClient(ctx, "notifications/progress", map[string]any{"progress": 1}) // want `progressToken`
		return mcp.NewToolResultText("counted"), nil
	})
}
