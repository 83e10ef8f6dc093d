// Package handling learns what a tool's handler does, by calling it on the evaluator.
//
// The evaluator says what a value certainly is. The question here is what a function may
// read, so each call is watched by an observer (observer.go). It follows the functions
// that are handed the request or its arguments, and passes over the rest.
//
// The first call is the general one, in which each argument may or may not be there. It shows
// which arguments are asked for, and as which types. Whatever it suggests is then put to a
// particular call (arguments.go): "does it insist on this argument?" becomes "can a call without
// it succeed?". The evaluator allows for every path that the real program can take, so a call
// that it finds no way to succeed has none.
//
// Once the arguments reach code that is not followed, they are lost: anything may be read from them,
// and nothing is said of a property that was not seen to be.
package handling
