// Package marker defines the marker check.
//
// # Analyzer marker
//
// marker: check //toolvet: directives
//
// A directive is a comment, so the compiler lets any mistake in one pass.
//
// Errors, which also stop an export:
//   - a directive that is malformed, misplaced or repeated
//   - an unknown directive or key, or a space after the slashes; the fix respells it
//   - a param directive or an Args: entry for a parameter that does not exist
//   - an agent's unknown tool
//   - a resource with no URI, or whose variables are not its parameters
//
// Warnings:
//   - an ignore directive that has no reason, names an unknown check, or has nothing left to ignore
//   - an enum directive on a type whose own marshaler decides its JSON
//
// Bad:
//
//	// Search finds pages.
//	//
//	//toolvet:tool names=search
//	func Search() {}
//
// Good:
//
//	// Search finds pages.
//	//
//	//toolvet:tool name=search
//	func Search() {}
package marker
