package main

import (
	"github.com/mark3labs/mcp-go/server"

	"example.com/programs/commands/tools"
)

func main() { tools.AddIf(server.NewMCPServer("example", "1"), false) }
