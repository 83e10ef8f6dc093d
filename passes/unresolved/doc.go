// Package unresolved defines the unresolved check.
//
// # Analyzer unresolved
//
// unresolved: with -complete, report all that could not be read
//
// toolvet cannot check what it cannot read.
//
// What a caller may yet supply, such as a parameter, is reported by the commands that import it.
//
// Bad:
//
//	func Add(s *mcp.Server, h mcp.ToolHandlerFor[any, any], texts chan string) {
//		mcp.AddTool(s, &mcp.Tool{Name: "search", Description: <-texts}, h)
//	}
//
// Good:
//
//	func Add(s *mcp.Server, h mcp.ToolHandlerFor[any, any]) {
//		mcp.AddTool(s, &mcp.Tool{Name: "search", Description: "Finds pages by keyword."}, h)
//	}
package unresolved
