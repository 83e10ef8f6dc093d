// Package annotations defines the annotations check.
//
// # Analyzer annotations
//
// annotations: check that a tool's hints agree with each other and with its handler
//
// Clients go by these hints when they decide whether to ask the user first.
//
// Warnings:
//   - a tool that is both read-only and destructive, which mcp-go's default causes
//   - a read-only tool whose every successful call removes or writes a file, runs a command such as rm, or sends DELETE, PUT or PATCH
//   - a read-only tool whose name starts with a verb such as delete or create
//
// Notes:
//   - a tool that is named like a read and keeps mcp-go's destructive default; the fix adds the hints, unless its handler runs a command or writes a file
//
// Bad:
//
//	// Forget deletes a saved page.
//	//
//	//toolvet:tool readonly
//	func Forget() error { return os.Remove("page.html") }
//
// Good:
//
//	// Forget deletes a saved page.
//	//
//	//toolvet:tool destructive
//	func Forget() error { return os.Remove("page.html") }
package annotations
