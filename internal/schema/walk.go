package schema

import (
	"go/types"
	"sync"

	"github.com/invopop/jsonschema"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/toolvet/toolvet/internal/schema/problem"
	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// A place is where a type stands within the root type.
type place struct {
	field       *Field     // the nearest property; nil at the root
	owner       types.Type // the struct that field belongs to
	path        string
	depth       int
	addressable bool // encoding/json can call pointer methods here
	omitsNil    bool // nil is left out here, not written as null
	inTag       bool // it is the field's tag, and not its type, that is being read
	muted       bool // an enclosing type has its own JSON form, so this one is never encoded
}

// tag returns the place of the field's tag.
func (p place) tag() place {
	p.inTag = true
	return p
}

// inside returns the place of an element or field of the type at p.
func (p place) inside(addressable bool) place {
	p.depth++
	p.addressable, p.omitsNil = addressable, false
	return p
}

type walker struct {
	*Result

	nodes     int
	pastLimit bool
	failed    bool         // there will be no schema
	active    typeutil.Map // the types being walked
	seen      typeutil.Map // for dialects that remember every type
	listed    map[*types.Var]bool
	hooks     map[hookKey]*types.Func
	defs      definitions
	values    []pendingValue
	fallback  map[*jsonschema.Schema]bool // the objects that hold a tag that only mcp-go's fallback can read
}

func newWalker(opts Options) *walker {
	return &walker{
		Result: &Result{Options: opts, Traits: opts.Dialect.Traits()}, hooks: make(map[hookKey]*types.Func),
		listed: make(map[*types.Var]bool), fallback: make(map[*jsonschema.Schema]bool),
	}
}

func (w *walker) finish(s *jsonschema.Schema) *Result {
	if s != nil {
		w.Dialect.done(w, s)
	}
	if s != nil && !w.failed {
		w.checkValues()
		w.Schema = w.encodeRoot(s)
	}
	fields := w.Fields
	w.byPath = sync.OnceValue(func() map[string]*Field { return indexByPath(fields) })
	return w.Result
}

// report records a problem.
func (w *walker) report(at place, code problem.Code) {
	w.Problems = append(w.Problems, Problem{Code: code, Field: at.field, InTag: at.inTag})
}

// reject records a problem that leaves the framework without a schema.
func (w *walker) reject(at place, code problem.Code) *jsonschema.Schema {
	w.failed = true
	w.report(at, code)
	return anything()
}

// giveUp records that the schema is not known from source.
func (w *walker) giveUp() *jsonschema.Schema {
	w.failed, w.Unresolved = true, true
	return anything()
}

// exhausted counts one step, and reports whether a limit has been passed.
func (w *walker) exhausted(at place) bool {
	w.nodes++
	switch {
	case w.pastLimit:
	case at.depth > MaxDepth:
		w.Dialect.unreadable(w, place{}, problem.TooDeep{})
	case w.nodes > MaxNodes:
		w.Dialect.unreadable(w, place{}, problem.TooLarge{})
	default:
		return false
	}
	w.pastLimit = true
	w.giveUp()
	return true
}

// walk returns the schema of t, or nil if the dialect leaves t out.
func (w *walker) walk(t types.Type, at place) *jsonschema.Schema {
	if w.exhausted(at) {
		return anything()
	}
	if _, generic := types.Unalias(t).(*types.TypeParam); generic || t.Underlying() == types.Typ[types.Invalid] {
		return w.giveUp()
	}
	w.Index.Of(t) // makes the comments of its fields known
	return w.Dialect.visit(w, t, at)
}

// watchingForCycles walks t by its kind, unless it is already being walked.
func (w *walker) watchingForCycles(t types.Type, at place) *jsonschema.Schema {
	canStartCycle := !isBasic(t) && (isNamed(t) || w.unnamedCycles && !isPointer(t))
	if canStartCycle {
		if w.active.At(t) != nil {
			return w.Dialect.cycle(w, t, at)
		}
		w.active.Set(t, true)
		defer w.active.Delete(t)
	}
	return w.byKind(t, at)
}

func (w *walker) byKind(t types.Type, at place) *jsonschema.Schema {
	switch u := t.Underlying().(type) {
	case *types.Basic:
		if name := JSONType(t); name != "" {
			s := &jsonschema.Schema{Type: name}
			w.Dialect.scalar(w, t, s, at)
			return s
		}
	case *types.Interface:
		if union := w.Index.Of(t).Union; union != nil && w.Reads.Comments { // no library knows of the directive
			return w.nilable(t, w.union(t, union, at), at)
		}
		w.checkReader(t, at)
		return anything()
	case *types.Pointer:
		content := at
		content.addressable, content.omitsNil = true, false
		return w.nilable(t, w.walk(u.Elem(), content), at)
	case *types.Slice:
		return w.nilable(t, w.array(u.Elem(), at.inside(true)), at)
	case *types.Array:
		s := w.array(u.Elem(), at.inside(at.addressable))
		if s != nil && !w.looseArrays {
			s.MinItems, s.MaxItems = new(uint64(u.Len())), new(uint64(u.Len()))
		}
		return s
	case *types.Map:
		return w.nilable(t, w.Dialect.mapping(w, u, at.inside(false)), at)
	case *types.Struct:
		fields := w.Dialect.fields(w, t, at)
		w.Dialect.checkFields(w, t, fields, at)
		if len(fields) == 0 && !at.muted {
			w.checkOpaque(t, u, at)
		}
		at.owner = t
		s := w.object(fields, at)
		if w.Dialect.omitsProperties(u, s) {
			s.Properties = nil
		}
		return s
	}
	return w.Dialect.unsupported(w, t, at)
}

func (w *walker) nilable(t types.Type, s *jsonschema.Schema, at place) *jsonschema.Schema {
	if s == nil {
		return s
	}
	return w.Dialect.null(w, t, s, at)
}

func (w *walker) array(elem types.Type, at place) *jsonschema.Schema {
	items := w.walk(elem, at)
	if items == nil {
		return nil
	}
	return &jsonschema.Schema{Type: "array", Items: items}
}

func (w *walker) object(fields []*Field, at place) *jsonschema.Schema {
	s := &jsonschema.Schema{Type: "object", Properties: jsonschema.NewProperties()}
	if !w.open {
		s.AdditionalProperties = jsonschema.FalseSchema
	}
	required := make(map[string]bool)
	for _, f := range fields {
		inner := at.inside(at.addressable || f.viaPointer() != nil)
		inner.field, inner.path = f, f.Path
		property := w.Dialect.property(w, f, s, inner)
		if property == nil {
			continue
		}
		s.Properties.Set(f.Name, property)
		if f.Required && (!required[f.Name] || w.repeatsRequired) {
			required[f.Name] = true
			s.Required = append(s.Required, f.Name)
		}
		if !w.listed[f.Var] && !at.muted {
			w.listed[f.Var] = true
			w.Fields = append(w.Fields, f)
		}
	}
	return s
}

// newField describes the i'th field of a struct that stands at the given place.
func (w *walker) newField(st *types.Struct, i int, embed *Field, at place) *Field {
	v := st.Field(i)
	f := &Field{Field: w.Index.Field(v), Var: v, Parent: at.field, embed: embed}
	f.readTag(st.Tag(i))
	f.Path = jsontree.JoinPath(at.path, v.Name())
	if embed != nil {
		f.Path, f.depth = embed.Path+"."+v.Name(), embed.depth+1
	}
	return f
}

// checkOpaque reports a struct that has fields, none of which JSON sees.
func (w *walker) checkOpaque(t types.Type, st *types.Struct, at place) {
	for field := range st.Fields() {
		if !field.Exported() && !field.Embedded() && field.Name() != "_" {
			w.report(at, problem.NoFields{Type: t, PointerMarshaler: w.method(t, place{addressable: true}) != nil})
			return
		}
	}
}

// anything returns the schema that allows any value.
func anything() *jsonschema.Schema { return new(jsonschema.Schema) }

// checkReader reports a stream of bytes in an output. encoding/json writes the fields of whatever provides it, and does not read it.
func (w *walker) checkReader(t types.Type, at place) {
	if w.Direction == Output && !at.muted && findMethod(t, "Read") != nil && findMethod(t, "MarshalJSON") == nil {
		w.report(at, problem.Reader{Type: t})
	}
}
