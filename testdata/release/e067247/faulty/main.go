// Command faulty has the findings of the baseline.
package main

import (
	"context"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type query struct {
	City string `json:"city" jsonschema:"its name in English"`
	Days int    `json:"days"`
}

type forecast struct {
	Highs map[string]int `json:"highs" jsonschema:"degrees, by day"`
}

func predict(_ context.Context, _ *mcp.CallToolRequest, q query) (*mcp.CallToolResult, forecast, error) {
	fmt.Println("predicting for", q.City)
	return nil, forecast{}, nil
}

func main() {
	s := mcp.NewServer(&mcp.Implementation{Name: "weather"}, nil)
	mcp.AddTool(s, &mcp.Tool{Name: "forecast"}, predict)
	_ = s.Run(context.Background(), new(mcp.StdioTransport))
}
