package eval

import (
	"cmp"
	"strings"

	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/eval/summary"
	"github.com/toolvet/toolvet/internal/support/bounds"
)

// A Model describes the code that the machine does not read but knows.
//
// Functions and types go by their package path, a dot, and their name. A method has its type's name in between.
type Model struct {
	// Builtin returns what stands in for a function, or nil. It wins over the function's own code.
	Builtin func(id string) Builtin
	// Fallback is like Builtin, for a function that has no code. Without one, all its arguments escape.
	Fallback func(id string) Builtin
	// Substitute returns the function whose code stands in for that of the given one, or nil.
	Substitute func(id string) *ir.Func
	// Goals lists the functions and types that matter. Code that leads to one is always followed.
	Goals []string
	// Means lists those that matter only as a way to a goal, such as the type of a value that one needs.
	Means []string
	// Data lists those of the goals that only make a value, and do nothing with it.
	Data []string

	// Share returns the form in which a snapshot keeps the data of a [Native], and whether machines can share it at all.
	Share func(data any) (any, bool)

	// The rest may be nil.

	// Changes says which arguments a builtin writes through. One that is not listed only reads them.
	Changes map[string]summary.Access
	// IsDefinition reports whether a struct type is one through whose parts no library writes.
	IsDefinition func(typeName string) bool
	// Immutable lists the struct types whose values never change once they are made.
	Immutable []string
	// IsHandler reports whether functions of a type run only once the program serves, too late to change what it has set up.
	IsHandler func(*ir.Type) bool
	// Bound returns a bound for the calls of a function that leads to a goal, or nil if they are to be followed whole.
	Bound func(*ir.Func) *bounds.Bound
	// StandsAlone reports whether a function that leads to a goal can be evaluated as a root, in place of a call that is given nothing known.
	StandsAlone func(*ir.Func) bool
	// Made is told of each struct literal that is evaluated.
	Made func(*Machine, *Struct)
	// Assigning is told of each assignment to a field.
	Assigning func(m *Machine, owner *ir.Type, field string, v Value)
	// Escaping is told of each struct, map and native value that reaches code which is not followed, before it is forgotten.
	Escaping func(*Machine, Value)
	// Ending is told that the program ends, or waits for ever, on the current path.
	Ending func(m *Machine, panicked bool)
}

// A Builtin stands in for a function. It may return nil if the function has no results.
type Builtin func(*Call) Value

// A Call is a call of a [Builtin].
type Call struct {
	*Machine

	ID string
	// Args has any receiver first. Variadic arguments are one slice.
	Args  []Value
	Types []*ir.Type
	// Signature is nil if the function was reached through an interface.
	Signature *ir.Type
	// Closure is set in an observed call of one.
	Closure *Closure
}

// Arg returns an argument, or an unknown value if this release of the function has none there.
func (c *Call) Arg(i int) Value {
	if i < 0 || i >= len(c.Args) {
		return c.Unknown("an argument that this release of " + c.ID + " lacks")
	}
	return c.Args[i]
}

// Type returns a type argument, which is a type parameter if it is not known.
func (c *Call) Type(i int) *ir.Type {
	if i < 0 || i >= len(c.Types) {
		return &ir.Type{Kind: ir.Param, Name: "?"}
	}
	return c.Types[i]
}

// Unfollowed lets the arguments escape, as for any function that is not followed, and returns an unknown result.
func (c *Call) Unfollowed() Value {
	if c.Closure != nil {
		c.Escape(c.Closure.captured...)
	}
	c.Escape(c.Args...)
	return c.Result()
}

// Result returns the unknown result of the call, which may refer to what the given values do.
func (c *Call) Result(reach ...Value) *Unknown {
	u := c.Unknown("a call of "+cmp.Or(ShortName(c.ID), "a function that is not known"), reach...)
	u.Why.Outcome = !strings.HasPrefix(c.ID, "flag.")
	return u
}

// A Watcher follows an unknown value.
type Watcher interface {
	// Lost is told that the value, or something that may be it, has reached code which is not followed.
	Lost(*Machine)
}
