package main

import (
	"github.com/mark3labs/mcp-go/server"

	"example.com/programs/commands/tools"
)

func main() {
	s := server.NewMCPServer("commands", "1")
	tools.AddServed(s)
	_ = server.ServeStdio(s)
}
