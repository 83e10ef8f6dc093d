// Package sdkschema defines the sdkschema check.
//
// # Analyzer sdkschema
//
// sdkschema: check for what a framework will fail on at run time
//
// A framework derives its schemas at start-up, and may panic there or disagree with encoding/json.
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
