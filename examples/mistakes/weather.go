// Package mistakes is an MCP server's code with three common faults, for toolvet to find. It has no markers.
package mistakes

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type query struct {
	City string `json:"city" jsonschema:"description=The city"`
	// How many days ahead to look.
	Days int `json:"days"`
}

type forecast struct {
	Highs map[string]int `json:"highs"`
}

func predict(context.Context, *mcp.CallToolRequest, query) (*mcp.CallToolResult, forecast, error) {
	return nil, forecast{}, nil
}

// Register adds the forecast tool to a server.
func Register(s *mcp.Server) {
	mcp.AddTool(s, &mcp.Tool{Name: "forecast", Description: "Predicts the weather."}, predict)
}
