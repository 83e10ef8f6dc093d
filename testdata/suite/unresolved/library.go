package unresolved

import "github.com/mark3labs/mcp-go/server"

// Hooks gets at what can edit any list, by a function that no model describes.
func Hooks(s *server.MCPServer) *server.Hooks {
	s.EnableSampling()
	return s.GetHooks() // want `tool in Hooks may be added or changed by server.MCPServer.GetHooks, which this toolvet does not know`
}
