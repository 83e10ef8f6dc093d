// Package schema turns Go types into JSON Schemas.
//
// One walker does the work. A [Dialect] tells it whose rules to follow: those
// of encoding/json, for marked functions, or those of a framework's reflector,
// faults included.
package schema

import (
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/gosrc/tags"
	"github.com/toolvet/toolvet/internal/gosrc/typeinfo"
	"github.com/toolvet/toolvet/internal/gosrc/typeref"
	"github.com/toolvet/toolvet/internal/schema/problem"
	"github.com/toolvet/toolvet/internal/support/jsontree"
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
	Dialect   Dialect
	Direction Direction
	Index     *typeinfo.Index
	Package   *types.Package // where the tool is declared
	Module    string         // the path of its module
}

// A Result is a schema, and what was learned on the way to it.
type Result struct {
	Options
	Traits

	// Root is the qualified name of the type, less any pointer, or "".
	Root string
	// Schema is nil if there is none to be had.
	Schema *jsontree.Value
	// Unresolved says that part of the schema, or all of it, is not known from source.
	Unresolved bool
	Problems   []Problem
	// Fields lists each field that became a property, once.
	Fields []*Field

	// Unions lists each union that was met, once.
	Unions []Union

	byPath func() map[string]*Field
}

// FieldAt returns the field of the property at a path, such as "filter.tags[]", or nil. The result may be nil.
func (r *Result) FieldAt(path string) *Field {
	if r == nil || r.byPath == nil {
		return nil
	}
	return r.byPath()[strings.NewReplacer("[]", "", ".*", "").Replace(path)]
}

func indexByPath(fields []*Field) map[string]*Field {
	index := make(map[string]*Field)
	for _, f := range slices.Backward(fields) {
		path := f.Name
		for parent := f.Parent; parent != nil; parent = parent.Parent {
			path = parent.Name + "." + path
		}
		index[path] = f
	}
	return index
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
	// The start of a long path names the type, and its end the field.
	const maxParts, kept = 6, 2
	if parts := strings.Split(f.Path, "."); len(parts) > maxParts {
		return "field " + strings.Join(parts[:kept], ".") + "..." + strings.Join(parts[len(parts)-kept:], ".")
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

// A Problem is something wrong with a type. The check that owns its code words it.
type Problem struct {
	Code  problem.Code
	Field *Field // nil for the root type
	// InTag says that rewriting the field's tag may mend it.
	InTag bool
}

// Serializable reports whether JSON can carry the type.
func (r *Result) Serializable() bool {
	return !slices.ContainsFunc(r.Problems, func(p Problem) bool { return p.Code.Cause() == problem.Unserializable })
}

// Of returns the schema of a type.
func Of(t types.Type, opts Options) *Result {
	w := newWalker(opts)
	root := place{path: rootName(t)}
	result := w.finish(w.walk(opts.Dialect.root(t, opts.Direction), root))
	if named, ok := types.Unalias(typeref.Deref(t)).(*types.Named); ok && named.Obj().Pkg() != nil {
		result.Root = named.Obj().Pkg().Path() + "." + named.Obj().Name()
	}
	return result
}

// Describes reports whether the result, which may be nil, is that of the type with the given qualified name.
func (r *Result) Describes(name string) bool { return r != nil && r.Root == name }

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
