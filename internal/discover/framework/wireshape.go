package framework

import (
	"go/ast"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/discover/track"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/eval/lower"
	"github.com/toolvet/toolvet/internal/gosrc/source"
	"github.com/toolvet/toolvet/internal/gosrc/typeref"
)

// This file finds the types and the map literals by which a program with no SDK writes tools in a provider's JSON. It
// goes by their keys alone, and evaluates nothing:
//
//	type function struct {   // a tool, because a struct holds it under the key "function"
//		Name       string `json:"name"`
//		Parameters any    `json:"parameters"`
//	}
//
//	type tool struct {
//		Function function `json:"function"`
//	}
//
// Package track then reads the tools, in its wire.go.

// WireForms returns the struct types whose JSON is a provider's tool, and the functions and variables that have such a
// map literal, in the package under analysis.
func WireForms(pass *analysis.Pass) (forms []track.Wire) {
	add := func(w track.Wire) {
		if w.ID != "" && !slices.Contains(forms, w) {
			forms = append(forms, w)
		}
	}
	for _, file := range source.Files(pass) {
		var holder *ast.Ident // the function or package variable that is being searched
		for n := range ast.Preorder(file) {
			switch n := n.(type) {
			case *ast.FuncDecl:
				holder = n.Name
			case *ast.ValueSpec:
				if v := pass.TypesInfo.Defs[n.Names[0]]; v != nil && v.Parent() == pass.Pkg.Scope() {
					holder = n.Names[0]
				}
			case *ast.TypeSpec:
				add(wireType(pass, pass.TypesInfo.TypeOf(n.Name)))
			case *ast.StructType:
				for _, w := range wireMembers(pass, pass.TypesInfo.TypeOf(n)) {
					add(w)
				}
			case *ast.CompositeLit:
				if holder != nil && isWireMap(n) && pass.TypesInfo.Defs[holder] != nil {
					add(track.Wire{ID: lower.ID(pass.TypesInfo.Defs[holder])})
				}
			}
		}
	}
	return forms
}

// wireType returns the Wire for a named struct type whose own keys show that it is a tool, or that wraps one in an
// anonymous struct under the key "function". For any other type, it returns a Wire with no ID.
func wireType(pass *analysis.Pass, t types.Type) track.Wire {
	keys, members := taggedFields(t)
	if provider := track.ProviderOf(keys); provider != "" {
		return track.Wire{ID: localTypeID(pass, t), Provider: provider}
	}
	// If the type under "function" has a name, wireMembers finds it, and it is tracked by itself.
	if inner, _ := taggedFields(members["function"]); track.HasWireKeys(track.OpenAIWire, inner) && elementName(members["function"]) == nil {
		return track.Wire{ID: localTypeID(pass, t), Provider: track.OpenAIWire, Wraps: true}
	}
	return track.Wire{}
}

// wireMembers returns a Wire for each named type that is a tool because of the key under which the struct t holds it:
// "function" for OpenAI, or a list of function declarations for Gemini.
func wireMembers(pass *analysis.Pass, t types.Type) (forms []track.Wire) {
	_, members := taggedFields(t)
	for provider, holders := range map[string][]string{track.OpenAIWire: {"function"}, track.GeminiWire: track.GeminiLists} {
		for _, key := range holders {
			if named := elementName(members[key]); named != nil {
				if keys, _ := taggedFields(named.Type()); track.HasWireKeys(provider, keys) {
					forms = append(forms, track.Wire{ID: localTypeID(pass, named.Type()), Provider: provider})
				}
			}
		}
	}
	slices.SortFunc(forms, func(a, b track.Wire) int { return strings.Compare(a.Provider+a.ID, b.Provider+b.ID) })
	return forms
}

// taggedFields returns the keys that a struct's json tags give, and the type of each. The struct may be behind a pointer.
func taggedFields(t types.Type) (keys []string, members map[string]types.Type) {
	if t == nil {
		return nil, nil
	}
	s, ok := typeref.Deref(t).Underlying().(*types.Struct)
	for i := 0; ok && i < s.NumFields(); i++ {
		if key, _, _ := strings.Cut(reflect.StructTag(s.Tag(i)).Get("json"), ","); key != "" && key != "-" {
			if members == nil {
				members = make(map[string]types.Type)
			}
			keys, members[key] = append(keys, key), s.Field(i).Type()
		}
	}
	return keys, members
}

// localTypeID returns the qualified name of a named type, or "" if it has none or is a framework's.
func localTypeID(pass *analysis.Pass, t types.Type) string {
	named := elementName(t)
	if named == nil || named.Pkg() == nil || Owner(named.Pkg().Path()) != "" {
		return ""
	}
	return named.Pkg().Path() + "." + ir.TypeName(pass.Fset, named)
}

// isWireMap reports whether a literal is a map whose keys are those of a tool, or of what holds one.
func isWireMap(literal *ast.CompositeLit) bool {
	var keys []string
	isFunction := false
	for _, element := range literal.Elts {
		pair, ok := element.(*ast.KeyValueExpr)
		if !ok {
			return false
		}
		key, ok := pair.Key.(*ast.BasicLit)
		if !ok {
			return false
		}
		keys = append(keys, strings.Trim(key.Value, "\"`"))
		if value, ok := pair.Value.(*ast.BasicLit); ok && value.Value == `"function"` {
			isFunction = true
		}
	}
	isList := func(key string) bool { return slices.Contains(track.GeminiLists, key) }
	wrapsFunction := isFunction && slices.Contains(keys, "function") && !slices.Contains(keys, "id") // a call of a tool has an ID
	isFlatFunction := isFunction && track.ProviderOf(keys) != ""
	return wrapsFunction || slices.ContainsFunc(keys, isList) || track.ProviderOf(keys) == track.AnthropicWire || isFlatFunction
}
