// Package toolname defines the toolname check.
//
// # Analyzer toolname
//
// toolname: check the names of tools and agents
//
// Errors:
//   - a name that OpenAI, Anthropic and Bedrock refuse
//   - two marked entries of one name or alias in one program
//   - a registration that certainly overwrites another
//
// To register a name twice in different branches is often intended, and is not reported.
//
// Bad:
//
//	// Search finds pages.
//	//
//	//toolvet:tool name="search pages"
//	func Search() {}
//
// Good:
//
//	// Search finds pages.
//	//
//	//toolvet:tool name=search_pages
//	func Search() {}
package toolname
