// Package unregistered defines the unregistered check.
//
// # Analyzer unregistered
//
// unregistered: check that each tool that is defined is served
//
// Warnings:
//   - a tool, prompt or resource in a function or a variable that nothing but tests refers to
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
