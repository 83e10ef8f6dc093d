// Package schematag defines the schematag check.
//
// # Analyzer schematag
//
// schematag: check struct tags against the library that reads them
//
// Schema libraries give the jsonschema tag different meanings, and none says
// when it drops something. This check reports a tag in the wrong dialect; a
// description cut by a comma; tags that nothing reads; unknown keywords; a
// keyword, default or enum value that does not fit the type; bounds that nothing
// can meet; and a pattern that does not compile. In an input schema that is written
// by hand or with builders, it reports the same faults, any keyword that is not
// valid JSON Schema, and a required property that is not declared.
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
