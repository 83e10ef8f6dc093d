// Package description defines the description check.
//
// # Analyzer description
//
// description: check that tools, agents, prompts, resources and their inputs are described
//
// A model has nothing else to go by. Output fields need no description.
//
// Warnings:
//   - an entry, an input property or a prompt's argument with no description
//   - a description that is a TODO, or is that of another property of the tool
//   - invisible or direction-changing characters, in a server's instructions too, which show a reviewer one text and the model another
//   - a description, a prompt or instructions that say "call X" or "the X tool", where X is a slip away from a tool's name
//
// Notes:
//   - a description that only repeats the name
//   - any other word in a tool's description that is a slip away from the name of a tool or a parameter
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
