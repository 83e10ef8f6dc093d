// Package portability defines the portability check.
//
// # Analyzer portability
//
// portability: check tools against the rules of model providers and MCP clients
//
// For a provider as the target, this check reports the names, property keys, keywords,
// depth and sizes that it refuses, and its limits on the whole set of a
// program's tools. What toolvet export can repair is reported only for a
// framework's tools, which are served as they stand. A tool that says
// it is strict is held to its provider's strict mode, with or without a target.
//
// For a client or a directory, it reports what that drops, cuts or demands. Names
// are judged with the prefix that the client makes of the server's name, or of -server.
// What a client merely ignores is a note.
//
// With or without a target, it reports what breaks common MCP clients: an input or
// output that is not an object, a root property whose schema is true, an array with no
// items, a property that is required twice, an enum that is empty or repeats a value, and an output schema that is not
// valid or has a pattern in Go's own syntax.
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
