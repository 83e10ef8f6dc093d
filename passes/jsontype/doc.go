// Package jsontype defines the jsontype check.
//
// # Analyzer jsontype
//
// jsontype: check that JSON can carry the types of a tool
//
// Fields that are unexported or tagged json:"-" are exempt.
//
// Errors:
//   - a channel, a function, a complex number or an unsafe pointer
//   - a map key that JSON cannot have
//   - an interface with methods in an input, or an unmarshaler that is promoted and may not run
//   - a JSON name or an option of the json tag that Go releases read differently
//   - a variant of a union that has a marshaler, or that the tool's package cannot name
//   - a type that is past toolvet's limits on depth or size
//
// Warnings:
//   - a marshaler whose schema is not known, and an enum whose texts are not
//   - a field of type error, and an io.Reader in an output
//   - a time.Duration in an input
//   - an AppendText method with no MarshalText beside it
//   - an embedded pointer to an unexported struct, in an input
//   - a struct with no JSON fields at all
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
