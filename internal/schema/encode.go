package schema

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/invopop/jsonschema"

	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// The schema type's own MarshalJSON cannot serve: it writes {} as true, escapes
// HTML, and encodes each level once for every level above it.

// keywordOrder puts what a reader wants first at the top. Other keywords follow, sorted.
var keywordOrder = []string{
	"$ref", "type", "title", "description", "anyOf", "oneOf", "enum", "const", "default", "examples", "format", "contentEncoding",
	"pattern", "minLength", "maxLength", "minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum", "multipleOf",
	"items", "minItems", "maxItems", "uniqueItems", "properties", "required", "propertyNames", "additionalProperties",
}

// sortKeywords puts the keys of a schema in a fixed order.
func sortKeywords(v *jsontree.Value) *jsontree.Value {
	rank := func(key string) int {
		if i := slices.Index(keywordOrder, key); i >= 0 {
			return i
		}
		return len(keywordOrder)
	}
	slices.SortStableFunc(v.Members, func(a, b jsontree.Member) int { return rank(a.Key) - rank(b.Key) })
	return v
}

// Describe puts text before any description that a finished schema has.
func Describe(s *jsontree.Value, text string) {
	sortKeywords(s.SetText("description", strings.TrimSpace(text+"\n\n"+s.Get("description").Str())))
}

type encoder struct {
	*walker

	names map[*definition]string
	used  *jsontree.Value // the $defs so far
}

// encodeRoot returns s as a self-contained schema.
func (w *walker) encodeRoot(s *jsonschema.Schema) *jsontree.Value {
	w.defs.measure(s)
	e := encoder{walker: w, names: make(map[*definition]string), used: jsontree.Object()}
	root := e.encode(s, true)
	if len(e.used.Members) > 0 {
		root.Set("$defs", e.used)
	}
	return root
}

func (e *encoder) encode(s *jsonschema.Schema, root bool) *jsontree.Value {
	switch s {
	case nil:
		return nil
	case jsonschema.TrueSchema, jsonschema.FalseSchema:
		return jsontree.Bool(s == jsonschema.TrueSchema)
	}
	v := jsontree.Object()
	if d := e.defs.byRef[s.Ref]; d == nil {
		v.SetText("$ref", s.Ref)
	} else if d.inlined() || root {
		v = e.encode(d.schema, false)
	} else {
		v.SetText("$ref", "#/$defs/"+e.name(d))
	}
	for _, key := range slices.Sorted(maps.Keys(s.Extras)) {
		v.Set(key, treeOf(s.Extras[key]))
	}
	e.encodeScalars(s, v)
	e.encodeChildren(s, v)
	if len(v.Members) == 0 && e.emptyIsTrue {
		return jsontree.Bool(true)
	}
	return sortKeywords(v)
}

func (e *encoder) name(d *definition) string {
	if e.names[d] == "" {
		e.names[d] = defName(d.typ, func(name string) bool { return e.used.Get(name) != nil })
		e.used.Set(e.names[d], jsontree.Null()) // takes the name before a cycle can
		e.used.Set(e.names[d], e.encode(d.schema, false))
	}
	return e.names[d]
}

func (e *encoder) encodeScalars(s *jsonschema.Schema, v *jsontree.Value) {
	v.SetText("$schema", s.Version).SetText("$id", string(s.ID)).SetText("$anchor", s.Anchor)
	v.SetText("type", s.Type).SetText("title", s.Title).SetText("description", s.Description)
	v.SetText("format", s.Format).SetText("pattern", s.Pattern).SetText("contentEncoding", s.ContentEncoding)
	v.SetText("$comment", s.Comments).SetText("$dynamicRef", s.DynamicRef).SetText("contentMediaType", s.ContentMediaType)
	number := func(key string, n json.Number) {
		if n != "" {
			v.Set(key, treeOf(n))
		}
	}
	number("minimum", s.Minimum)
	number("maximum", s.Maximum)
	number("exclusiveMinimum", s.ExclusiveMinimum)
	number("exclusiveMaximum", s.ExclusiveMaximum)
	number("multipleOf", s.MultipleOf)
	count := func(key string, n *uint64) {
		if n != nil {
			v.Set(key, jsontree.Number(strconv.FormatUint(*n, 10)))
		}
	}
	count("minLength", s.MinLength)
	count("maxLength", s.MaxLength)
	count("minItems", s.MinItems)
	count("maxItems", s.MaxItems)
	count("minContains", s.MinContains)
	count("maxContains", s.MaxContains)
	count("minProperties", s.MinProperties)
	count("maxProperties", s.MaxProperties)
	flag := func(key string, set bool) {
		if set {
			v.Set(key, jsontree.Bool(true))
		}
	}
	flag("uniqueItems", s.UniqueItems)
	flag("deprecated", s.Deprecated)
	flag("readOnly", s.ReadOnly)
	flag("writeOnly", s.WriteOnly)
	v.Set("const", treeOf(s.Const)).Set("default", treeOf(s.Default))
	if len(s.Enum) > 0 {
		v.Set("enum", treeOf(s.Enum))
	}
	if len(s.Examples) > 0 {
		v.Set("examples", treeOf(s.Examples))
	}
	if len(s.DependentRequired) > 0 {
		v.Set("dependentRequired", treeOf(s.DependentRequired))
	}
	if len(s.Required) > 0 {
		v.Set("required", jsontree.Strings(s.Required...))
	}
}

func (e *encoder) encodeChildren(s *jsonschema.Schema, v *jsontree.Value) {
	branches := func(key string, list []*jsonschema.Schema) {
		if len(list) > 0 {
			array := jsontree.Array()
			for _, branch := range list {
				array.Items = append(array.Items, e.encode(branch, false))
			}
			v.Set(key, array)
		}
	}
	branches("anyOf", s.AnyOf)
	branches("oneOf", s.OneOf)
	branches("allOf", s.AllOf)
	branches("prefixItems", s.PrefixItems)
	if s.Properties != nil {
		properties := jsontree.Object()
		for name, property := range s.Properties.FromOldest() {
			properties.Members = append(properties.Members, jsontree.Member{Key: name, Value: e.encode(property, false)})
		}
		v.Set("properties", properties)
	}
	byName := func(key string, schemas map[string]*jsonschema.Schema) {
		if len(schemas) > 0 {
			object := jsontree.Object()
			for _, name := range slices.Sorted(maps.Keys(schemas)) {
				object.Set(name, e.encode(schemas[name], false))
			}
			v.Set(key, object)
		}
	}
	byName("patternProperties", s.PatternProperties)
	byName("dependentSchemas", s.DependentSchemas)
	byName("$defs", s.Definitions)
	v.Set("not", e.encode(s.Not, false)).Set("contains", e.encode(s.Contains, false)).Set("contentSchema", e.encode(s.ContentSchema, false))
	v.Set("if", e.encode(s.If, false)).Set("then", e.encode(s.Then, false)).Set("else", e.encode(s.Else, false))
	v.Set("items", e.encode(s.Items, false))
	v.Set("propertyNames", e.encode(s.PropertyNames, false))
	v.Set("additionalProperties", e.encode(s.AdditionalProperties, false))
}

// treeOf converts one of the values that the schema type holds as an any.
func treeOf(value any) *jsontree.Value {
	switch value := value.(type) {
	case nil:
		return nil
	case *jsontree.Value:
		return value.Clone()
	}
	data, err := json.Marshal(value)
	if err != nil {
		return nil // such as the number NaN, which invopop takes from a tag
	}
	tree, _ := jsontree.Parse(data)
	return tree
}

// fromJSON returns a schema that encodes as the given valid JSON. The keywords
// that tags add to are moved to their fields; the rest ride along as extras.
func fromJSON(text string) *jsonschema.Schema { return fromTree(jsontree.FromRaw([]byte(text))) }

func fromTree(v *jsontree.Value) *jsonschema.Schema {
	s := anything()
	if v.IsFalse() {
		setExtra(s, "not", jsontree.Object())
	}
	for _, m := range v.Pairs() {
		switch {
		case m.Key == "type" && m.Value.Is(jsontree.KindString):
			s.Type = m.Value.Text
		case m.Key == "description":
			s.Description = m.Value.Str()
		case m.Key == "items" && m.Value.Is(jsontree.KindObject):
			s.Items = fromTree(m.Value)
		case m.Key == "default":
			s.Default = m.Value
		case m.Key == "anyOf" && len(v.Members) == 1:
			for _, branch := range m.Value.Items {
				s.AnyOf = append(s.AnyOf, fromTree(branch))
			}
		default:
			setExtra(s, m.Key, m.Value)
		}
	}
	return s
}

func setExtra(s *jsonschema.Schema, key string, value *jsontree.Value) {
	if s.Extras == nil {
		s.Extras = make(map[string]any)
	}
	s.Extras[key] = value
}
