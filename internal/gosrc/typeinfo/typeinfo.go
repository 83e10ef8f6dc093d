// Package typeinfo holds what a schema needs to know about a type that go/types
// does not: comments, directives, constants, and what its hook methods return.
package typeinfo

import (
	"go/ast"
	"go/types"

	"github.com/toolvet/toolvet/internal/gosrc/source"
	"github.com/toolvet/toolvet/internal/gosrc/typeref"
)

// Notes are the comment and directives of a type or a field.
type Notes struct {
	Doc     string   // as from [ast.CommentGroup.Text]
	Schema  string   // the JSON of //toolvet:schema
	Ignores []string // the checks named by //toolvet:ignore
	// Place is where a field of the user's own is declared.
	Place source.Place `json:",omitzero"`
	// IsScaled says that a field is a time.Duration which its package multiplies by a unit.
	IsScaled bool `json:",omitzero"`
}

// EnumMode is what //toolvet:enum says of a type.
type EnumMode uint8

// The modes of a type.
const (
	EnumUnstated EnumMode = iota
	EnumOn
	EnumOff
)

// A Type describes a declared type. It is small and free of maps, to serve in a fact.
type Type struct {
	Notes

	Module   string // the path of the declaring module
	Editable bool   // it is the user's own, and not generated
	Enum     EnumMode
	Consts   []Const
	// Texts has the constants as the type's text methods spell them. It is nil if there are no such methods, or they cannot be followed.
	Texts   []Const
	Fields  []Notes // in the order of [Fields]; nil if none has any
	Methods *Methods
	Union   *Union
}

// A Union is what //toolvet:union says of an interface.
type Union struct {
	// Key names the property that tells the variants apart.
	Key      string
	Variants []Variant
}

// A Variant is one of the struct types of a [Union], or a pointer to one, with the value that the key has for it.
type Variant struct {
	Tag  string
	Type *typeref.Ref
}

// A Const is a constant of an enum type.
type Const struct {
	JSON, Doc  string
	Deprecated bool
}

// Hooks names those of invopop's hook methods whose bodies are read, in any package.
var Hooks = []string{"JSONSchema", "JSONSchemaAlias", "JSONSchemaProperty", "GetFieldDocString"}

// Methods holds what could be read from the bodies of a type's methods. An
// absent answer means that the method is absent or not plain enough.
type Methods struct {
	Schema     string       // the JSON that JSONSchema returns
	Alias      *typeref.Ref // the type that JSONSchemaAlias returns
	Properties *Table       // what JSONSchemaProperty returns, by JSON name
	FieldDocs  *Table       // what GetFieldDocString returns, by Go name
	Reads      []string     // JSON types that UnmarshalJSON is seen to take
	Writes     []string     // JSON types that MarshalJSON is seen to give
}

// A Table is a method that picks its result by comparing its one parameter with constants.
type Table struct {
	Rows      []Row
	Otherwise Row
}

// A Row is one result of a [Table]: a string, or a value of some type.
type Row struct {
	Key, Text string
	Type      *typeref.Ref // nil for nil
}

// Row returns the result for a key.
func (t *Table) Row(key string) Row {
	for _, row := range t.Rows {
		if row.Key == key {
			return row
		}
	}
	return t.Otherwise
}

// A Field describes a field of a struct.
type Field struct {
	Notes

	Editable bool
	Syntax   *ast.Field // nil unless the field is in the package under analysis
}

// Fields returns the fields that the declaration of a type spells out, those of
// nested anonymous structs included, in a fixed order.
func Fields(obj *types.TypeName) []*types.Var {
	var fields []*types.Var
	var visit func(types.Type)
	visit = func(t types.Type) {
		switch t := t.(type) {
		case *types.Struct:
			for field := range t.Fields() {
				if field.Exported() || field.Embedded() {
					fields = append(fields, field.Origin())
					visit(field.Type())
				}
			}
		case interface{ Elem() types.Type }:
			visit(t.Elem())
		case *types.Named:
			for arg := range t.TypeArgs().Types() {
				visit(arg)
			}
		}
	}
	if alias, ok := obj.Type().(*types.Alias); ok {
		visit(alias.Rhs())
	} else {
		visit(obj.Type().Underlying())
	}
	return fields
}

// An Index looks up the types and fields that one package can see. It is not
// safe for concurrent use.
type Index struct {
	// Describe returns the description of a type from any package, or nil.
	Describe func(*types.TypeName) *Type
	// OwnField returns the description of a field of the package itself.
	OwnField func(*types.Var) (Field, bool)

	types   map[*types.TypeName]*Type
	aliases map[*types.Alias]*Type
	fields  map[*types.Var]Field
}

// Type returns the description of a type, which may be empty but is never nil.
func (x *Index) Type(obj *types.TypeName) *Type {
	if t, ok := x.types[obj]; ok {
		return t
	}
	if x.types == nil {
		x.types, x.aliases, x.fields = make(map[*types.TypeName]*Type), make(map[*types.Alias]*Type), make(map[*types.Var]Field)
	}
	t := x.Describe(obj)
	if t == nil {
		t = new(Type)
	}
	x.types[obj] = t
	for i, field := range Fields(obj) {
		info := Field{Editable: t.Editable && field.Pkg() == obj.Pkg()}
		if i < len(t.Fields) {
			info.Notes = t.Fields[i]
		}
		if _, known := x.fields[field]; !known || field.Pkg() == obj.Pkg() {
			x.fields[field] = info
		}
	}
	return t
}

// Of returns the description of the named type t, or an empty one. It looks
// through aliases, and makes the fields of each known to [Index.Field].
func (x *Index) Of(t types.Type) *Type {
	switch t := t.(type) {
	case *types.Alias:
		if known, ok := x.aliases[t]; ok {
			return known
		}
		own, target := x.Type(t.Obj()), x.Of(t.Rhs())
		if _, named := types.Unalias(t).(*types.Named); named && own.Schema == "" {
			own = target
		}
		x.aliases[t] = own
		return own
	case *types.Named:
		return x.Type(t.Obj())
	}
	return &nothing
}

var nothing Type

// Field returns the description of a field. That of another package's field is
// known once its type has been looked up.
func (x *Index) Field(field *types.Var) Field {
	if own, ok := x.OwnField(field.Origin()); ok {
		return own
	}
	return x.fields[field.Origin()]
}
