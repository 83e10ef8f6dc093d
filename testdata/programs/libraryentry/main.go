// main serves a known text, though an exported function that it never calls could serve another.
package main

import (
	"context"

	"example.com/programs/libraryentry/kit"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func main() {
	s := mcp.NewServer(&mcp.Implementation{Name: "x"}, nil)
	kit.Add(s)
	s.Run(context.Background(), &mcp.StdioTransport{})
}
