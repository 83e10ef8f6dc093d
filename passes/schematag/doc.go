// Package schematag defines the schematag check.
//
// # Analyzer schematag
//
// schematag: check struct tags against the library that reads them
//
// Schema libraries give the jsonschema tag different meanings, and none says
// when it drops something.
//
// Errors, which also stop an export:
//   - a keyword of a param directive that cannot be applied
//
// Warnings, for tags and for schemas that are written by hand or with builders:
//   - a tag in the wrong dialect, and a tag or a keyword that the library does not read
//   - a description that is cut by a comma, and a tag that is lost to a lone backslash
//   - an unknown keyword, and one that is not valid JSON Schema
//   - a keyword, default, example or enum value that does not fit the type
//   - bounds that nothing can meet, and a pattern that does not compile
//   - a required property that is not declared
//   - a rule of a validate tag that is not enforced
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
