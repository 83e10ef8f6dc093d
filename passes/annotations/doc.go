// Package annotations defines the annotations check.
//
// # Analyzer annotations
//
// annotations: check that a tool's hints agree with each other and with its handler
//
// Clients go by these hints when they decide whether to ask the user first.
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
