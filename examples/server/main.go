// Command server serves the assistant's tools and agents over MCP, on standard input and output.
package main

import (
	"context"
	"log"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolvet/toolvet/examples/assistant"
	"github.com/toolvet/toolvet/registry"
	"github.com/toolvet/toolvet/registry/mcpserver"
)

func main() {
	server := mcp.NewServer(&mcp.Implementation{Name: "assistant", Version: "1.0.0"}, nil)
	check(assistant.RegisterService(registry.Default, assistant.NewService()))
	check(mcpserver.Add(server, registry.Default, &mcpserver.Options{Agents: true}))
	check(server.Run(context.Background(), &mcp.StdioTransport{}))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
