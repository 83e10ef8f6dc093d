// Command mistakes is an MCP server with one fault, which the README shows.
package main

import (
	"context"
	"log"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type query struct {
	Count int `json:"count" jsonschema:"how many headlines to return"`
}

var headlines = []string{"The bridge opens", "Rain is on its way", "The library extends its hours"}

func latest(_ context.Context, _ *mcp.CallToolRequest, q query) (*mcp.CallToolResult, any, error) {
	count := min(q.Count, len(headlines))
	return nil, map[string][]string{"headlines": headlines[:count]}, nil
}

func main() {
	server := mcp.NewServer(&mcp.Implementation{Name: "news", Version: "1"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "latest", Description: "Gives the latest headlines."}, latest)
	if err := server.Run(context.Background(), new(mcp.StdioTransport)); err != nil {
		log.Fatal(err)
	}
}
