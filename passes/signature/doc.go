// Package signature defines the signature check.
//
// # Analyzer signature
//
// signature: check that a marked function can be called with JSON
//
// A model sends one JSON object and reads JSON back. Each of these rules also stops an export.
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
