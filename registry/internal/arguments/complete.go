package arguments

import (
	"cmp"
	"encoding/json"
	"math/big"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// content returns the schema that says what a value holds, behind any reference and any null.
func content(s *jsonschema.Schema) *jsonschema.Schema {
	for range 8 { // a pointer type may point to itself
		switch {
		case s == nil:
		case s.Ref != nil:
			s = s.Ref
		default:
			s = jsontree.WithoutNull(s, s.AnyOf, func(branch *jsonschema.Schema) bool { return hasType(branch, "null") })
		}
	}
	return s
}

func hasType(s *jsonschema.Schema, name string) bool {
	return s.Types != nil && slices.Contains(s.Types.ToStrings(), name)
}

func items(s *jsonschema.Schema) *jsonschema.Schema { return s.Items2020 }

// memberOf returns the schema of an object's member.
func memberOf(s *jsonschema.Schema, name string) *jsonschema.Schema {
	return cmp.Or(s.Properties[name], others(s))
}

func others(s *jsonschema.Schema) *jsonschema.Schema {
	values, _ := s.AdditionalProperties.(*jsonschema.Schema)
	return values
}

// findDefaults notes each struct that holds defaults and requires nothing. The Go
// value exists even if the property is absent, and should then have its defaults.
func (s *Schema) findDefaults(schema *jsonschema.Schema) bool {
	nullable := schema != nil && schema.AnyOf != nil
	schema = content(schema)
	if schema == nil {
		return false
	}
	if _, seen := s.defaults[schema]; !seen {
		s.defaults[schema] = false
		found := false
		for _, property := range schema.Properties {
			found = s.findDefaults(property) || property.Default != nil || found
		}
		for _, choice := range schema.AllOf {
			s.findDefaults(choice.Then)
		}
		s.findDefaults(items(schema))
		s.findDefaults(others(schema))
		s.defaults[schema] = found && len(schema.Required) == 0 && schema.OneOf == nil && schema.AnyOf == nil
	}
	return s.defaults[schema] && !nullable
}

// complete fills in defaults, drops the nulls that stand for absent properties,
// and respells integers such as 1.0, which are valid but which encoding/json refuses.
func (s *Schema) complete(value any, schema *jsonschema.Schema) any {
	schema = content(schema)
	if schema == nil {
		return value
	}
	switch value := value.(type) {
	case json.Number:
		if strings.ContainsAny(string(value), ".eE-") && hasType(schema, "integer") {
			if r, ok := new(big.Rat).SetString(string(value)); ok && r.IsInt() {
				return json.Number(r.Num().String())
			}
		}
	case []any:
		for i, item := range value {
			value[i] = s.complete(item, items(schema))
		}
	case map[string]any:
		s.completeObject(value, cmp.Or(variantFor(value, schema), schema))
	}
	return value
}

func (s *Schema) completeObject(object map[string]any, schema *jsonschema.Schema) {
	for name, property := range schema.Properties {
		switch member, present := object[name]; {
		case member != nil, slices.Contains(schema.Required, name), present && keepsNull(property):
		case property.Default != nil:
			object[name] = clone(*property.Default)
		case property.AnyOf == nil && s.defaults[content(property)]:
			object[name] = map[string]any{}
		default:
			delete(object, name)
		}
	}
	for name, member := range object {
		object[name] = s.complete(member, memberOf(schema, name))
	}
}

// clone copies a default, which calls share, before it is completed in turn.
func clone(value any) any {
	switch value := value.(type) {
	case map[string]any:
		copied := make(map[string]any, len(value))
		for name, member := range value {
			copied[name] = clone(member)
		}
		return copied
	case []any:
		copied := make([]any, len(value))
		for i, item := range value {
			copied[i] = clone(item)
		}
		return copied
	}
	return value
}
