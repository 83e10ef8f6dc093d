package eval

import (
	"slices"
	"strconv"

	"github.com/toolvet/toolvet/internal/jsontree"
	"github.com/toolvet/toolvet/internal/schema"
)

// A Value is what an expression is known to be. Values never change; cells do.
type Value interface{ value() }

// A Kind classifies constants and compounds.
type Kind uint8

// The kinds of value.
const (
	KindOther Kind = iota
	KindNil
	KindString
	KindBool
	KindInt
	KindFloat
	KindStruct
	KindList
	KindMap
)

// A Form says how a constant's Go type changes the way it is printed or encoded.
type Form uint8

// The forms of constant.
const (
	Plain   Form = iota
	Bytes        // a []byte
	RawJSON      // a json.RawMessage
	Custom       // its type has a method such as String or MarshalJSON
)

// Unknown is a value that cannot be known from source.
type Unknown struct {
	// Param says that a caller of the function under evaluation may know it.
	Param bool
	Site  Site

	root *Unknown // if it is a part of another, that one
	path []string // and the way to it from there

	reach  []Value // what it may be, or refer to
	sure   []Value // those of elems that it certainly holds
	either []Value // if it is one of a few tools, those tools
	elems  []Value // if it is a list of uncertain length, all that it may hold
}

// A Const is a string, a number or a boolean.
type Const struct {
	Kind Kind
	Text string
	Form Form
	// Defaulted says that it holds the default text of a translation.
	Defaulted bool
	Site      Site
}

// Nil is nil.
type Nil struct{}

// A Compound is a struct, or the content of a slice or a string-keyed map.
type Compound struct {
	Kind  Kind
	Type  string   // of a struct: its package path and name
	Keys  []string // of a struct or map; a field that is absent is zero
	Elems []Value
	// Shuffled says that a list was built in the order of a map, which is random.
	Shuffled bool

	types []typeValue // of a struct of a generic type
	birth *birth      // of a struct that the model tracks
}

// A Schema is a JSON Schema that a library derives from a type. It has no parts that code could read.
type Schema struct {
	Tree       *jsontree.Value // nil if there is none
	Unresolved bool
	Param      bool           // a caller may know the type
	Result     *schema.Result // nil if another package derived it
	AsOutput   *schema.Result // replaces Result if the schema turns out to be that of an output
}

// An Option is a function value that a [Builtin] returns.
type Option struct{ Apply Builtin }

// A Tuple is the results of a call that has several.
type Tuple struct{ Elems []Value }

// A pointer is also how slices and maps refer to their content.
type pointer struct {
	cell *cell
	path []string // field names, map keys and list indexes
}

// anyKey stands in a path for a key that is not known.
const anyKey = "\x00"

type function struct {
	id       string
	types    []typeValue
	receiver Value
}

type closure struct {
	literal *Func
	frame   frame // a copy of the one that made it
	called  bool
}

func (*Unknown) value()  {}
func (*Const) value()    {}
func (Nil) value()       {}
func (*Compound) value() {}
func (*Schema) value()   {}
func (*Option) value()   {}
func (*Tuple) value()    {}
func (*pointer) value()  {}
func (*function) value() {}
func (*closure) value()  {}

// String returns a string constant.
func String(text string) *Const { return &Const{Kind: KindString, Text: text} }

// Bool returns a boolean constant.
func Bool(b bool) *Const { return &Const{Kind: KindBool, Text: strconv.FormatBool(b)} }

func integer(n int) *Const { return &Const{Kind: KindInt, Text: strconv.Itoa(n)} }

// Struct returns a struct of the named type, with every field zero.
func Struct(typeName string) *Compound { return &Compound{Kind: KindStruct, Type: typeName} }

// Map returns the content of an empty map.
func Map() *Compound { return &Compound{Kind: KindMap} }

// List returns the content of a slice.
func List(elems ...Value) *Compound { return &Compound{Kind: KindList, Elems: elems} }

func (c *Compound) index(key string) int {
	if c.Kind != KindList {
		return slices.Index(c.Keys, key)
	}
	if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(c.Elems) {
		return i
	}
	return -1
}

// Get returns a field or element, or nil if it is absent.
func (c *Compound) Get(key string) Value {
	if i := c.index(key); i >= 0 {
		return c.Elems[i]
	}
	return nil
}

// With returns a copy in which a field or element has the value, or is absent if the value is nil.
func (c *Compound) With(key string, v Value) *Compound {
	clone := *c
	clone.Elems = slices.Clone(c.Elems)
	switch i := c.index(key); {
	case i >= 0 && v == nil:
		clone.Keys, clone.Elems = slices.Delete(slices.Clone(c.Keys), i, i+1), slices.Delete(clone.Elems, i, i+1)
	case i >= 0:
		clone.Elems[i] = v
	case v != nil && c.Kind != KindList:
		clone.Keys, clone.Elems = append(slices.Clip(c.Keys), key), append(clone.Elems, v)
	}
	return &clone
}

// Field returns the value at a path of fields in a frozen value: nil if it is zero or absent.
func Field(v Value, path ...string) Value {
	for _, name := range path {
		switch c := v.(type) {
		case *Compound:
			v = c.Get(name)
		case *Unknown:
			return c
		default:
			return nil
		}
	}
	if v == (Nil{}) {
		return nil
	}
	return v
}

// Text returns the text of a frozen string, which is "" if v is nil, and whether it is known.
func Text(v Value) (string, bool) {
	if c, ok := v.(*Const); ok && c.Kind == KindString {
		return c.Text, true
	}
	return "", v == nil
}

func truth(v Value) (value, known bool) {
	c, ok := v.(*Const)
	return ok && c.Text == "true", ok
}

func isUnknown(v Value) bool {
	_, ok := v.(*Unknown)
	return ok
}

// dependsOnParam reports whether a caller may know more of a frozen value.
func dependsOnParam(values ...Value) bool {
	return slices.ContainsFunc(values, func(v Value) bool {
		switch v := v.(type) {
		case *Unknown:
			return v.Param
		case *Schema:
			return v.Param
		case *Compound:
			return dependsOnParam(v.Elems...)
		}
		return false
	})
}
