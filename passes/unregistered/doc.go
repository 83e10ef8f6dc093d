// Package unregistered defines the unregistered check.
//
// # Analyzer unregistered
//
// unregistered: check that each tool that is defined is served
//
// A tool that is written and never served is most often a forgotten line.
//
// It is left out of the document. One that a constant switches off, or that the
// program removes, is left out too, but is not reported.
//
// Bad:
//
//	var search = &mcp.Tool{Name: "search", Description: "Finds pages by keyword."}
//
// Good:
//
//	var search = &mcp.Tool{Name: "search", Description: "Finds pages by keyword."}
//
//	func Add(s *mcp.Server, h mcp.ToolHandlerFor[any, any]) { mcp.AddTool(s, search, h) }
package unregistered
