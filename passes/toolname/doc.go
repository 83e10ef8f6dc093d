// Package toolname defines the toolname check.
//
// # Analyzer toolname
//
// toolname: check the names of tools and agents
//
// A model calls a tool by its name, and providers limit how that is spelled.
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
