package jsontree

import (
	"cmp"
	"iter"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// This file reads a tree as a JSON Schema.

// TypeNames lists the values of the type keyword.
var TypeNames = []string{"string", "integer", "number", "boolean", "array", "object", "null"}

// IsSchema reports whether v is of a kind that a schema can be.
func (v *Value) IsSchema() bool { return v.Is(KindObject) || v.Is(KindBool) }

// Types returns the names in a schema's "type", which is a string or a list.
func (v *Value) Types() []string {
	if name := v.Get("type").Str(); name != "" {
		return []string{name}
	}
	return v.Get("type").StringItems()
}

// HasType reports whether a schema's "type" names the type.
func (v *Value) HasType(name string) bool { return slices.Contains(v.Types(), name) }

// Requires reports whether an object schema requires the property.
func (v *Value) Requires(property string) bool {
	return v.Get("required").Contains(String(property))
}

// NonNull returns T for a schema of the form anyOf: [T, null], and v otherwise.
func (v *Value) NonNull() *Value {
	return WithoutNull(v, v.Get("anyOf").Elems(), func(branch *Value) bool { return branch.Get("type").Str() == "null" })
}

// WithoutNull is [Value.NonNull] for any library's type of schema. It takes the schema's anyOf branches.
func WithoutNull[S any](schema S, anyOf []S, isNull func(S) bool) S {
	if i := slices.IndexFunc(anyOf, isNull); len(anyOf) == 2 && i >= 0 {
		return anyOf[1-i]
	}
	return schema
}

// Required returns the set of properties that an object schema requires.
func (v *Value) Required() map[string]bool {
	required := make(map[string]bool)
	for _, name := range v.Get("required").StringItems() {
		required[name] = true
	}
	return required
}

// Resolve returns the part of the root schema v that a local reference points
// to, or nil. The reference is a JSON pointer or an anchor.
func (v *Value) Resolve(ref string) *Value {
	base, fragment, hasFragment := strings.Cut(ref, "#")
	fragment, err := url.PathUnescape(fragment)
	if isLocal := base == "" && hasFragment || base != "" && base == v.Get("$id").Str(); !isLocal || err != nil {
		return nil
	}
	if fragment == "" || fragment[0] == '/' {
		return v.point(fragment)
	}
	var anchored *Value
	v.Walk(func(_ string, at Child) {
		if anchored == nil && (at.Schema.Get("$anchor").Str() == fragment || at.Schema.Get("$id").Str() == "#"+fragment) {
			anchored = at.Schema
		}
	})
	return anchored
}

// point follows a JSON pointer.
func (v *Value) point(pointer string) *Value {
	steps := strings.Split(pointer, "/")[1:]
	for i := 0; i < len(steps) && v != nil; i++ {
		if n, err := strconv.Atoi(steps[i]); err == nil && n >= 0 && n < len(v.Items) {
			v = v.Items[n]
			continue
		}
		// invopop does not escape the slashes in the name of a generic type, as in Page[example.com/m.Item].
		key := pointerEscapes.Replace(steps[i])
		for v.Get(key) == nil && i+1 < len(steps) {
			i++
			key += "/" + steps[i]
		}
		v = v.Get(key)
	}
	return v
}

var pointerEscapes = strings.NewReplacer("~1", "/", "~0", "~")

// A Child is a schema directly inside another.
type Child struct {
	Keyword string // such as "properties"
	Name    string // its key, if the keyword holds a map of schemas
	Schema  *Value
}

// IsPart reports whether c is the root, a property or the items of an array. Unlike
// a branch of a union, such a schema describes its part of a value alone.
func (c Child) IsPart() bool {
	return c.Keyword == "" || c.Keyword == "properties" || c.Keyword == "items"
}

// Children yields the schemas directly inside v.
func (v *Value) Children() iter.Seq[Child] {
	return func(yield func(Child) bool) {
		for _, m := range v.Pairs() {
			var children []Member
			switch m.Key {
			case "properties", "patternProperties", "$defs", "definitions", "dependentSchemas":
				children = m.Value.Members
			case "items", "prefixItems", "allOf", "anyOf", "oneOf", "additionalProperties", "additionalItems", "propertyNames", "contains",
				"not", "if", "then", "else", "unevaluatedItems", "unevaluatedProperties", "contentSchema":
				if m.Value.Kind != KindArray {
					children = []Member{{Value: m.Value}}
				}
				for _, item := range m.Value.Items {
					children = append(children, Member{Value: item})
				}
			}
			for _, child := range children {
				if !yield(Child{m.Key, child.Key, child.Value}) {
					return
				}
			}
		}
	}
}

// Path extends the path of a schema, such as "filter.tags[]", to its child.
func (c Child) Path(parent string) string {
	switch c.Keyword {
	case "properties":
		return JoinPath(parent, c.Name)
	case "items", "prefixItems":
		return parent + "[]"
	case "additionalProperties", "patternProperties":
		return JoinPath(parent, "*")
	case "$defs", "definitions":
		return c.Keyword + "." + c.Name
	}
	return parent
}

// JoinPath extends a path by the name of a property.
func JoinPath(parent, name string) string {
	if parent == "" {
		return name
	}
	return parent + "." + name
}

// Walk calls visit for v and for every schema inside it, parents first. It does
// not follow references.
func (v *Value) Walk(visit func(path string, at Child)) {
	var walk func(string, Child)
	walk = func(path string, at Child) {
		visit(path, at)
		for child := range at.Schema.Children() {
			walk(child.Path(path), child)
		}
	}
	if v != nil {
		walk("", Child{Schema: v})
	}
}

// TypeName returns the name that JSON Schema has for the type of the value v. Any number is a "number".
func (v *Value) TypeName() string {
	return [...]string{"null", "boolean", "number", "string", "array", "object"}[v.Kind]
}

// RetiredValues is toolvet's own keyword for the values of an enum that are deprecated.
// The registry accepts them beside those under "enum", and no format for a model has them.
const RetiredValues = "x-deprecated-enum"

// Resolver returns a function like [Value.Resolve] that is quick for many references. The definitions must not change meanwhile.
func (v *Value) Resolver() func(ref string) *Value {
	definitions := v.Get("$defs").ByKey()
	return func(ref string) *Value {
		if name, ok := strings.CutPrefix(ref, "#/$defs/"); ok && definitions[name] != nil && !strings.ContainsAny(name, "%~") {
			return definitions[name]
		}
		return v.Resolve(ref)
	}
}

// KeepsNull is toolvet's own keyword for an optional property whose Go type can tell null from absence.
// No format for a model has it.
const KeepsNull = "x-keeps-null"

// UnionKey returns the name of the property that tells the branches of a union apart, or "".
// Each branch must be an object that requires it, with a constant string of its own.
func (v *Value) UnionKey() string {
	branches := cmp.Or(v.Get("anyOf"), v.Get("oneOf")).Elems()
	if len(branches) == 0 {
		return ""
	}
	for _, key := range branches[0].Get("required").StringItems() {
		tags := make(map[string]bool)
		for _, branch := range branches {
			if tag := branch.Get("properties").Get(key).Get("const"); tag.Is(KindString) && branch.Requires(key) && branch.Get("type").Str() == "object" {
				tags[tag.Text] = true
			}
		}
		if len(tags) == len(branches) {
			return key
		}
	}
	return ""
}
