// Package handler defines the handler check.
//
// # Analyzer handler
//
// handler: check that a handler agrees with what its tool, prompt or template declares
//
// This check calls each handler on toolvet's evaluator, through helpers, wrappers
// and other packages. Each finding comes with a call that shows it.
//
// A handler whose arguments reach code that cannot be followed has a gap, which
// toolvet list -why explains and -complete reports. None of its arguments is then
// called unread. Name the input _ to say that it is meant to go unread. A marked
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
