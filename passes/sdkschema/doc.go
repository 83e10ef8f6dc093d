// Package sdkschema defines the sdkschema check.
//
// # Analyzer sdkschema
//
// sdkschema: check for what a framework will fail on at run time
//
// This check reports what makes a framework panic at start-up or serve an empty
// schema: recursive types, channels, map keys, keyword tags, and an input that
// is not an object. It reports where the framework's schema disagrees with
// encoding/json, so that calls fail or data is dropped. It also reports a field
// that is described as optional but that the framework will require.
//
// Bad:
//
//	type Report struct {
//		Counts map[string]int `json:"counts"`
//	}
//
//	func Add(s *mcp.Server, h mcp.ToolHandlerFor[struct{}, Report]) {
//		mcp.AddTool(s, &mcp.Tool{Name: "report", Description: "Counts orders."}, h)
//	}
//
// Good:
//
//	type Report struct {
//		Counts map[string]int `json:"counts,omitempty"`
//	}
//
//	func Add(s *mcp.Server, h mcp.ToolHandlerFor[struct{}, Report]) {
//		mcp.AddTool(s, &mcp.Tool{Name: "report", Description: "Counts orders."}, h)
//	}
package sdkschema
