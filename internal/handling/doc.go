// Package handling learns what a handler does, by calling it on the evaluator.
//
// The evaluator says what a value certainly is. The question here is what a function may
// do, so each call is watched by an observer (observer.go). It follows the functions that
// are handed the request or an argument (follow.go), and knows what libraries do (library.go).
//
// # The general call
//
// In the first call, each argument may or may not be there. It shows which arguments are asked
// for, and as which types. Their values carry labels (labels.go), which show whether each is put
// to any use (uses.go), and whether it gets into an index (indexes.go) or into syntax (splices.go).
//
// # Particular calls
//
// Whatever the general call suggests is then put to a particular one (arguments.go, panics.go):
// "does it insist on this argument?" becomes "can a call without it succeed?". The evaluator allows
// for every path that the real program can take, so a call that it finds no way to succeed has none.
//
// # Gaps
//
// Arguments that are stored, encoded or sent on as a whole count as read. Those that reach code which
// is not followed are lost (loss.go): the handler then has a gap, and none of them is called unread.
package handling
