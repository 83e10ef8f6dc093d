package schema

import (
	"go/types"

	"github.com/invopop/jsonschema"

	"github.com/toolvet/toolvet/internal/schema/pattern"
	"github.com/toolvet/toolvet/internal/schema/problem"
	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// A Dialect is one set of rules for turning types into schemas: those of
// encoding/json, or those of a framework's reflector. The walker goes through
// the kinds of Go type, and asks the dialect wherever the rules differ.
//
// To add one, embed [reflector] and override what the library does otherwise.
type Dialect interface {
	// Traits returns the plain facts about the dialect.
	Traits() Traits

	// root returns the type to walk for a schema of t.
	root(t types.Type, direction Direction) types.Type
	// visit gives the schema of any type, or nil to leave it out. It deals with cycles.
	visit(w *walker, t types.Type, at place) *jsonschema.Schema
	// special gives the schema of a type that is not treated by its kind, and nil for any other.
	special(w *walker, t types.Type, at place) *jsonschema.Schema
	// scalar adds to the schema of a boolean, number or string.
	scalar(w *walker, t types.Type, s *jsonschema.Schema, at place)
	// null gives the schema of a pointer, slice or map from that of its content.
	null(w *walker, t types.Type, s *jsonschema.Schema, at place) *jsonschema.Schema
	// mapping gives the schema of a map.
	mapping(w *walker, t *types.Map, at place) *jsonschema.Schema
	// fields selects the fields of a struct.
	fields(w *walker, t types.Type, at place) []*Field
	// checkFields reports where that selection is not the one that encoding/json makes.
	checkFields(w *walker, t types.Type, fields []*Field, at place)
	// property gives the schema of a field, applies its tags, and decides if it is required.
	property(w *walker, f *Field, parent *jsonschema.Schema, at place) *jsonschema.Schema
	// omitsProperties reports whether a struct's schema goes without the keyword.
	omitsProperties(t *types.Struct, s *jsonschema.Schema) bool
	// cycle gives the schema of a type met inside itself.
	cycle(w *walker, t types.Type, at place) *jsonschema.Schema
	// unsupported gives the schema of a channel, a function and the like.
	unsupported(w *walker, t types.Type, at place) *jsonschema.Schema
	// unreadable is told of something that toolvet cannot read, though the library can.
	unreadable(w *walker, at place, code problem.Code)
	// checkPattern says why a pattern in a tag cannot be used.
	checkPattern(text string) error
	// allowsRef reports whether a tag may refer to the given schema.
	allowsRef(ref string) bool
	// done has the last word on the schema of the root type.
	done(w *walker, s *jsonschema.Schema)
}

// Traits are the facts about a dialect that need no code.
type Traits struct {
	// Library names the framework in messages.
	Library string
	// Failure says what comes of a type that the reflector rejects, as in "panics at start-up".
	Failure string
	// Validates says, by [Direction], whether the framework checks values against the schema.
	Validates [2]bool
	// Reads says which tags the library reads.
	Reads TagRules

	open            bool // structs allow other properties
	looseArrays     bool // the length of an array is not stated
	emptyIsTrue     bool // the schema that allows anything is written true
	unnamedCycles   bool // a type with no name can be the start of a cycle
	repeatsRequired bool // a name that two fields share is required twice
	strictNumbers   bool // its decoder does not read a json.Number from a string
	urlIsString     bool // it takes url.URL for a string
}

// TagRules say what a library makes of a field's tags and comment.
type TagRules struct {
	// Comments says that a field's comment is its description. Only toolvet itself can see comments.
	Comments bool
	// Keywords says that the jsonschema tag holds key=value pairs, and that jsonschema_extras is read.
	Keywords bool
	// Literally says that those pairs are split at every comma, and that no space or free text is forgiven.
	Literally bool
	// Text says that the whole jsonschema tag is the description.
	Text bool
	// EnumKeyword says that enum= in the jsonschema tag is read.
	EnumKeyword bool
	// OwnTags says that the tags description and enum are read, and the jsonschema tag is not.
	OwnTags bool
}

// OnlyText reports whether the library reads nothing but a description in the jsonschema tag.
func (r TagRules) OnlyText() bool { return r.Text && !r.EnumKeyword }

// A reflector has what the dialects of frameworks share. Unlike toolvet's own
// dialect, they may disagree with encoding/json, and each such place is a problem.
type reflector struct{}

func (reflector) root(t types.Type, _ Direction) types.Type { return t }

func (reflector) visit(w *walker, t types.Type, at place) *jsonschema.Schema {
	s := w.Dialect.special(w, t, at)
	if s == nil {
		content := at
		content.muted = at.muted || w.method(t, at) != nil
		s = w.watchingForCycles(t, content)
	}
	if s != nil && !at.muted {
		w.compareType(t, s, at)
	}
	return s
}

func (reflector) scalar(w *walker, t types.Type, _ *jsonschema.Schema, at place) {
	w.checkDuration(t, at)
}

func (reflector) null(_ *walker, _ types.Type, s *jsonschema.Schema, _ place) *jsonschema.Schema {
	return s
}

func (reflector) checkFields(w *walker, t types.Type, fields []*Field, at place) {
	if !at.muted {
		w.compareFields(t, fields, at)
	}
}

func (reflector) omitsProperties(*types.Struct, *jsonschema.Schema) bool { return false }

func (reflector) cycle(w *walker, t types.Type, at place) *jsonschema.Schema {
	return w.reject(at, problem.Cycle{Type: t})
}

func (reflector) unsupported(w *walker, t types.Type, at place) *jsonschema.Schema {
	return w.reject(at, problem.RejectedType{Type: t})
}

// unreadable reports nothing, since the framework has no trouble there. The schema is listed as unresolved.
func (reflector) unreadable(*walker, place, problem.Code) {}

func (reflector) checkPattern(text string) error { return pattern.Check(text) }

func (reflector) allowsRef(string) bool { return true }

func (reflector) done(*walker, *jsonschema.Schema) {}

// An Override is the schema that a program gives a reflector for one type.
type Override struct {
	Type   types.Type
	Schema *jsontree.Value
}

// overridden returns a copy of the schema that is given for a type, or nil.
func overridden(overrides *[]Override, t types.Type) *jsonschema.Schema {
	if overrides == nil {
		return nil
	}
	for _, o := range *overrides {
		if types.Identical(o.Type, t) {
			return fromTree(o.Schema.Clone())
		}
	}
	return nil
}
