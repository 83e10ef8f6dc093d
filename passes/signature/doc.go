// Package signature defines the signature check.
//
// # Analyzer signature
//
// signature: check that a marked function can be called with JSON
//
// This check reports generic functions, parameters that have no name, results
// that have no JSON form, several results without names, an error that is not
// the last result, and an input= or output= type that the function cannot
// receive or return.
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
