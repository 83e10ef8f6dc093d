// Package jsontype defines the jsontype check.
//
// # Analyzer jsontype
//
// jsontype: check that JSON can carry the types of a tool
//
// This check reports channels, functions, complex numbers, unsafe pointers,
// unusable map keys, and interfaces with methods in an input; a JSON name that
// Go releases read differently; a marshaler whose schema is not known; a
// time.Duration in an input; and a struct with no JSON fields at all. Fields
// that are unexported or tagged json:"-" are exempt.
//
// Bad:
//
//	type Job struct {
//		Done chan bool
//	}
//
//	// Start starts a job.
//	//
//	//toolvet:tool
//	func Start() Job { return Job{} }
//
// Good:
//
//	type Job struct {
//		Done chan bool `json:"-"`
//	}
//
//	// Start starts a job.
//	//
//	//toolvet:tool
//	func Start() Job { return Job{} }
package jsontype
