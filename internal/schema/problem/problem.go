// Package problem lists all that can be wrong with a schema, as typed codes with their data.
//
// The walker and the lint gather problems as they go. They word none of them:
// the check that owns a [Cause] turns each of its codes into a finding.
package problem

import (
	"go/types"

	"github.com/toolvet/toolvet/internal/gosrc/tags"
	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// A Code is one of the struct types of this package.
type Code interface{ Cause() Cause }

// A Cause groups the codes by their consequence.
type Cause uint8

// The causes.
const (
	// Unserializable means that JSON cannot carry the type, so any schema would be wrong. The jsontype check owns it.
	Unserializable Cause = iota
	// Doubtful means that the schema holds, but says less than its author expects. The jsontype check owns it.
	Doubtful
	// BadKeyword means that a tag, a directive or a handwritten keyword is at fault. The schematag check owns it.
	BadKeyword
	// Rejected means that the framework cannot derive a schema. The sdkschema check owns it.
	Rejected
	// Disagrees means that the framework's schema is not what encoding/json does. The sdkschema check owns it.
	Disagrees
)

// Each code embeds one of these.
type (
	unserializable struct{}
	doubtful       struct{}
	badKeyword     struct{}
	rejected       struct{}
	disagrees      struct{}
)

func (unserializable) Cause() Cause { return Unserializable }
func (doubtful) Cause() Cause       { return Doubtful }
func (badKeyword) Cause() Cause     { return BadKeyword }
func (rejected) Cause() Cause       { return Rejected }
func (disagrees) Cause() Cause      { return Disagrees }

// The types that JSON cannot carry.
type (
	// NotJSON is a channel, a function, a complex number or an unsafe pointer.
	NotJSON struct {
		unserializable
		Type types.Type
	}
	// InterfaceInput is an interface with methods, in an input.
	InterfaceInput struct {
		unserializable
		Type types.Type
	}
	// PromotedUnmarshaler is an unmarshaler that would run on nil, or not at all.
	PromotedUnmarshaler struct {
		unserializable
		Type   types.Type
		Method string
	}
	// MapKey is a map whose keys only some Go releases can write.
	MapKey struct {
		unserializable
		Key types.Type
	}
	// UnportableName is a JSON name that Go releases read differently.
	UnportableName struct{ unserializable }
	// NewerOption is an option of the json tag that only later Go releases act on.
	NewerOption struct {
		unserializable
		Option string
		// Settled says that the module needs such a release, which refuses the option.
		Settled bool
	}
	// QuotedNamedPointer is the ,string option on a named pointer type.
	QuotedNamedPointer struct{ unserializable }
	// QuotedUnmarshaler is the ,string option on a type with an unmarshaler.
	QuotedUnmarshaler struct {
		unserializable
		Method string
	}
	// VariantOutOfSight is a variant of a union that the tool's package cannot name.
	VariantOutOfSight struct {
		unserializable
		Union         types.Type
		Package, Name string
	}
	// VariantWithOwnForm is a variant of a union that has a marshaler, so that there may be no object to hold the key.
	VariantWithOwnForm struct {
		unserializable
		Union, Variant types.Type
	}
	// TooDeep is a type that is nested past the limit.
	TooDeep struct{ unserializable }
	// TooLarge is a type with more parts than the limit.
	TooLarge struct{ unserializable }
)

// The types whose schema says less than their author expects.
type (
	// ErrorValue is a field of type error.
	ErrorValue struct{ doubtful }
	// Reader is an interface such as io.Reader, in an output.
	Reader struct {
		doubtful
		Type types.Type
	}
	// NewerMethod is an AppendText method with no MarshalText beside it, in a module that older releases of Go can build.
	NewerMethod struct {
		doubtful
		Type types.Type
	}
	// UnknownEnum is an enum whose text method could not be followed to its values.
	UnknownEnum struct {
		doubtful
		Type   types.Type
		Method string
	}
	// Duration is a time.Duration in an input.
	Duration struct{ doubtful }
	// UnexportedEmbeddedPointer is an embedded pointer that encoding/json cannot allocate.
	UnexportedEmbeddedPointer struct{ doubtful }
	// UnreadableMethod is a marshaler or hook whose body could not be read.
	UnreadableMethod struct {
		doubtful
		Type     types.Type
		Method   string
		Editable bool // the type is the user's own
	}
	// NoFields is a struct that has fields, none of which JSON sees.
	NoFields struct {
		doubtful
		Type             types.Type
		PointerMarshaler bool // a pointer to it would have a marshaler
	}
)

// The faults of keywords.
type (
	// Keyword is a keyword of a tag or a param directive that cannot be applied.
	Keyword struct {
		badKeyword
		Keyword tags.Keyword
		Why     Objection
		// JSONType is that of the schema that the keyword would apply to.
		JSONType string
		// Err is the cause, for [BadPattern].
		Err error
		// Word is the part of the value that is at fault, for [NotATypeName].
		Word string
	}
	// DroppedKeyword is a sound keyword that the reflector leaves out.
	DroppedKeyword struct {
		badKeyword
		Keyword tags.Keyword
	}
	// UnenforcedRules are the parts of a validate tag that the schema does not state.
	UnenforcedRules struct {
		badKeyword
		Rules []string
	}
	// ExtraWithoutValue is a bare word in a jsonschema_extras tag.
	ExtraWithoutValue struct {
		badKeyword
		Key string
	}
	// InvalidExtra is a pair in a jsonschema_extras tag that makes the schema invalid.
	InvalidExtra struct {
		badKeyword
		Keyword tags.Keyword
	}
	// EmptyRange is a pair of bounds that no value can meet.
	EmptyRange struct {
		badKeyword
		Low, High jsontree.Member
	}
	// RefusedValue is a default, an example or an enum value that its own schema refuses.
	RefusedValue struct {
		badKeyword
		Keyword string // default, example or enum
		Value   *jsontree.Value
	}
	// InvalidSchema is a handwritten schema that the meta-schema refuses.
	InvalidSchema struct {
		badKeyword
		Err error
	}
	// InvalidPattern is a handwritten pattern that does not compile.
	InvalidPattern struct {
		badKeyword
		Err error
	}
	// MisplacedKeyword is a handwritten keyword that constrains another JSON type than those that its schema has.
	MisplacedKeyword struct {
		badKeyword
		Keyword string
		Types   []string
	}
	// MistypedEnum is a handwritten enum value that has none of its schema's types.
	MistypedEnum struct {
		badKeyword
		Value *jsontree.Value
		Types []string
	}
	// UndeclaredRequired is a handwritten required name that is not among the properties.
	UndeclaredRequired struct {
		badKeyword
		Name string
	}
)

// An Objection says why a [Keyword] cannot be applied.
type Objection uint8

// The objections.
const (
	UnknownKeyword Objection = iota + 1
	BareEnumValue            // an unknown word that follows enum=
	WrongType                // the keyword constrains another JSON type
	BadAnchor
	BadPattern
	NotACount
	NotANumber
	NotPositive
	NotAFlag
	NotATypeName
	NotATime
	DanglingRef
	ValueOfWrongType
	ValueOverflows
)

// The types that a framework's reflector refuses.
type (
	// Cycle is a type that holds itself.
	Cycle struct {
		rejected
		Type types.Type
	}
	// RejectedType is a type that the reflector does not support.
	RejectedType struct {
		rejected
		Type types.Type
	}
	// RejectedMapKey is a map whose keys the reflector does not support.
	RejectedMapKey struct {
		rejected
		Key types.Type
	}
	// RejectedEmbedding is an embedded type that the reflector takes for a string.
	RejectedEmbedding struct {
		rejected
		Type types.Type
	}
	// EmptyTag is a jsonschema tag with nothing in it.
	EmptyTag struct{ rejected }
	// KeywordInTag is a jsonschema tag that starts with WORD=.
	KeywordInTag struct {
		rejected
		Prefix string
	}
	// InapplicableTag is a jsonschema tag on which the reflector panics.
	InapplicableTag struct{ rejected }
	// EqualsBesideEnum is an = in one field's description while another's tag starts with enum=.
	EqualsBesideEnum struct{ rejected }
)

// The ways in which a framework's schema is not what encoding/json does.
type (
	// TypeMismatch is a type that the two take for different JSON types.
	TypeMismatch struct {
		disagrees
		Type     types.Type
		Actual   []string
		Declared string
	}
	// MarshalerMismatch is a MarshalJSON method that writes another JSON type than the schema has.
	MarshalerMismatch struct {
		disagrees
		Type             types.Type
		Actual, Declared string
	}
	// PreemptedUnmarshaler is an UnmarshalJSON method whose other forms never pass validation.
	PreemptedUnmarshaler struct {
		disagrees
		Type     types.Type
		Declared string
	}
	// IgnoredQuoting is the ,string option under a reflector that ignores it.
	IgnoredQuoting struct{ disagrees }
	// NilAsNull is a result that is written as null where the schema forbids that.
	NilAsNull struct{ disagrees }
	// RequiredBehindPointer is an embedded pointer whose fields the schema requires.
	RequiredBehindPointer struct{ disagrees }
	// NestingMismatch is an embedded struct that only one of the two flattens.
	NestingMismatch struct{ disagrees }
	// UnreadKey is a property whose name encoding/json does not read.
	UnreadKey struct {
		disagrees
		Name string
	}
)
