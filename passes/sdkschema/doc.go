// Package sdkschema defines the sdkschema check.
//
// # Analyzer sdkschema
//
// sdkschema: check for what a framework will fail on at run time
//
// Errors that make a framework panic at start-up, or serve no schema:
//   - a recursive type, a channel, or a map key that it does not support
//   - a jsonschema tag that is empty, or has keywords where it takes only text
//   - an input that is missing or is not an object
//   - a schema that does not compile, is not JSON, or is both built and raw
//   - one *jsonschema.Schema in two places
//   - an x-mcp-header on a property that cannot have one
//
// Errors that make calls fail, or drop data:
//   - a type, a marshaler or a ,string option that the schema and encoding/json read differently
//   - a nil map or pointer that is written as null, where the schema forbids that
//   - an embedded struct that only one of the two flattens
//   - a key that encoding/json does not read
//
// Warnings:
//   - a property that is described as optional and is required, or the reverse
//   - a property that is both required and defaulted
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
