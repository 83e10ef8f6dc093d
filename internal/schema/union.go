package schema

import (
	"cmp"
	"go/types"
	"slices"

	"github.com/invopop/jsonschema"

	"github.com/toolvet/toolvet/internal/gosrc/doctext"
	"github.com/toolvet/toolvet/internal/gosrc/typeinfo"
	"github.com/toolvet/toolvet/internal/gosrc/typeref"
	"github.com/toolvet/toolvet/internal/schema/problem"
	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// A Union is an interface with a union directive, as generated code names it.
type Union struct {
	Type     types.Type
	Key      string
	Variants []Variant
}

// A Variant is a type that a union holds, with the value that the key has for it.
type Variant struct {
	Tag  string
	Type types.Type
}

// union returns an anyOf of the variants, each with its tag as its first property.
func (w *walker) union(t types.Type, declared *typeinfo.Union, at place) *jsonschema.Schema {
	s, met := anything(), Union{Type: t, Key: declared.Key}
	for _, v := range declared.Variants {
		variant := w.resolve(v.Type)
		if variant == nil || !w.canName(variant) || !w.canName(t) {
			ref := v.Type
			for ref.Name == "" {
				ref = ref.Args[0]
			}
			w.report(at, problem.VariantOutOfSight{Union: t, Package: ref.Package, Name: ref.Name})
			return anything()
		}
		base, inside := typeref.Deref(variant), at.inside(isPointer(variant))
		if w.method(base, place{addressable: true}) != nil || w.Index.Of(base).Schema != "" {
			w.report(at, problem.VariantWithOwnForm{Union: t, Variant: base})
			return anything()
		}
		branch := w.byKind(base, inside)
		branch.Description = doctext.Description(w.Index.Of(base).Doc)
		setTag(branch, declared.Key, v.Tag)
		s.AnyOf, met.Variants = append(s.AnyOf, branch), append(met.Variants, Variant{v.Tag, variant})
	}
	if !slices.ContainsFunc(w.Unions, func(u Union) bool { return types.Identical(u.Type, t) }) {
		w.Unions = append(w.Unions, met)
	}
	return s
}

// canName reports whether the tool's package can write a type's name. Under go vet, it would not even see another.
func (w *walker) canName(t types.Type) bool {
	obj := types.Unalias(typeref.Deref(t)).(*types.Named).Obj()
	return obj.Pkg() == w.Package || obj.Exported() && slices.Contains(w.Package.Imports(), obj.Pkg())
}

// setTag gives an object a required constant. A field of that name, if the struct has one, then holds it.
func setTag(object *jsonschema.Schema, key, tag string) {
	own, _ := object.Properties.Get(key)
	constant := &jsonschema.Schema{Type: "string", Description: cmp.Or(own, anything()).Description}
	setExtra(constant, "const", jsontree.String(tag))
	object.Properties.Set(key, constant)
	_ = object.Properties.MoveToFront(key) // it has just been set
	object.Required = append([]string{key}, slices.DeleteFunc(object.Required, func(name string) bool { return name == key })...)
}
