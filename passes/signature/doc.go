// Package signature defines the signature check.
//
// # Analyzer signature
//
// signature: check that a marked function can be called with JSON
//
// Errors, which also stop an export:
//   - a function that is generic, or that nothing can call
//   - a parameter that has no name
//   - a result that has no JSON form, and several results without names
//   - an error that is not the last result
//   - an input= or output= type that the function cannot receive or return
//   - a prompt that returns no messages, and a resource that returns nothing
//
// Bad:
//
//	// Count counts the open orders.
//	//
//	//toolvet:tool
//	func Count() (error, int) { return nil, 0 }
//
// Good:
//
//	// Count counts the open orders.
//	//
//	//toolvet:tool
//	func Count() (int, error) { return 0, nil }
package signature
