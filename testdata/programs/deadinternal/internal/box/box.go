package box

import (
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

func AddLive(s *server.MCPServer) {
	s.AddTool(mcp.NewTool("live", mcp.WithDescription("Is served.")), nil)
}

func AddDead(s *server.MCPServer) {
	s.AddTool(mcp.NewTool("dead", mcp.WithDescription("Is not served.")), nil)
}
