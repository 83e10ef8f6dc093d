// Package schema turns Go types into JSON Schemas.
//
// One walker does the work. A [Dialect] tells it whose rules to follow: those
// of encoding/json, for marked functions, or those of a framework's reflector,
// faults included.
package schema

import (
	"go/types"
	"reflect"

	"github.com/toolvet/toolvet/internal/gosrc/tags"
	"github.com/toolvet/toolvet/internal/gosrc/typeinfo"
	"github.com/toolvet/toolvet/internal/gosrc/typeref"
	"github.com/toolvet/toolvet/internal/jsontree"
)

// Limits, past which a type is refused.
const (
	MaxDepth = 1000    // structs, slices, arrays and maps, one inside another
	MaxNodes = 200_000 // types visited for one schema
)

// A Direction says whether JSON is read into the type or written from it.
type Direction uint8

// The directions.
const (
	Input Direction = iota
	Output
)

// String returns "input" or "output".
func (d Direction) String() string { return [...]string{"input", "output"}[d] }

// Options say how to derive a schema.
type Options struct {
	Dialect   *Dialect
	Direction Direction
	Index     *typeinfo.Index
	Package   *types.Package // where the tool is declared
	Module    string         // the path of its module
}

// A Result is a schema, and what was learned on the way to it.
type Result struct {
	Options

	// Schema is nil if there is none to be had.
	Schema *jsontree.Value
	// Unresolved says that part of the schema, or all of it, is not known from source.
	Unresolved bool
	Problems   []Problem
	// Fields lists each field that became a property, once.
	Fields []*Field
}

// A Field is a struct field, parameter or named result, seen as a property.
type Field struct {
	typeinfo.Field

	Var    *types.Var
	Tag    reflect.StructTag
	Name   string // of the property
	Path   string // the Go names that lead to it, as in Query.Filter.Done
	Parent *Field // the property that holds its struct, or nil at the root

	// Keywords and Optional come from a param directive.
	Keywords []tags.Keyword
	Optional bool

	// Description is what the schema says of it. If it is set beforehand, it wins over the comment.
	Description string
	Required    bool

	omitEmpty, omitZero, quoted bool
	tagged                      bool   // its json tag gives its name
	depth                       int    // embedded structs above it
	embed                       *Field // the embedded struct that it is promoted from
}

// IsParam reports whether the field stands for a parameter or result.
func (f *Field) IsParam() bool { return !f.Var.IsField() }

// Label names the field in a message.
func (f *Field) Label() string {
	switch {
	case f.Var.Kind() == types.ResultVar:
		return "result " + f.Path
	case f.IsParam():
		return "parameter " + f.Path
	}
	return "field " + f.Path
}

// viaPointer returns the nearest embedded pointer that the field is promoted through, or nil.
func (f *Field) viaPointer() *Field {
	for e := f.embed; e != nil; e = e.embed {
		if isPointer(e.Var.Type()) {
			return e
		}
	}
	return nil
}

// A Cause classifies a [Problem], and so decides which check reports it.
type Cause uint8

// The causes of problems.
const (
	// Unserializable: JSON cannot carry the type, so that any schema would be wrong.
	Unserializable Cause = iota
	// Doubtful: the schema holds, but says less, or other, than the author expects.
	Doubtful
	// BadKeyword: a tag or param directive is at fault.
	BadKeyword
	// Rejected: the framework cannot derive a schema.
	Rejected
	// Disagrees: the framework's schema is not what encoding/json does.
	Disagrees
)

// A Problem is something wrong with a type.
type Problem struct {
	Cause Cause
	Field *Field // nil for the root type
	// Text continues a sentence that starts with the field, as in "has type chan int, which ...".
	Text string
	// Remedy is the edit that would help.
	Remedy string
	// InTag says that the fault is in how the field's tag is spelled.
	InTag bool
}

// Of returns the schema of a type.
func Of(t types.Type, opts Options) *Result {
	w := newWalker(opts)
	root := place{path: rootName(t)}
	if opts.Dialect == Native && opts.Direction == Input {
		t = typeref.Deref(t) // the arguments are an object, never null
	}
	return w.finish(w.walk(t, root))
}

// OfParams returns the schema of an object that has a property for each of the
// given parameters or results.
func OfParams(params []*Field, opts Options) *Result {
	w := newWalker(opts)
	return w.finish(w.object(params, place{}))
}

// IsObject reports whether a lone parameter of type t is the argument object
// itself, and not one property of it.
func IsObject(t types.Type, opts Options) bool {
	t = typeref.Deref(t)
	w := newWalker(opts)
	if s := w.ownForm(t, place{}); s != nil {
		return s.Type == "object"
	}
	switch u := t.Underlying().(type) {
	case *types.Struct:
		return true
	case *types.Map:
		return basicInfo(u.Key())&types.IsString != 0
	}
	return false
}

func rootName(t types.Type) string {
	for {
		switch u := t.(type) {
		case interface{ Obj() *types.TypeName }:
			return u.Obj().Name()
		case interface{ Elem() types.Type }:
			t = u.Elem()
		default:
			return ""
		}
	}
}

func isPointer(t types.Type) bool {
	_, ok := t.Underlying().(*types.Pointer)
	return ok
}

func isStruct(t types.Type) bool {
	_, ok := t.Underlying().(*types.Struct)
	return ok
}

func basicInfo(t types.Type) types.BasicInfo {
	if basic, ok := t.Underlying().(*types.Basic); ok {
		return basic.Info()
	}
	return 0
}

func basicKind(t types.Type) types.BasicKind {
	if basic, ok := t.Underlying().(*types.Basic); ok {
		return basic.Kind()
	}
	return types.Invalid
}

// JSONType returns the JSON type of a Go type that has no methods, or "".
func JSONType(t types.Type) string {
	switch u := t.Underlying().(type) {
	case *types.Struct, *types.Map:
		return "object"
	case *types.Slice, *types.Array:
		return "array"
	case *types.Basic:
		switch info := u.Info(); {
		case info&types.IsBoolean != 0:
			return "boolean"
		case info&types.IsString != 0:
			return "string"
		case info&types.IsInteger != 0:
			return "integer"
		case info&types.IsFloat != 0:
			return "number"
		}
	}
	return ""
}
