package handling

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/jsontree"
)

// An input is a tool's input schema, as far as that is objects inside objects.
type input struct {
	// names has the properties at the top, and keys those and the paths of their members, as in "page.size".
	names, keys []string
	properties  map[string]*property // by key
	// closed says that every argument that a model is told of is among the properties.
	closed bool
	// plain says that "required" is all that makes a call need an argument.
	plain       bool
	hasDefaults bool
}

type property struct {
	schema   *jsontree.Value
	types    []string // less null; empty if any will do
	required bool
	// fallback is the default keyword's value, and promised that or else the default that the description states.
	fallback, promised *jsontree.Value
	// parent is the key of the object that it is a member of, and members has the names of its own.
	parent  string
	members []string
}

func readInput(tool *entry.Entry) *input {
	root := jsontree.FromRaw(tool.InputSchema)
	in := &input{properties: make(map[string]*property)}
	if !root.Is(jsontree.KindObject) {
		return in
	}
	whole := tool.Known("input_schema") && !tool.Partial
	has := func(keys ...string) bool {
		return slices.ContainsFunc(keys, func(key string) bool { return root.Get(key) != nil })
	}
	others := root.Get("additionalProperties")
	in.plain = whole && !has("$ref", "allOf", "anyOf", "oneOf", "if", "dependentRequired", "dependentSchemas", "dependencies", "minProperties")
	in.closed = in.plain && !has("patternProperties") && (others == nil || others.IsFalse())
	in.names = in.addProperties(root, "", whole)
	return in
}

// addProperties adds those of an object, and returns their names.
func (in *input) addProperties(object *jsontree.Value, parent string, whole bool) (names []string) {
	required := object.Required()
	for _, m := range object.Get("properties").Pairs() {
		p := &property{schema: m.Value, required: required[m.Key], parent: parent}
		if whole {
			p.types, p.fallback = typesOf(m.Value), m.Value.Get("default")
			p.promised = cmp.Or(p.fallback, statedDefault(m.Value))
		}
		in.hasDefaults = in.hasDefaults || p.promised != nil
		key := jsontree.JoinPath(parent, m.Key)
		names, in.keys, in.properties[key] = append(names, m.Key), append(in.keys, key), p
		p.members = in.addProperties(m.Value, key, whole)
	}
	return names
}

// typesOf returns the JSON types that a schema allows, less null, or nil if it does not limit them.
func typesOf(s *jsontree.Value) []string {
	types := s.Types()
	if types == nil {
		for _, branch := range slices.Concat(s.Get("anyOf").Elems(), s.Get("oneOf").Elems()) {
			if branch.Types() == nil {
				return nil
			}
			types = append(types, branch.Types()...)
		}
	}
	return slices.DeleteFunc(slices.Clone(types), func(name string) bool { return name == "null" })
}

// keyFor returns the key of the argument that a decoder puts in a field of the given name, in the object with the key parent.
func (in *input) keyFor(parent, field string, exactCase bool) string {
	names := in.names
	if parent != "" {
		names = in.properties[parent].members
	}
	i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, field) })
	if i >= 0 && !exactCase && !slices.Contains(names, field) {
		field = names[i]
	}
	return jsontree.JoinPath(parent, field)
}

func (in *input) requiresAny() bool {
	return slices.ContainsFunc(in.names, func(name string) bool { return in.properties[name].required })
}

// defaultInWords matches a number that ends its clause, as in "(default: 20)" and "Defaults to 20.", and not "defaults to 2 hours".
var defaultInWords = regexp.MustCompile(`(?i)\bdefaults?(?::| is| to| =)? (-?[0-9]+)(?:\)|[.,;] |\.?$)`)

// statedDefault returns the one default that a number's description states, or nil.
func statedDefault(s *jsontree.Value) *jsontree.Value {
	text := s.Get("description").Str()
	isNumber := s.HasType("number") || s.HasType("integer")
	if !isNumber || strings.Count(strings.ToLower(text), "default") != 1 {
		return nil
	}
	if match := defaultInWords.FindStringSubmatch(text); match != nil {
		return jsontree.FromRaw([]byte(match[1]))
	}
	return nil
}
