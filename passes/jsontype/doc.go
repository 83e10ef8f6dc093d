// Package jsontype defines the jsontype check.
//
// # Analyzer jsontype
//
// jsontype: check that JSON can carry the types of a tool
//
// Fields that are unexported or tagged json:"-" are exempt.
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
