package schema

import (
	"cmp"
	"go/types"
	"slices"
	"strings"

	"github.com/invopop/jsonschema"

	"github.com/toolvet/toolvet/internal/gosrc/doctext"
	"github.com/toolvet/toolvet/internal/gosrc/tags"
	"github.com/toolvet/toolvet/internal/gosrc/typeref"
	"github.com/toolvet/toolvet/internal/schema/pattern"
	"github.com/toolvet/toolvet/internal/schema/problem"
	"github.com/toolvet/toolvet/internal/schema/validate"
	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// Native is the dialect of marked functions, which follows encoding/json.
var Native Dialect = native{}

type native struct{}

func (native) Traits() Traits {
	return Traits{Library: "toolvet", Reads: TagRules{Comments: true, Keywords: true, EnumKeyword: true}}
}

func (native) root(t types.Type, direction Direction) types.Type {
	if direction == Input {
		return typeref.Deref(t) // the arguments are an object, never null
	}
	return t
}

func (n native) visit(w *walker, t types.Type, at place) *jsonschema.Schema {
	if s := n.special(w, t, at); s != nil {
		return s
	}
	if !isBasic(t) && (isNamed(t) || isStruct(t)) {
		return n.cycle(w, t, at)
	}
	return w.byKind(t, at)
}

// cycle refers to a definition, which is inlined later unless it is recursive or large.
func (native) cycle(w *walker, t types.Type, at place) *jsonschema.Schema { return w.define(t, at) }

func (native) unsupported(w *walker, t types.Type, at place) *jsonschema.Schema {
	w.report(at, problem.NotJSON{Type: t})
	return anything()
}

func (native) unreadable(w *walker, at place, code problem.Code) { w.report(at, code) }

// checkPattern goes by Go's syntax, since the registry validates in Go.
func (native) checkPattern(text string) error { return pattern.CheckGo(text) }

// allowsRef refuses local references, since the author cannot know which definitions there will be.
func (native) allowsRef(ref string) bool { return ref != "" && ref[0] != '#' }

func (native) checkFields(*walker, types.Type, []*Field, place)       {}
func (native) omitsProperties(*types.Struct, *jsonschema.Schema) bool { return false }
func (native) done(*walker, *jsonschema.Schema)                       {}

func (native) special(w *walker, t types.Type, at place) *jsonschema.Schema {
	if s := w.ownForm(t, at); s != nil {
		return s
	}
	switch u := t.Underlying().(type) {
	case *types.Interface:
		if w.Index.Of(t).Union != nil {
			return w.define(t, at)
		}
		if w.Direction == Input && !u.Empty() {
			w.report(at, problem.InterfaceInput{Type: t})
		} else if types.Identical(t, types.Universe.Lookup("error").Type()) {
			w.report(at, problem.ErrorValue{})
		}
		w.checkReader(t, at)
		return anything()
	case *types.Slice:
		if w.isBytes(t) {
			s := &jsonschema.Schema{Type: "string", ContentEncoding: "base64"}
			if w.Direction == Input {
				s.Pattern = base64Pattern
			}
			return w.Dialect.null(w, u, s, at)
		}
	}
	return nil
}

// isBytes reports whether encoding/json treats t as a base64 string.
func (w *walker) isBytes(t types.Type) bool {
	slice, ok := t.Underlying().(*types.Slice)
	return ok && basicKind(slice.Elem()) == types.Uint8 && w.method(slice.Elem(), place{addressable: true}) == nil
}

func (native) scalar(w *walker, t types.Type, s *jsonschema.Schema, at place) {
	switch {
	case typeref.Name(t) == "encoding/json.Number":
		s.Type = "number"
	case typeref.Name(t) == "time.Duration":
		s.Description = "A duration in nanoseconds."
	case w.enum(t, s):
	case w.Direction == Input:
		s.Minimum, s.Maximum = bounds(basicKind(t))
	}
	w.checkDuration(t, at)
}

func (w *walker) checkDuration(t types.Type, at place) {
	if w.Direction != Input || typeref.Name(t) != "time.Duration" {
		return
	}
	if f := at.field; f != nil && (f.IsScaled || strings.Contains(strings.ToLower(f.Doc+string(f.Tag)), "nanosecond")) {
		return // its author knows
	}
	w.report(at, problem.Duration{})
}

func (native) null(w *walker, t types.Type, s *jsonschema.Schema, at place) *jsonschema.Schema {
	if at.omitsNil || w.Direction == Input && !isPointer(t) {
		return s
	}
	return orNull(s)
}

// orNull returns a schema that also allows null.
func orNull(s *jsonschema.Schema) *jsonschema.Schema {
	if nonNull(s) != s || allowsAnything(s) {
		return s
	}
	outer := &jsonschema.Schema{AnyOf: []*jsonschema.Schema{s, {Type: "null"}}, Description: s.Description}
	s.Description = ""
	return outer
}

// nonNull undoes [orNull].
func nonNull(s *jsonschema.Schema) *jsonschema.Schema {
	return jsontree.WithoutNull(s, s.AnyOf, func(branch *jsonschema.Schema) bool { return branch.Type == "null" })
}

func allowsAnything(s *jsonschema.Schema) bool {
	return s.Type == "" && s.Ref == "" && s.AnyOf == nil && s.OneOf == nil && s.Enum == nil && len(s.Extras) == 0
}

func (native) mapping(w *walker, t *types.Map, at place) *jsonschema.Schema {
	s := &jsonschema.Schema{Type: "object", AdditionalProperties: w.walk(t.Elem(), at)}
	key := t.Key()
	switch info := basicInfo(key); {
	case w.Direction == Input && !isPointer(key) && findMethod(types.NewPointer(key), "UnmarshalText") != nil:
		if known := w.Index.Of(key); w.isEnum(known, true) && known.Texts != nil {
			s.PropertyNames = anything()
			w.listValues(known.Texts, s.PropertyNames)
		}
	case w.Direction == Output && findMethod(key, "MarshalText") != nil:
	case w.Direction == Output && findMethod(key, "AppendText") != nil && (w.isGo127() || info&(types.IsString|types.IsInteger) != 0):
	case info&types.IsString != 0:
		if names := anything(); w.enum(key, names) {
			s.PropertyNames = names
		}
	case info&types.IsInteger != 0:
		s.PropertyNames = w.quoted(key)
	default:
		w.report(at, problem.MapKey{Key: key})
	}
	return s
}

func (native) fields(w *walker, t types.Type, at place) []*Field {
	return slices.DeleteFunc(jsonFields(w, t, at), func(f *Field) bool {
		here := place{field: f}
		if f.tagged && !portableName(f.Name) {
			w.report(here, problem.UnportableName{})
		}
		option := f.newerOption()
		if understood := option == "" || option == "embed" && w.isGo127(); !understood {
			w.report(here, problem.NewerOption{Option: option, Settled: w.isGo127()})
		}
		if w.Direction == Output {
			return false
		}
		for e := f; e != nil; e = e.embed {
			if e.Var.Embedded() && !e.Var.Exported() && isPointer(e.Var.Type()) {
				w.report(place{field: e}, problem.UnexportedEmbeddedPointer{})
				return true
			}
		}
		return tags.Parse(f.Tag.Get("jsonschema")).Has("-")
	})
}

func (native) property(w *walker, f *Field, parent *jsonschema.Schema, at place) *jsonschema.Schema {
	tag := tags.Parse(f.Tag.Get("jsonschema"))
	t := f.Var.Type()
	if tag.Has("-") {
		// Hidden from the model, but encoding/json still writes it.
		parent.AdditionalProperties = nil
		return nil
	}
	if w.holdsOtherMembers(f) {
		parent.AdditionalProperties = nil
		if isMap(t) {
			parent.AdditionalProperties = w.walk(typeref.Deref(t).Underlying().(*types.Map).Elem(), at.inside(false))
		}
		return nil
	}
	at.omitsNil = w.Direction == Output && (f.omitEmpty || f.omitZero && (isPointer(t) || findMethod(types.NewPointer(t), "IsZero") == nil))

	var s *jsonschema.Schema
	if f.Schema != "" {
		s = fromJSON(f.Schema)
	} else if s = w.quotedForm(f, at); s == nil {
		s = w.walk(w.propertyType(f, at), at)
	}

	own := cmp.Or(f.Description, tag.Description(), f.Tag.Get("jsonschema_description"), f.Tag.Get("description"))
	if documented, ok := w.fieldDoc(f, at); ok {
		own = cmp.Or(own, documented)
	}
	if f.Schema == "" || s.Description == "" {
		own = cmp.Or(own, doctext.Description(f.Doc))
	}
	s.Description = w.describe(own, t, s)
	f.Description = s.Description

	rules := w.validation(f, s, at)
	s = w.applyKeywords(slices.Concat(rules.keywords, tag.Keywords, f.Keywords), s, parent, at)
	s.Deprecated = s.Deprecated || doctext.IsDeprecated(f.Doc)
	w.applyExtras(tags.Extras(f.Tag.Get("jsonschema_extras")), s, at)

	// The fields of a nil embedded pointer are absent, in either direction.
	f.Required = !f.omitZero && f.viaPointer() == nil
	if w.Direction == Input {
		f.Required = f.Required && !f.omitEmpty && !f.Optional && !rules.optional && s.Default == nil || rules.required
	} else {
		f.Required = f.Required && (!f.omitEmpty || neverEmpty(t))
	}
	for _, k := range tag.Keywords {
		switch k.Key {
		case "required":
			f.Required = tag.Has("required")
		case "oneof_required", "anyof_required":
			f.Required = false // the group decides
		}
	}
	if w.Direction == Input && !f.Required && w.tellsNull(t, s) {
		setExtra(s, jsontree.KeepsNull, jsontree.Bool(true))
	}
	return s
}

// tellsNull reports whether a type's own unmarshaler gets an explicit null that its schema allows. That
// goes without saying where the schema allows any value and has no default, as for json.RawMessage.
func (w *walker) tellsNull(t types.Type, s *jsonschema.Schema) bool {
	method := w.method(t, place{})
	if method == nil || isTextMethod(method) {
		return false
	}
	if allowsAnything(s) {
		return s.Default != nil
	}
	if _, isKnown := lookupKnown(receiver(method)); isKnown { // for each of these, null is the zero value
		return false
	}
	return !validate.Refuser(w.encodeRoot(s))(jsontree.Null())
}

// describe joins a field's own text with what its type has to say.
func (w *walker) describe(own string, t types.Type, s *jsonschema.Schema) string {
	t = typeref.Deref(t)
	info := w.Index.Of(t)
	if info.Schema != "" || info.Methods != nil && info.Methods.Schema != "" {
		return cmp.Or(own, s.Description, doctext.Description(info.Doc))
	}
	if _, known := lookupKnown(t); own == "" && !known && typeref.Name(t) != "time.Duration" {
		own = doctext.Description(info.Doc)
	}
	// What the walker put there, such as a unit or the meanings of an enum's values, always stays.
	return strings.TrimSpace(own + "\n\n" + s.Description)
}

func neverEmpty(t types.Type) bool {
	array, ok := t.Underlying().(*types.Array)
	return isStruct(t) || ok && array.Len() > 0
}

// quotedForm returns the schema of a field to which the ,string option applies, or nil.
func (w *walker) quotedForm(f *Field, at place) *jsonschema.Schema {
	t, ok := quotedType(f)
	if !ok {
		if named, ok := f.Var.Type().Underlying().(*types.Pointer); ok && f.quoted && isQuotable(named.Elem()) {
			w.report(at, problem.QuotedNamedPointer{})
		}
		return nil
	}
	content := at
	content.addressable = at.addressable || isPointer(f.Var.Type())
	s := &jsonschema.Schema{Type: "string"}
	switch m := w.method(t, content); {
	case m != nil && w.Direction == Output:
		return nil // the option is ignored
	case m != nil:
		w.report(at, problem.QuotedUnmarshaler{Method: m.Name()})
	default:
		values := w.quoted(t)
		s.Pattern, s.Enum = values.Pattern, values.Enum
	}
	if isPointer(f.Var.Type()) {
		return w.Dialect.null(w, f.Var.Type(), s, at)
	}
	return s
}

// quoted returns the constraint on a string that holds the JSON of a scalar.
func (w *walker) quoted(t types.Type) *jsonschema.Schema {
	s, values := anything(), anything()
	if !w.enum(t, values) {
		s.Pattern = quotedPattern(t, w.Direction)
	}
	for _, value := range values.Enum {
		s.Enum = append(s.Enum, jsontree.String(value.(*jsontree.Value).String()))
	}
	return s
}

// quotedType returns the scalar type that a field's ,string option applies to.
func quotedType(f *Field) (types.Type, bool) {
	t := f.Var.Type()
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	return t, f.quoted && isQuotable(t)
}

func isQuotable(t types.Type) bool {
	return basicInfo(t)&(types.IsBoolean|types.IsInteger|types.IsFloat|types.IsString) != 0
}
