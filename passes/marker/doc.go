// Package marker defines the marker check.
//
// # Analyzer marker
//
// marker: check //toolvet: directives
//
// A directive is a comment, so the compiler lets any mistake in one pass.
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
