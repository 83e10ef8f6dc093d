// Package protocol defines the protocol check.
//
// # Analyzer protocol
//
// protocol: check that a handler's answers are ones that MCP allows and a model sees
//
// A client need not show a JSON-RPC error to its model, which then cannot correct its
// call. This check reads what each handler returns and sends.
//
// go-sdk's generic AddTool, and middleware that makes error results, convert a
// handler's errors, which are then not reported. Nor is an error of one of the SDK's own types.
//
// The fix turns an error into an error result. It is offered only if nothing but the SDK reads
// the error: no other caller, wrapper, middleware or deferred function.
//
// Bad:
//
//	func Add(s *mcp.Server) {
//		tool := &mcp.Tool{Name: "renew", Description: "Extends all loans.", InputSchema: map[string]any{"type": "object"}}
//		s.AddTool(tool, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
//			return nil, errors.New("the desk is closed")
//		})
//	}
//
// Good:
//
//	func Add(s *mcp.Server) {
//		tool := &mcp.Tool{Name: "renew", Description: "Extends all loans.", InputSchema: map[string]any{"type": "object"}}
//		s.AddTool(tool, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
//			return &mcp.CallToolResult{IsError: true, Content: []mcp.Content{&mcp.TextContent{Text: "the desk is closed"}}}, nil
//		})
//	}
package protocol
