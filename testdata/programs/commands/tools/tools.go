// Package tools has one tool that the command serves, one that only an importer could, and one that an example switches off.
package tools

import (
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

var Handler server.ToolHandlerFunc

func AddServed(s *server.MCPServer)  { s.AddTool(mcp.NewTool("served"), Handler) }
func AddOffered(s *server.MCPServer) { s.AddTool(mcp.NewTool("offered"), Handler) }

func AddIf(s *server.MCPServer, isWanted bool) {
	if isWanted {
		s.AddTool(mcp.NewTool("optional"), Handler)
	}
}
