// Package mistakes is an MCP server's code with three common faults, for toolvet to find. It has no markers.
package mistakes

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type query struct {
	City string `json:"city" jsonschema:"description=The city"`
	Days int    `json:"days" jsonschema:"how many days ahead to look"`
}

type forecast struct {
	Highs map[string]int `json:"highs"`
}

// Register adds the forecast tool to a server. The function highs returns nil for a city that it does not know.
func Register(s *mcp.Server, highs func(city string, days int) map[string]int) {
	tool := &mcp.Tool{Name: "forecast", Description: "Predicts the weather."}
	mcp.AddTool(s, tool, func(_ context.Context, _ *mcp.CallToolRequest, q query) (*mcp.CallToolResult, forecast, error) {
		return nil, forecast{Highs: highs(q.City, 7)}, nil
	})
}
