package eval

import (
	"go/token"
	"slices"

	"github.com/toolvet/toolvet/internal/eval/ir"
)

// A Value is what an expression is known to be. Values never change; cells do.
type Value interface{ value() }

// Zero is the zero value of whichever type it stands for: nil, false, 0, "", or a struct or array of zeros.
type Zero struct{}

// A Const is true, a number or a string. Which field counts follows from Kind.
type Const struct {
	Kind  ir.Kind
	Int   int64 // the bits of an unsigned one
	Float float64
	Text  string
	// Defaulted says that the program may replace the string at run time: it is a translation's or a setting's default.
	Defaulted bool
	// Linkable says that the linker can replace the string.
	Linkable bool
	Site     Site

	marks *Marks // nil unless an observer follows it
}

// A Struct is a struct. A field that is not listed is zero.
type Struct struct {
	Origin *Origin // nil if it began as a zero value
	Names  []string
	Fields []Value
}

// An Origin is one evaluation of a literal. The copies of a struct share it, however their fields are changed.
type Origin struct {
	Type  *ir.Type
	Site  Site
	Stack *Stack
	// Latest is the copy that was last changed, on whichever path.
	Latest *Struct
}

// An Array is an array. Elements past those that are listed are zero.
type Array struct{ Elems []Value }

// An Interface is a value of interface type that is not nil.
type Interface struct {
	Type  *ir.Type
	Value Value
}

// A Pointer is the address of a cell, or of a field or element of the value in it.
type Pointer struct {
	cell *cell
	path []step
}

// A step is a field's name, or else an array's index.
type step struct {
	field string
	index int
}

// A Func is a declared function, with any receiver bound.
type Func struct {
	ID        string
	Signature *ir.Type // nil for a method of an interface's value
	Types     []*ir.Type
	Receiver  Value
	// Adapts says that it is a builtin which only hands its arguments on, in another form, to the function that is its receiver.
	Adapts bool
}

// A Closure is a function literal, with what it has captured.
type Closure struct {
	Func     *ir.Func
	captured []Value
	types    typeScope
}

// A Native is a value of a library's own, which code can pass around but not look into.
// If it holds a [Builtin], it can be called.
type Native struct{ Data any }

// A Tuple is the results of a call that has several.
type Tuple []Value

// A Choice is one of two values, as a condition that is not known decides.
type Choice struct {
	cond      *cell
	Yes, No   Value
	leafCount int
	// merged, on a path where it holds a slice, is the one that stands for a choice among slices.
	merged *cell
}

// An Unknown is a value that cannot be known from source.
//
// Each stands for one value of the running program, so that what a branch learns of it holds for all its copies.
type Unknown struct {
	Why *Why
	// NonZero says that it is certainly not nil or empty.
	NonZero bool
	// Setting says that it comes straight from the environment, so that a literal in its place is a default.
	Setting bool
	// Source, if not nil, says which of the program's own types it was read from.
	Source *Source
	// Watcher, if not nil, is told what becomes of it.
	Watcher Watcher
	// Marks has those that an observer put on it, or on what it was computed from.
	Marks Marks
	// Note is what an observer knows of it. The copies of the value keep it.
	Note any
	// Equals is set if it is the outcome of a test of whether a marked value equals this constant.
	Equals *Const
	// Quotes has the environment variables whose whole values are a part of this string.
	Quotes []string
	// IsLength says that it is the result of len, and so is neither negative nor huge.
	IsLength bool
	// IsProbe says that its text has a marked constant in it. See [Machine.IsProbe].
	IsProbe bool

	reach    []Value // all that it may be, or refer to, that has not escaped
	settled  *cell   // a flag that is set on the paths where all of reach has escaped after all; it may be nil
	isZero   *cell   // the condition that it is zero
	position *position
	text     *textInfo
	serial   int
	escaped  bool
}

// A Why is the place where knowledge of a value was lost.
type Why struct {
	Site Site
	// What names the cause, as in "a call of os.Getenv".
	What string
	// Kind is for the causes that code has to tell apart.
	Kind CauseKind
	// Variable is the name of the environment variable that it comes from, if that is known.
	Variable string
	// Quotes is [Unknown.Quotes], in the result of [Machine.Cause].
	Quotes []string
	// Parameter says that a caller of the function under evaluation may know the value.
	Parameter bool
	// Shared says that it is in a package variable, which a caller may have set.
	Shared bool
	// Outcome says that the value is what a call happened to give, and not a setting that someone chooses.
	Outcome bool

	// observed says that the value came to be in an observed call, and so is no state that calls share.
	observed bool
}

// A CauseKind says what kind of cause a [Why] has.
type CauseKind uint8

// The kinds of cause.
const (
	OtherCause  CauseKind = iota
	Truncated             // it is the rest of a text that was too varied to keep
	Encoded               // it is a query that url.Values has encoded
	Opaque                // code that is not read has made it
	Quotient              // it is a float that comes from a division, and so may be NaN or infinite
	Forwarded             // it is a library's value for something that the model has seen already
	Returned              // it leaves the root in a result or a variable
	Environment           // it comes from the environment variable in Why.Variable
)

// A Source is a field of an unknown struct, or a method of an unknown interface value.
type Source struct {
	Type  *ir.Type
	Stack *Stack
}

// A Site is a place in the source of any package.
type Site struct {
	Func  *ir.Func
	Pos   token.Pos
	depth int // of the stack when it was reached
}

// A Stack is a call in progress, with those that led to it.
type Stack struct {
	Func   *ir.Func
	Call   Site // in the caller
	Caller *Stack
}

// escaped is the content of a cell, or of a field, that code which is not followed may change at any time.
type escaped struct {
	was Value
	why *Why
	// marks has those of all that has been put there.
	marks Marks
	// settled, if not nil, is a flag that is set on the paths where all that was refers to has escaped too.
	settled *cell
}

// absent is the content of a map's entry that is not there.
type absent struct{}

func (Zero) value()       {}
func (*Const) value()     {}
func (*Struct) value()    {}
func (*Array) value()     {}
func (*Interface) value() {}
func (*Pointer) value()   {}
func (*Slice) value()     {}
func (*Map) value()       {}
func (*Func) value()      {}
func (*Closure) value()   {}
func (*Native) value()    {}
func (Tuple) value()      {}
func (*Choice) value()    {}
func (*Unknown) value()   {}
func (*escaped) value()   {}
func (absent) value()     {}

// True is true. False is [Zero].
var True = &Const{Kind: ir.Bool, Int: 1}

// Bool returns true or false.
func Bool(b bool) Value {
	if b {
		return True
	}
	return Zero{}
}

// Int returns an integer.
func Int(n int) Value { return integer(int64(n)) }

// smallIntegers spares the machine an allocation for most indexes, lengths and bytes.
var smallIntegers = func() (list [256]Const) {
	for n := range list {
		list[n] = Const{Kind: ir.Int, Int: int64(n)}
	}
	return list
}()

func integer(n int64) *Const {
	if 0 <= n && n < int64(len(smallIntegers)) {
		return &smallIntegers[n]
	}
	return &Const{Kind: ir.Int, Int: n}
}

// String returns a string that is written nowhere.
func String(text string) *Const { return &Const{Kind: ir.String, Text: text} }

// Soft reports whether the running program may have another string in its place.
func (c *Const) Soft() bool { return c.Defaulted || c.Linkable }

var zeroConst Const

// AsConst returns the constant that v is, or nil. [Zero] is the constant whose fields are all zero.
func AsConst(v Value) *Const {
	switch v := v.(type) {
	case *Const:
		return v
	case Zero:
		return &zeroConst
	}
	return nil
}

// Text returns the string that v is, and whether it is known.
func Text(v Value) (string, bool) {
	if c := AsConst(v); c != nil {
		return c.Text, true
	}
	return "", false
}

// IsZero reports whether v is certainly nil, false, 0 or "".
func IsZero(v Value) bool {
	c := AsConst(v)
	return c != nil && c.Int == 0 && c.Float == 0 && c.Text == "" && !c.Soft()
}

// Get returns a field. It is for structs that have been loaded, in which nothing has escaped.
func (s *Struct) Get(name string) Value {
	if i := slices.Index(s.Names, name); i >= 0 {
		return s.Fields[i]
	}
	return Zero{}
}

// With returns a copy in which a field has the given value.
func (s *Struct) With(name string, v Value) *Struct {
	clone := &Struct{Origin: s.Origin, Names: s.Names}
	if i := slices.Index(s.Names, name); i >= 0 {
		clone.Fields = slices.Clone(s.Fields)
		clone.Fields[i] = v
	} else {
		clone.Names, clone.Fields = append(slices.Clip(s.Names), name), append(slices.Clip(s.Fields), v)
	}
	return clone
}

func (a *Array) get(i int) Value {
	if i < len(a.Elems) {
		return a.Elems[i]
	}
	return Zero{}
}

func (a *Array) with(i int, v Value) *Array {
	elems := slices.Clone(a.Elems)
	for len(elems) <= i {
		elems = append(elems, Zero{})
	}
	elems[i] = v
	return &Array{elems}
}

// same reports whether two values are certainly one. It may miss that they are.
func same(a, b Value) bool {
	switch a := a.(type) {
	case Tuple:
		b, ok := b.(Tuple)
		return ok && slices.EqualFunc(a, b, same)
	case Zero:
		return IsZero(b)
	case *Const:
		b := AsConst(b)
		return b != nil && a.Text == b.Text && a.Int == b.Int && a.Float == b.Float && a.Soft() == b.Soft()
	case *Pointer:
		b, ok := b.(*Pointer)
		return ok && a.cell == b.cell && slices.Equal(a.path, b.path)
	case *Slice:
		b, ok := b.(*Slice)
		return ok && *a == *b
	case *Interface:
		b, ok := b.(*Interface)
		return ok && (a == b || same(a.Value, b.Value) && a.Type.ID() == b.Type.ID())
	case *Func:
		b, ok := b.(*Func)
		if !ok || a == b {
			return ok
		}
		return a.ID == b.ID && a.Types == nil && b.Types == nil && same(a.Receiver, b.Receiver)
	case *Struct:
		b, ok := b.(*Struct)
		if !ok || a == b {
			return ok
		}
		return a.Origin == b.Origin && slices.Equal(a.Names, b.Names) && slices.EqualFunc(a.Fields, b.Fields, same)
	}
	return a == b
}

// Same reports whether two values are certainly one.
func Same(a, b Value) bool { return same(a, b) }

// Box returns a value of the given type as a value of interface type.
func (m *Machine) Box(t *ir.Type, v Value) Value {
	switch t.Kind {
	case ir.Interface:
		return v
	case ir.Param:
		return m.Derived(v, m.typeUnknown(t))
	}
	return &Interface{t, v}
}

func (m *Machine) typeUnknown(t *ir.Type) *Unknown {
	return m.newUnknown(&Why{Site: m.site, What: "the type parameter " + t.Name, Parameter: true}, nil)
}
