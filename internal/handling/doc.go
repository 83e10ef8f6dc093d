// Package handling calls handlers on the evaluator, and records what each call does. It knows no rule.
//
// # The general call proposes
//
// In [Handler.General], each argument is unknown, and may be absent or of a wrong type if the server lets that
// through. Its [Record] covers every path: which arguments are read, which operations and outside calls they
// reach, and how the call can end. Since it allows for paths that may not exist, it only suggests faults.
//
// # A concrete call proves
//
// A rule then asks for a call with actual values, by [Handler.Try] or [Handler.Find]. The evaluator computes on
// constants, so a guard, a clamp or an escape is simply executed, and needs no code here to recognize it:
//
//	n := req.GetInt("bytes", 0)
//	if n > 50 {
//		n = 50
//	}
//	buf := make([]byte, n)
//
// The general record has the operation "make" with the argument bytes. The record of {"bytes": -1} has a panic
// there, and that call goes into the finding. What outside calls return stays unknown in both kinds of call.
//
// # Files
//
//   - handler.go, call.go and search.go are what rules use; record.go, value.go and location.go are what they read.
//   - recorder.go watches one call, and hands each event to the file that knows its subject.
//   - arguments.go, decode.go and request.go make what a framework gives a handler. middleware.go wraps it.
//   - follow.go and reach.go choose the functions to follow. outside.go, errors.go and effects.go make the other calls.
//   - outcomes.go and uses.go sum up how the call ends, and what each argument has reached.
package handling
