// Package portability defines the portability check.
//
// # Analyzer portability
//
// portability: check tools against the rules of model providers and MCP clients
//
// Providers and clients each accept only a part of JSON Schema. Without a target, this check
// reports what breaks common MCP clients.
//
// What toolvet export can repair is reported only for a framework's tools, which
// are served as they stand. Names are judged with the prefix that the client makes
// of the server's name, or of -server.
//
// Bad:
//
//	type Args struct {
//		Value any `json:"value"`
//	}
//
//	func Add(s *mcp.Server, h mcp.ToolHandlerFor[Args, any]) {
//		mcp.AddTool(s, &mcp.Tool{Name: "store", Description: "Saves a value."}, h)
//	}
//
// Good:
//
//	type Args struct {
//		Value any `json:"value" jsonschema:"any JSON value"`
//	}
//
//	func Add(s *mcp.Server, h mcp.ToolHandlerFor[Args, any]) {
//		mcp.AddTool(s, &mcp.Tool{Name: "store", Description: "Saves a value."}, h)
//	}
package portability
