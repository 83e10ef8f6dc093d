// Package summary finds the functions that may write to a package variable, by a static alias analysis.
//
// The evaluator sees the side effects of the code that it follows. Of the code that it does not follow, it needs to
// know which package variables may change. An assignment to the variable shows in the syntax. A write through an alias
// does not:
//
//	var limits = map[string]int{"page": 10}
//	func current() map[string]int { return limits }
//	func raise()                  { current()["page"] = 50 }
//
// So each function is turned into a flow-insensitive graph of how references move between its variables and expressions
// (graph.go). The references that come from the variable are propagated through that graph (flow.go), and on into the
// function's callers (writers.go). Types rule out the values that cannot alias the variable (memory.go). What a
// function does with a parameter is computed once, as a summary that serves for all its calls.
//
// The analysis is meant to err only towards "may write". A reference that reaches code which has neither source nor a
// description counts as written through, unless it is inside a library's struct for a tool or a schema.
package summary
