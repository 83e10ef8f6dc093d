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
// round depends on another (range.go).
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
//     passed over. Which those are is found by running them (writers.go).
//  4. Slices that may share memory are twins, and a write to one spoils the others (slice.go).
//
// TestAgainstCompiler holds the machine to that promise, with generated programs and the real compiler.
//
// # Bounds
//
// [MaxSteps] and the constants beside it bound the work. A helper that passes its
// bound is undone and treated as code that is not followed, and the Why of its result names the bound.
//
// # Assumptions
//
// These are the ways in which a real program can still differ. docs/frameworks.md lists them for users.
//
//   - There is no data race, and no write through unsafe or cgo. int has 64 bits.
//   - Code that is not followed returns, and changes a package's variable only through what it is given.
//   - Logging, formatting an error and encoding only read their arguments. Nothing writes through bytes.Buffer.Bytes.
//   - A string that the linker can set has the text that the source gives it. A test on it goes both ways.
//   - A function that leads to the model, and that is handed to code which is not followed,
//     is evaluated then and within a bound, after the first change to what it reads. Later ones are not seen.
//     If it is long, its first call stands for all.
//   - A function that gets a reference into a variable as another's result is searched for writes only up to a small bound.
//   - Two elements that tie in an unstable sort, and that are each there only sometimes, keep their order.
//   - A function that is [Program.Barren] has no effect that matters once it has passed its bound.
package eval
