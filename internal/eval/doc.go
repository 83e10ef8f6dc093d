// Package eval evaluates Go code without running it, to learn which values it builds.
// It knows nothing of tools: a [Model] says which calls matter, and what they do.
//
// # Code
//
// Package lower turns syntax into the small tree of package ir, which facts can
// carry, so that a package can follow calls into its imports under go vet too.
// A [Program] is the code that one package can reach. [Program.Start] initializes
// its variables and runs its init functions, and [Machine.Run] then evaluates one
// function, a root, with unknown arguments. Package library describes the standard library.
//
// # Values
//
// A [Value] never changes. It is one of these:
//
//	Zero, *Const                 nil, or a boolean, number or string
//	*Struct, *Array              the fields or elements that are not zero
//	*Interface                   a value with its dynamic type
//	*Pointer, *Slice, *Map       references to cells, which are all that changes
//	*Func, *Closure, *Native     code, and values of a library's own
//	*Choice                      one of two values, as a condition decides
//	*Unknown                     anything; its Why says where knowledge was lost
//
// # Paths
//
// Each write to a cell goes into a journal. Where a condition is not known, the
// machine takes one way, undoes it, takes the other, and joins the two: a cell
// that differs then holds a Choice on that condition. A return, break or continue
// keeps its writes in the same way, until the place that it jumps to (flow.go).
// A loop whose condition is known runs round by round. Any other runs until its
// state is steady (repeat.go). A range over a map counts as known only if no
// round depends on another, or if every order can be tried (order.go).
//
// # Invariants
//
// The one promise is that a value which the real program computes is among those
// that the machine allows for. It rests on four rules.
//
//  1. An operation that is not described gives an Unknown. None gives a guess.
//  2. What reaches code that is not followed escapes: all memory that it can reach is
//     unknown for good, and each function that it can reach may be called at any time (escape.go).
//  3. A package's variable is unknown once any function that may write to it has been
//     passed over. Package summary finds which those are (writers.go).
//  4. Slices that may share memory are twins, and a write to one spoils the others (slice.go).
//
// TestAgainstCompiler holds the machine to that promise, with generated programs and the real compiler.
//
// # Bounds
//
// Package bounds lists the limits on work. A function that passes one is undone and cut: it
// is treated as code that is not followed, and the Why of its result names the bound (cut.go).
//
// The ways in which a real program can still differ are in docs/frameworks.md, under "What is assumed".
package eval
