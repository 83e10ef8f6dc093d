package schema

import (
	"go/types"
	"slices"
	"strings"

	"github.com/invopop/jsonschema"

	"github.com/toolvet/toolvet/internal/gosrc/typeref"
	"github.com/toolvet/toolvet/internal/schema/problem"
)

// This file finds where a framework's schema is not what encoding/json does.

// matters reports whether a disagreement has consequences. In an input it always
// does, since the model follows the schema; in an output, only a validator minds.
func (w *walker) matters() bool { return w.Direction == Input || w.Validates[Output] }

// declaredTypes returns the JSON types that s allows, less null, or nil if it allows any.
func declaredTypes(s *jsonschema.Schema) []string {
	names := treeOf(s.Extras["type"]).StringItems()
	if s.Type != "" {
		names = []string{s.Type}
	}
	for _, branch := range slices.Concat(s.AnyOf, s.OneOf) {
		names = append(names, declaredTypes(branch)...)
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "null" })
}

func allowsType(declared []string, name string) bool {
	numeric := func(name string) bool { return name == "integer" || name == "number" }
	return len(declared) == 0 || slices.Contains(declared, name) || numeric(name) && slices.ContainsFunc(declared, numeric)
}

// overridden reports whether a tag replaces the type that the reflector derives for the field at a place.
func (w *walker) overridden(at place) bool {
	return w.Reads.Keywords && at.field != nil && strings.Contains(at.field.Tag.Get("jsonschema"), "type=")
}

// compareType compares the JSON type in s with the one that encoding/json uses for t.
func (w *walker) compareType(t types.Type, s *jsonschema.Schema, at place) {
	declared := declaredTypes(s)
	if !w.matters() || len(declared) == 0 || w.overridden(at) {
		return
	}
	var actual []string
	method := w.method(t, at)
	switch {
	case method != nil:
		form := w.methodForm(method)
		if form == nil {
			w.compareMarshaler(t, method, declared, at)
			return
		}
		actual = declaredTypes(form)
		if len(actual) == 0 && slices.Equal(declared, []string{"array"}) {
			actual = []string{"any JSON value"} // as for json.RawMessage, which it takes for a list of bytes
		}
	case w.isBytes(t) && w.Direction == Output: // a list of numbers can be read, but is never written
		actual = []string{"string"}
	case typeref.Name(t) == "encoding/json.Number" && (w.Direction == Output || w.strictNumbers):
		// encoding/json would also read it from a string, but go-sdk's decoder does not.
		actual = []string{"number"}
	case typeref.Name(t) == "net/url.URL":
		actual = []string{"object"}
	}
	if len(actual) > 0 && !slices.ContainsFunc(actual, func(name string) bool { return allowsType(declared, name) }) {
		w.report(at, problem.TypeMismatch{Type: t, Actual: actual, Declared: declared[0]})
	}
}

// compareMarshaler handles a marshaler whose form is not known. Many only check
// or complete the usual form, so it goes by what the method's body is seen to do.
func (w *walker) compareMarshaler(t types.Type, method *types.Func, declared []string, at place) {
	if !w.Validates[w.Direction] {
		return
	}
	seen := w.observedTypes(method)
	others := slices.DeleteFunc(slices.Clone(seen), func(name string) bool { return allowsType(declared, name) })
	usual := declared[0] == "string" || declared[0] == "object" && len(jsonFields(w, t, at)) > 0
	switch {
	case w.Direction == Output && len(others) > 0 && len(others) == len(seen):
		w.report(at, problem.MarshalerMismatch{Type: t, Actual: others[0], Declared: declared[0]})
	case w.Direction == Input && (len(others) > 0 || len(seen) == 0 && !usual):
		w.report(at, problem.PreemptedUnmarshaler{Type: t, Declared: declared[0]})
	}
}

// compareProperty looks at what depends on a field's json options.
func (w *walker) compareProperty(f *Field, s *jsonschema.Schema, at place) {
	if !w.matters() || at.muted {
		return
	}
	declared := declaredTypes(s)
	if t, ok := quotedType(f); ok && w.method(t, at) == nil && !allowsType(declared, "string") {
		w.report(at, problem.IgnoredQuoting{})
	}
	if w.Direction == Input || f.omitEmpty || f.omitZero || len(declared) == 0 || w.method(f.Var.Type(), at) != nil {
		return
	}
	switch f.Var.Type().Underlying().(type) {
	case *types.Map, *types.Slice, *types.Pointer:
		if s.Type != "" {
			w.report(at, problem.NilAsNull{})
		}
	}
}

// compareFields compares the properties that a framework gives a struct with the keys that encoding/json uses.
func (w *walker) compareFields(t types.Type, fields []*Field, at place) {
	if !w.matters() || w.urlIsString && typeref.Name(t) == "net/url.URL" {
		return
	}
	actual := jsonFields(w, t, at)
	names := make(map[string]bool)
	for _, f := range actual {
		names[strings.ToLower(f.Name)] = true
	}
	for _, f := range fields {
		top := f
		for top.embed != nil && (top == f || !top.tagged && !top.skipped()) {
			top = top.embed
		}
		switch here := (place{field: top}); {
		case names[strings.ToLower(f.Name)]:
			if e := f.viaPointer(); e != nil && w.Direction == Output && !f.omitEmpty && !f.omitZero {
				w.report(place{field: e}, problem.RequiredBehindPointer{})
			}
		case top.Var.Embedded() && (w.Direction == Input || top.tagged && !top.skipped() || !f.omitEmpty && !f.omitZero):
			w.report(here, problem.NestingMismatch{})
		case w.Direction == Input:
			w.report(here, problem.UnreadKey{Name: f.Name})
		}
	}
}
