package schema

import (
	"go/types"

	"github.com/invopop/jsonschema"
)

// A TagStyle is a way of reading struct tags.
type TagStyle uint8

// The tag styles.
const (
	// AnyTags reads every library's tags, and comments.
	AnyTags TagStyle = iota
	// GoogleTags takes the whole jsonschema tag for the description.
	GoogleTags
	// MCPGoTags adds enum= and jsonschema_description to GoogleTags.
	MCPGoTags
	// InvopopTags reads keywords from the jsonschema tag.
	InvopopTags
	// FantasyTags reads the description and enum tags.
	FantasyTags
)

// A Dialect is one reflector's rules. The walker goes through the kinds of Go
// type, and asks the dialect wherever reflectors differ.
type Dialect struct {
	// Library names the framework in messages.
	Library string
	Tags    TagStyle
	// Failure says what comes of a type that the reflector rejects, as in "panics at start-up".
	Failure string
	// Validates says, by [Direction], whether the framework checks values against the schema.
	Validates [2]bool

	// special gives the schema of a type that is not treated by its kind.
	special func(w *walker, t types.Type, at place) *jsonschema.Schema
	// scalar adds to the schema of a boolean, number or string.
	scalar func(w *walker, t types.Type, s *jsonschema.Schema, at place)
	// null gives the schema of a pointer, slice or map from that of its content.
	null func(w *walker, t types.Type, s *jsonschema.Schema, at place) *jsonschema.Schema
	// mapping gives the schema of a map.
	mapping func(w *walker, t *types.Map, at place) *jsonschema.Schema
	// fields selects the fields of a struct.
	fields func(w *walker, t types.Type, at place) []*Field
	// property gives the schema of a field, applies its tags, and decides if it is required.
	property func(w *walker, f *Field, parent *jsonschema.Schema, at place) *jsonschema.Schema
	// cycle gives the schema of a type met inside itself.
	cycle func(w *walker, t types.Type, at place) *jsonschema.Schema
	// unsupported gives the schema of a channel, a function and the like.
	unsupported func(w *walker, t types.Type, at place) *jsonschema.Schema
	// omitsProperties reports whether a struct's schema goes without the keyword, when it would be empty.
	omitsProperties func(t *types.Struct, s *jsonschema.Schema) bool
	// done has the last word on the schema of the root type.
	done func(w *walker, s *jsonschema.Schema)

	open          bool // structs allow other properties
	looseArrays   bool // the length of an array is not stated
	emptyIsTrue   bool // the schema that allows anything is written true
	unnamedCycles bool // a type with no name can be the start of a cycle
}
