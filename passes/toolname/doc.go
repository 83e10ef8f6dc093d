// Package toolname defines the toolname check.
//
// # Analyzer toolname
//
// toolname: check the names of tools and agents
//
// This check reports a name that OpenAI, Anthropic and Bedrock refuse, and two
// entries of one name in one program. Registering a name twice with a framework
// is often intended, so that is reported only when the second registration
// certainly overwrites the first.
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
