// This server starts its work again in a goroutine after each kind of failure.
package main

import (
	"os"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

func main() {
	s := server.NewMCPServer("retry", "1")
	connect(s, os.Getenv("ADDRESS"))
	s.AddTool(mcp.NewTool("later", mcp.WithDescription("Comes after the retries.")), nil)
	if err := server.ServeStdio(s); err != nil {
		os.Exit(1)
	}
}

func connect(s *server.MCPServer, address string) {
	for _, scheme := range []string{"tcp:", "udp:", "unix:"} {
		if strings.HasPrefix(address, scheme) {
			go connect(s, address[len(scheme):])
		}
	}
	s.AddTool(mcp.NewTool("query", mcp.WithDescription("Uses the connection.")), nil)
}
