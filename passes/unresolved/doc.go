// Package unresolved defines the unresolved check.
//
// # Analyzer unresolved
//
// unresolved: with -complete, report all that could not be read
//
// toolvet cannot check what it cannot read.
//
// Warnings, only with -complete, at the expression where knowledge was lost:
//   - a name, a description, a schema or another key that is not known
//   - a tool that is not seen to reach a server or a request
//   - a handler that was not read to its end
//   - a function or an option of a framework that toolvet does not know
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
