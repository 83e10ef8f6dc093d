package handling

import (
	"slices"
	"sync"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/schema/validate"
	"github.com/toolvet/toolvet/internal/support/jsontree"
	"github.com/toolvet/toolvet/internal/support/uri"
)

// An Input is an entry's arguments, as far as they are objects inside objects.
// The arguments of a prompt and the variables of a template count as properties of type string.
type Input struct {
	// Names has the properties at the top, and Keys those and the paths of their members, as in "page.size".
	Names, Keys []string
	Properties  map[string]*Property // by key
	// IsClosed says that every argument that a model is told of is among the properties.
	IsClosed bool
	// IsPlain says that "required" is all that makes a call need an argument.
	IsPlain bool
	// IsKnown says that all of the schema is known, but perhaps for titles and descriptions.
	IsKnown bool
	// IsEnforced says that the server refuses a call that does not fit the schema.
	IsEnforced bool

	refuses func(arguments *jsontree.Value) bool
}

// A Property is one declared argument.
type Property struct {
	Schema *jsontree.Value
	// Types has its JSON types, less null. It is empty if any will do, or if they are not known.
	Types      []string
	IsRequired bool
	// Default is the value of the default keyword, or nil.
	Default *jsontree.Value
	// Parent is the key of the object that it is a member of, and Members has the names of its own.
	Parent  string
	Members []string
}

// InputOf returns the arguments of an entry.
func InputOf(e *entry.Entry) *Input {
	root := inputSchema(e)
	in := &Input{Properties: make(map[string]*Property), IsEnforced: e.Validated || e.Kind.HasURI()}
	refuser := sync.OnceValue(func() func(*jsontree.Value) bool { return validate.Refuser(root) })
	in.refuses = func(arguments *jsontree.Value) bool {
		return root != nil && refuser()(arguments) || e.Marked() && leadsOut(e.URITemplate, arguments)
	}
	if !root.Is(jsontree.KindObject) {
		return in
	}
	has := func(keywords ...string) bool {
		return slices.ContainsFunc(keywords, func(keyword string) bool { return root.Get(keyword) != nil })
	}
	// A description that is not known has no bearing on calls.
	in.IsKnown = e.Known("arguments") && (e.Known("input_schema") && !e.Partial || lacksOnlyProse(e))
	others := root.Get("additionalProperties")
	in.IsPlain = in.IsKnown && !has("$ref", "allOf", "anyOf", "oneOf", "if", "dependentRequired", "dependentSchemas", "dependencies", "minProperties")
	in.IsClosed = in.IsPlain && !has("patternProperties") && (others == nil || others.IsFalse())
	in.Names = in.addProperties(root, "")
	return in
}

// leadsOut reports whether the registry refuses to give some values to the variables of a template. See [uri.Refusal].
func leadsOut(template string, arguments *jsontree.Value) bool {
	return slices.ContainsFunc(uri.Variables(template), func(v uri.Variable) bool {
		isRefused := func(value *jsontree.Value) bool { return uri.Refusal(template, v, value.Str()) != "" }
		return isRefused(arguments.Get(v.Name)) || slices.ContainsFunc(arguments.Get(v.Name).Elems(), isRefused)
	})
}

// lacksOnlyProse reports whether a part of an entry's input is known, and the rest is only titles and descriptions.
func lacksOnlyProse(e *entry.Entry) bool {
	for _, keywords := range e.Lacking {
		if slices.ContainsFunc(keywords, func(keyword string) bool { return keyword != "description" && keyword != "title" }) {
			return false
		}
	}
	return len(e.Lacking) > 0
}

// inputSchema returns the schema of what an entry's handler is given, or nil if that is not known.
func inputSchema(e *entry.Entry) *jsontree.Value {
	if e.Kind == kinds.Tool || e.Marked() {
		return jsontree.FromRaw(e.InputSchema)
	}
	if e.Kind == kinds.Template && uri.Check(e.URITemplate) != nil {
		return nil
	}
	properties, required := jsontree.Object(), jsontree.Array()
	add := func(name string, isRequired bool, description string) {
		if isRequired {
			required.Items = append(required.Items, jsontree.String(name))
		}
		properties.Set(name, jsontree.Object().SetText("type", "string").SetText("description", description))
	}
	for _, a := range e.Arguments {
		add(a.Name, a.Required, a.Description)
	}
	for _, v := range uri.Variables(e.URITemplate) {
		add(v.Name, !v.InQuery(), "")
	}
	return jsontree.Object().SetText("type", "object").Set("properties", properties).Set("required", required)
}

// addProperties adds those of an object, and returns their names.
func (in *Input) addProperties(object *jsontree.Value, parent string) (names []string) {
	required := object.Required()
	for _, m := range object.Get("properties").Pairs() {
		key := jsontree.JoinPath(parent, m.Key)
		p := &Property{Schema: m.Value, IsRequired: required[m.Key], Parent: parent, Types: TypesOf(m.Value), Default: m.Value.Get("default")}
		names, in.Keys, in.Properties[key] = append(names, m.Key), append(in.Keys, key), p
		p.Members = in.addProperties(m.Value, key)
	}
	return names
}

// TypesOf returns the JSON types that a schema allows, less null, or nil if it does not limit them.
func TypesOf(s *jsontree.Value) []string {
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

// Optional returns the names of the properties at the top that a call may leave out.
func (in *Input) Optional() []string {
	return slices.DeleteFunc(slices.Clone(in.Names), func(name string) bool { return in.Properties[name].IsRequired })
}

// Has reports whether a property may have the given JSON type. The property may be nil.
func (p *Property) Has(jsonType string) bool {
	return p == nil || len(p.Types) == 0 || slices.Contains(p.Types, jsonType)
}

// Description returns that of a property, which may be nil.
func (p *Property) Description() string {
	if p == nil {
		return ""
	}
	return p.Schema.Get("description").Str()
}

// Declared returns those of some keys that the schema has.
func (in *Input) Declared(keys []string) []string {
	return slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return in.Properties[key] == nil })
}
