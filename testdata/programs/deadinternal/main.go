// A tool is registered by an exported function of an internal package, which nothing calls.
package main

import (
	"example.com/programs/deadinternal/internal/box"
	"github.com/mark3labs/mcp-go/server"
)

func main() {
	s := server.NewMCPServer("box", "1")
	box.AddLive(s)
	server.ServeStdio(s)
}
