// Package handler defines the handler check.
//
// # Analyzer handler
//
// handler: check that a tool's handler agrees with its schemas
//
// This check calls each handler on toolvet's evaluator, through helpers, wrappers
// and other packages. It reports an argument that is read and not declared, or
// declared and never read; one that is read as the wrong type; an optional one
// that the handler insists on; a default that is not the schema's; a whole number
// printed with %v; and the first way in which a call makes the handler panic.
// Of results, it reports structured content that is missing or does not fit the
// output schema, struct{} as an output, and an error's text returned as a success.
//
// It is silent where it cannot be sure. If the arguments reach code that it does
// not follow, any of them may be read there. Name a parameter _ to say that it is
// meant to go unread. A marked function that only returns literals is taken for a stub.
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
