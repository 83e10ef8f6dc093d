// Package unregistered defines the unregistered check.
//
// # Analyzer unregistered
//
// unregistered: check that each tool that is defined is served
//
// A tool that is written and never served is most often a forgotten line.
//
// A tool that nothing can use is left out of the document. So is one that a constant
// switches off, or that the program removes, but those are not reported. A tool that
// only another module could serve stays in the document, as unconfirmed.
//
// go vet and golangci-lint check one package at a time, so they report only the tools
// in functions and variables that are not exported.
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
