package schema

import (
	"go/types"
	"regexp"
	"slices"
)

// This file finds the Go type behind a part of a schema.

var (
	// pathStep matches a property, the elements of an array or a map, or a union's variant, as in "items[].payment|card.number".
	pathStep = regexp.MustCompile(`\[\]|\|?[^.|\[]+`)
	// qualifier matches the path of a package before a name.
	qualifier = regexp.MustCompile(`[^\[\], *]*\.`)
)

// TypeNameAt returns the name of the type at a path, without its package, or "" if it has none or is not known. The result may be nil.
func (r *Result) TypeNameAt(path string) string {
	if r == nil {
		return ""
	}
	if path == "" {
		return qualifier.ReplaceAllString(r.Root, "")
	}
	var t types.Type // nil at the root
	for _, step := range pathStep.FindAllString(path, -1) {
		t = r.stepInto(t, step)
		if t == nil {
			return ""
		}
		if pointer, ok := t.Underlying().(*types.Pointer); ok {
			t = pointer.Elem()
		}
	}
	if named, ok := types.Unalias(t).(*types.Named); ok {
		return types.TypeString(named, func(*types.Package) string { return "" })
	}
	return ""
}

func (r *Result) stepInto(t types.Type, step string) types.Type {
	if t != nil {
		if container, ok := t.Underlying().(interface{ Elem() types.Type }); ok && (step == "[]" || step == "*") {
			return container.Elem()
		}
	}
	for _, u := range r.Unions {
		i := slices.IndexFunc(u.Variants, func(v Variant) bool { return "|"+v.Tag == step })
		if i >= 0 && (t == nil || types.Identical(t, u.Type)) {
			return u.Variants[i].Type
		}
	}
	for _, f := range r.Fields {
		if f.Name != step {
			continue
		}
		if t == nil && f.Parent == nil {
			return f.Var.Type()
		} else if t != nil {
			if own, _, _ := types.LookupFieldOrMethod(t, true, f.Var.Pkg(), f.Var.Name()); own == f.Var {
				return f.Var.Type()
			}
		}
	}
	return nil
}
