// Package description defines the description check.
//
// # Analyzer description
//
// description: check that tools, agents, prompts, resources and their inputs are described
//
// A model has nothing else to go by. Output fields need no description.
//
// Frameworks cannot see comments. Where a field has one, the fix copies it into
// the tag that the framework reads.
//
// Bad:
//
//	// Search finds pages.
//	//
//	//toolvet:tool
//	func Search(query string) {}
//
// Good:
//
//	// Search finds pages.
//	//
//	//toolvet:tool
//	func Search(
//		query string, // the words to look for
//	) {
//	}
package description
