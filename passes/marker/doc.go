// Package marker defines the marker check.
//
// # Analyzer marker
//
// marker: check //toolvet: directives
//
// A directive is a comment, so the compiler lets any mistake in one pass. This
// check reports directives that are malformed, misplaced or repeated; unknown
// keys and names, with the nearest spelling; a space after the slashes; param
// directives and Args: entries for parameters that do not exist; an agent's
// unknown tools; and an ignore directive that has no reason, names an unknown
// check, or has nothing left to ignore.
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
