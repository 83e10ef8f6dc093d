package handling

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/eval/library"
	"github.com/toolvet/toolvet/internal/jsontree"
)

// This file compares a Go type with a schema that was not derived from it.

// hasOwnForm reports whether a type has a method that chooses its JSON.
func hasOwnForm(t *ir.Type) bool {
	return t.Kind != ir.Interface && slices.ContainsFunc(t.Methods(), func(m ir.Method) bool {
		return strings.Contains(m.Name, "arshalJSON") || strings.HasSuffix(m.Name, "arshalText") || m.Name == "AppendText"
	})
}

// jsonKind returns the JSON type that a Go type is written as, or "" if that is not known.
func jsonKind(t *ir.Type) string {
	t = t.Deref()
	if hasOwnForm(t) || t.IsBytes() || t.QualifiedName() == "encoding/json.Number" {
		return ""
	}
	return map[ir.Kind]string{
		ir.Bool: "boolean", ir.Int: "integer", ir.Float: "number", ir.String: "string",
		ir.Slice: "array", ir.Array: "array", ir.Map: "object", ir.Struct: "object",
	}[t.Kind]
}

type disagreement struct {
	code             entry.HandlerCode
	path, have, want string
}

// disagree returns a place where no value of a type fits a schema, or nil. If the value is written, its keys count too.
func disagree(t *ir.Type, s *jsontree.Value, path string, written bool) *disagreement {
	kind, allowed := jsonKind(t), typesOf(s)
	isNumber := func(name string) bool { return name == "integer" || name == "number" }
	fits := func(name string) bool { return name == kind || isNumber(name) && isNumber(kind) }
	t = t.Deref()
	switch {
	case kind == "" || !s.Is(jsontree.KindObject):
		return nil
	case len(allowed) > 0 && !slices.ContainsFunc(allowed, fits):
		return &disagreement{entry.ResultWrongType, path, spell(t), strings.Join(allowed, " or ")}
	case kind == "array":
		return disagree(t.Elem(), s.Get("items"), path+"[]", written)
	case t.Kind != ir.Struct:
		return nil
	}
	var keys, certain []string
	var first *disagreement
	for _, member := range library.Members(t) {
		keys = append(keys, member.Key)
		if slices.Equal(member.Options, []string{""}) {
			certain = append(certain, member.Key)
		}
		if !slices.Contains(member.Options, "string") {
			first = cmp.Or(first, disagree(member.Field().Type, s.Get("properties").Get(member.Key), jsontree.JoinPath(path, member.Key), written))
		}
	}
	if first != nil || !written {
		return first
	}
	return disagreeOnKeys(keys, certain, s, path)
}

// disagreeOnKeys compares an object with a schema, given the keys that it may have and those that it certainly has.
func disagreeOnKeys(possible, certain []string, s *jsontree.Value, path string) *disagreement {
	for _, name := range s.Get("required").StringItems() {
		if !slices.Contains(possible, name) {
			return &disagreement{code: entry.ResultLacks, path: jsontree.JoinPath(path, name)}
		}
	}
	for _, key := range certain {
		if s.Get("additionalProperties").IsFalse() && s.Get("patternProperties") == nil && s.Get("properties").Get(key) == nil {
			return &disagreement{code: entry.ResultHasExtra, path: jsontree.JoinPath(path, key)}
		}
	}
	return nil
}

var packagePath = regexp.MustCompile(`[\w.\-~/]*/`)

// spell returns a type as its package's users write it.
func spell(t *ir.Type) string {
	if t.Kind == ir.Struct && t.Name == "" {
		return "struct{...}"
	}
	return strings.ReplaceAll(packagePath.ReplaceAllString(t.ID(), ""), "interface{}", "any")
}
