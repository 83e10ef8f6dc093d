// Package summary answers questions about functions without running them.
//
// The evaluator sees what the code that it follows does. Of the code that it
// passes over, it needs to know one thing: which package variables that may
// change. An assignment shows in the syntax. A write through a reference does
// not, so each function is turned into a graph of where its references go
// (graph.go), and those that come from the variable are followed through the
// graph (flow.go). What a function does with a parameter is worked out once, and
// serves for each of its calls.
//
// The answer errs only towards "may write". A reference that reaches code which
// is not described counts as written through, unless it is inside a tool or a schema.
package summary
