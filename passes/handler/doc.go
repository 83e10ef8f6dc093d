// Package handler defines the handler check.
//
// # Analyzer handler
//
// handler: check that a handler agrees with what its tool, prompt or template declares
//
// This check calls each handler on toolvet's evaluator, through helpers, wrappers
// and other packages.
//
// Errors:
//   - an argument that every call needs, and that the schema does not declare
//   - an argument that is read as the wrong type
//   - an optional argument that the handler insists on
//   - each way in which a missing or mistyped argument makes it panic
//   - an argument with no bound that reaches an index, a slice bound, make or a Must function
//   - a map that outlives the call and is written with no lock
//   - structured content that is missing, or does not fit the output schema
//   - a template's variable that is asserted to be a string, where mcp-go gives a []string
//   - a request's Meta, or a completion's Context, that is followed when it is nil
//
// Warnings:
//   - an argument that is read and not declared, or declared and never read
//   - an argument that reaches only a log, an error's text or a test of its own bounds
//   - a default that is not the schema's, or that nothing applies
//   - a tool that fails with only its required arguments, unless it says "one of"
//   - a whole number printed with %v
//   - struct{} as an output, and an error's text returned as a success
//
// Notes:
//   - a required argument of a prompt that neither the server nor the handler enforces
//
// A handler whose arguments reach code that cannot be followed has a gap, which
// toolvet list -why explains and -complete reports. None of its arguments is then
// called unread. Name a parameter _ to say that it is meant to go unread. A marked
// function that only returns literals is taken for a stub.
//
// Bad:
//
//	type Query struct {
//		Text  string `json:"text" jsonschema:"the words to look for"`
//		Limit int    `json:"limit,omitempty" jsonschema:"the most pages to return"`
//	}
//
//	func Add(s *mcp.Server, find func(text string, limit int) any) {
//		tool := &mcp.Tool{Name: "search", Description: "Finds pages by keyword."}
//		mcp.AddTool(s, tool, func(_ context.Context, _ *mcp.CallToolRequest, q Query) (*mcp.CallToolResult, any, error) {
//			return nil, find(q.Text, 10), nil
//		})
//	}
//
// Good:
//
//	type Query struct {
//		Text  string `json:"text" jsonschema:"the words to look for"`
//		Limit int    `json:"limit,omitempty" jsonschema:"the most pages to return"`
//	}
//
//	func Add(s *mcp.Server, find func(text string, limit int) any) {
//		tool := &mcp.Tool{Name: "search", Description: "Finds pages by keyword."}
//		mcp.AddTool(s, tool, func(_ context.Context, _ *mcp.CallToolRequest, q Query) (*mcp.CallToolResult, any, error) {
//			return nil, find(q.Text, q.Limit), nil
//		})
//	}
package handler
