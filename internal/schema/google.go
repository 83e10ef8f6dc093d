package schema

import (
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/invopop/jsonschema"

	"github.com/toolvet/toolvet/internal/gosrc/tags"
	"github.com/toolvet/toolvet/internal/gosrc/typeref"
	"github.com/toolvet/toolvet/internal/schema/problem"
	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// Google describes a use of google/jsonschema-go.
type Google struct {
	reflector

	Library, Failure string
	Validates        bool
	// MayValidateOutput says that a server can be told to, so that the problems which would follow are wanted.
	MayValidateOutput bool

	Bounds      bool // v0.4.0: sized integers have bounds, and slices allow null
	TextKeys    bool // v0.4.3: a map key may be a text marshaler
	SkipInvalid bool // a field of a type that it does not support is left out

	Overrides *[]Override // ForOptions.TypeSchemas; a pointer, so that dialects can be compared

	// What mcp-go adds.
	EnumTags   bool // v0.57.0: enum= and jsonschema_description
	ArraySizes bool // v1.4.0: its fallback gives an array its size
	JSONFields bool // v1.6.0: encoding/json's choice of fields, and ,string
}

// KeywordTag matches the jsonschema tags that google/jsonschema-go refuses.
var KeywordTag = regexp.MustCompile(`^[^ \t\n]*=`)

// googleStrings lists the types that it takes for strings.
var googleStrings = []string{"time.Time", "log/slog.Level", "math/big.Int", "math/big.Rat", "math/big.Float"}

// Traits implements [Dialect].
func (g Google) Traits() Traits {
	return Traits{
		Library: g.Library, Failure: g.Failure, Validates: [2]bool{g.Validates, g.Validates || g.MayValidateOutput},
		Reads:       TagRules{Text: true, EnumKeyword: g.EnumTags},
		emptyIsTrue: true, repeatsRequired: !g.EnumTags, strictNumbers: g.Validates,
	}
}

func (g Google) omitsProperties(t *types.Struct, s *jsonschema.Schema) bool {
	return t.NumFields() == 0 || !g.Bounds && s.Properties.Len() == 0
}

func (g Google) special(_ *walker, t types.Type, _ place) *jsonschema.Schema {
	if s := overridden(g.Overrides, t); s != nil {
		return s
	}
	name := typeref.Name(t)
	if !slices.Contains(googleStrings, name) {
		return nil
	}
	s := &jsonschema.Schema{Type: "string"}
	if !g.Bounds && name == "math/big.Int" {
		addNullType(s)
	}
	return s
}

func (g Google) scalar(w *walker, t types.Type, s *jsonschema.Schema, at place) {
	w.checkDuration(t, at)
	if kind := basicKind(t); kind == types.Uint64 && g.Bounds {
		s.Minimum = "0"
	} else if kind != types.Int64 && kind != types.Float32 && g.Bounds {
		s.Minimum, s.Maximum = bounds(kind)
	}
}

func (g Google) null(_ *walker, t types.Type, s *jsonschema.Schema, _ place) *jsonschema.Schema {
	switch u := t.Underlying().(type) {
	case *types.Slice:
		if g.Bounds {
			addNullType(s)
		}
	case *types.Pointer:
		if g.Bounds || !slices.Contains(googleStrings, typeref.Name(u.Elem())) {
			addNullType(s)
		}
	}
	return s
}

func addNullType(s *jsonschema.Schema) {
	if s.Type != "" {
		setExtra(s, "type", jsontree.Strings("null", s.Type))
		s.Type = ""
	}
}

func (g Google) mapping(w *walker, t *types.Map, at place) *jsonschema.Schema {
	if basicInfo(t.Key())&types.IsString == 0 && (!g.TextKeys || findMethod(t.Key(), "MarshalText") == nil) {
		if g.SkipInvalid {
			return nil
		}
		return w.reject(at, problem.RejectedMapKey{Key: t.Key()})
	}
	values := w.walk(t.Elem(), at)
	if values == nil {
		return nil
	}
	return &jsonschema.Schema{Type: "object", AdditionalProperties: values}
}

func (g Google) unsupported(w *walker, t types.Type, at place) *jsonschema.Schema {
	if g.SkipInvalid {
		return nil
	}
	return g.reflector.unsupported(w, t, at)
}

func (g Google) fields(w *walker, t types.Type, at place) []*Field {
	fields := slices.DeleteFunc(visibleFields(w, t, at), func(f *Field) bool {
		if f.Var.Embedded() && slices.Contains(googleStrings, typeref.Name(f.Var.Type())) {
			w.reject(place{field: f}, problem.RejectedEmbedding{Type: f.Var.Type()})
		}
		if f.Var.Embedded() && overridden(g.Overrides, typeref.Deref(f.Var.Type())) != nil {
			w.giveUp()
		}
		return f.Var.Embedded() || !f.Var.Exported() || f.skipped()
	})
	if g.JSONFields && !hasMarshaler(t, at) {
		return jsonFields(w, t, at)
	}
	return fields
}

func hasMarshaler(t types.Type, at place) bool {
	if at.addressable {
		t = types.NewPointer(t)
	}
	return findMethod(t, "MarshalJSON") != nil || findMethod(t, "MarshalText") != nil
}

func (g Google) property(w *walker, f *Field, parent *jsonschema.Schema, at place) *jsonschema.Schema {
	s := w.walk(f.Var.Type(), at)
	if s == nil {
		return nil
	}
	if g.applyFallback(w, s) {
		w.fallback[parent] = true
	}
	tag, tagged := f.Tag.Lookup("jsonschema")
	switch {
	case tagged && tag == "":
		w.reject(at.tag(), problem.EmptyTag{})
	case !KeywordTag.MatchString(tag):
		s.Description = tag
	case g.EnumTags && onlyEnums(tag):
		w.fallback[parent] = true
	default:
		s.Description = tags.Parse(tag).Description() // it is not missing, only misplaced
		w.reject(at.tag(), problem.KeywordInTag{Prefix: strings.SplitAfter(tag, "=")[0]})
	}
	if t, ok := quotedType(f); ok && g.JSONFields && !hasMarshaler(t, at) {
		s = (&jsonschema.Schema{Type: "string"})
		if isPointer(f.Var.Type()) {
			addNullType(s)
		}
	}
	if g.EnumTags {
		g.applyEnumTags(f, s)
	}
	f.Required, f.Description = !f.omitEmpty && !f.omitZero, s.Description
	w.compareProperty(f, s, at)
	return s
}
