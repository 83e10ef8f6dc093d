// This program serves tools whose handlers disagree with their schemas, and others that only seem to.
// A test calls each of them, and finds that exactly those with an error-level finding fail.
package main

import (
	"context"
	"log"
	"os"

	"github.com/mark3labs/mcp-go/server"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

func main() {
	if os.Args[1] == "mcp-go" {
		s := server.NewMCPServer("handlers", "1")
		addArguments(s)
		addResults(s)
		addUses(s)
		addSound(s)
		log.Fatal(server.ServeStdio(s))
	}
	s := sdk.NewServer(&sdk.Implementation{Name: "handlers"}, nil)
	addOfficial(s)
	log.Fatal(s.Run(context.Background(), &sdk.StdioTransport{}))
}

// Greet has a parameter that it forgets.
//
//toolvet:tool
func Greet(
	name string,
	title string, // want `parameter title is never read`
) string {
	return "Hello, " + name
}
