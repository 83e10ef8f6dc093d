// Package portability defines the portability check.
//
// # Analyzer portability
//
// portability: check tools against the rules of model providers
//
// For each target, this check reports the names, property keys, keywords, depth
// and sizes that the provider refuses, and its limits on the whole set of a
// program's tools. What toolvet export can repair is reported only for a
// framework's tools, which are served as they stand.
//
// With no target it reports only what breaks common MCP clients: an input that
// is not an object, a root property whose schema is true, an array with no
// items, a property that is required twice, and an output schema that is not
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
