// Package mistakes is an MCP server's code with three common faults, for toolvet to find. It has no markers.
package mistakes

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type query struct {
	City string `json:"city" jsonschema:"its name in English"`
	Days int    `json:"days" jsonschema:"how many days ahead to look"`
}

type forecast struct {
	Highs map[string]int `json:"highs" jsonschema:"description=Degrees, by day"`
}

var highsByCity = map[string]map[string]int{"Oslo": {"Monday": 4, "Tuesday": 6}}

func predict(_ context.Context, _ *mcp.CallToolRequest, q query) (*mcp.CallToolResult, forecast, error) {
	return nil, forecast{Highs: highsByCity[q.City]}, nil
}

// Register adds the forecast tool to a server.
func Register(s *mcp.Server) {
	mcp.AddTool(s, &mcp.Tool{Name: "forecast", Description: "Predicts the weather."}, predict)
}
