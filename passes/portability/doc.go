// Package portability defines the portability check.
//
// # Analyzer portability
//
// portability: check tools against the rules of model providers and MCP clients
//
// Errors, with or without a target, for what breaks common MCP clients:
//   - an input or output that is not an object, and a root property whose schema is true
//   - an array with no items, and a property that is required twice
//   - an enum that is empty, or repeats a value
//   - an output schema that is not valid, or has a pattern in Go's own syntax
//   - a tool that says it is strict, and breaks its provider's strict mode
//
// Errors, with a target:
//   - a name, property key, keyword, depth or size that it refuses
//   - more tools, or more of anything in all of them, than it takes
//   - a title or a hint that a directory requires
//
// Warnings, with a target:
//   - what it cuts or drops, and what it is only reported to refuse
//   - with -budget, a server whose tools cost more tokens than that
//
// Notes, with a target:
//   - what a client merely ignores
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
