// Package schematag defines the schematag check.
//
// # Analyzer schematag
//
// schematag: check struct tags against the library that reads them
//
// Schema libraries give the jsonschema tag different meanings, and none says
// when it drops something.
//
// The fix rewrites the tag in the right dialect. A constraint that the library
// has no keyword for goes into the description.
//
// Bad:
//
//	type Query struct {
//		Limit int `json:"limit" jsonschema:"description=How many,maxLength=50"`
//	}
//
//	// Search finds pages.
//	//
//	//toolvet:tool
//	func Search(q Query) {}
//
// Good:
//
//	type Query struct {
//		Limit int `json:"limit" jsonschema:"description=How many,maximum=50"`
//	}
//
//	// Search finds pages.
//	//
//	//toolvet:tool
//	func Search(q Query) {}
package schematag
