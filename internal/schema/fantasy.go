package schema

import (
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/invopop/jsonschema"

	"github.com/toolvet/toolvet/internal/gosrc/typeref"
)

// Fantasy is the dialect of charm.land/fantasy, which calls whatever it does not know an object.
var Fantasy Dialect = fantasy{}

type fantasy struct{ reflector }

func (fantasy) Traits() Traits {
	return Traits{Library: "fantasy", Reads: TagRules{OwnTags: true}, open: true, looseArrays: true, unnamedCycles: true}
}

func (fantasy) special(_ *walker, t types.Type, _ place) *jsonschema.Schema {
	pointsToPointer := isPointer(t) && isPointer(typeref.Deref(t))
	if pointsToPointer || types.IsInterface(t) || basicKind(t) == types.Uintptr {
		return someObject()
	}
	return nil
}

func (fantasy) mapping(w *walker, t *types.Map, at place) *jsonschema.Schema {
	s := someObject()
	if basicInfo(t.Key())&types.IsString != 0 {
		s.Properties = jsonschema.NewProperties()
		s.Properties.Set("*", w.walk(t.Elem(), at))
	}
	return s
}

func (fantasy) cycle(*walker, types.Type, place) *jsonschema.Schema       { return someObject() }
func (fantasy) unsupported(*walker, types.Type, place) *jsonschema.Schema { return someObject() }

func someObject() *jsonschema.Schema { return &jsonschema.Schema{Type: "object"} }

var capital = regexp.MustCompile(`[A-Z]`)

func (fantasy) fields(w *walker, t types.Type, at place) []*Field {
	fields := slices.DeleteFunc(w.structFields(t, nil, at), func(f *Field) bool { return !f.Var.Exported() || f.skipped() })
	for _, f := range fields {
		if f.Tag.Get("json") == "" {
			f.Name = strings.ToLower(strings.TrimPrefix(capital.ReplaceAllString(f.Name, "_$0"), "_"))
		}
	}
	return fields
}

func (fantasy) property(w *walker, f *Field, _ *jsonschema.Schema, at place) *jsonschema.Schema {
	s := w.walk(f.Var.Type(), at)
	s.Description = f.Tag.Get("description")
	if values := f.Tag.Get("enum"); values != "" {
		for value := range strings.SplitSeq(values, ",") {
			s.Enum = append(s.Enum, strings.TrimSpace(value))
		}
	}
	f.Required, f.Description = !f.omitEmpty, s.Description
	w.compareProperty(f, s, at)
	return s
}
