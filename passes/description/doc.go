// Package description defines the description check.
//
// # Analyzer description
//
// description: check that tools, agents and their inputs are described
//
// A model has nothing else to go by. This check reports a tool, agent or input
// property with no description; a description that only repeats the name, is a
// TODO, or is that of another property of the tool; and invisible or
// direction-changing characters, which show a reviewer one text and the model
// another. Output fields need no description.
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
