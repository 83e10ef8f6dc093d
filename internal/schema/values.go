package schema

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"time"

	validator "github.com/google/jsonschema-go/jsonschema"
	"github.com/invopop/jsonschema"

	"github.com/toolvet/toolvet/internal/jsontree"
	"github.com/toolvet/toolvet/internal/spell"
	"github.com/toolvet/toolvet/internal/tags"
)

// addValue takes the value of default=, example=, enum= or const=, which has the field's type.
func (t *target) addValue(k tags.Keyword) error {
	whole := k.Key == "default" || k.Key == "example"
	if whole && (t.inner.Items == nil || strings.HasPrefix(k.Value, "[")) {
		value, err := t.parseValue(k.Value, t.inner, t.outer != t.inner)
		if err != nil {
			return err
		}
		if k.Key == "default" {
			t.outer.Default = value
		} else {
			t.outer.Examples = append(t.outer.Examples, value)
		}
		return nil
	}
	value, err := t.parseValue(k.Value, t.element(), false)
	if err != nil {
		return err
	}
	switch k.Key {
	case "default": // each default= of an array adds an item
		list, _ := t.outer.Default.(*jsontree.Value)
		t.outer.Default = jsontree.Array(append(list.Elems(), value)...)
	case "example":
		t.outer.Examples = append(t.outer.Examples, jsontree.Array(value))
	default:
		t.enum = append(t.enum, value)
	}
	return nil
}

func (t *target) parseValue(text string, s *jsonschema.Schema, nullable bool) (*jsontree.Value, error) {
	if nullable && text == "null" {
		return jsontree.Null(), nil
	}
	name := t.typeOf(s)
	if name == "string" {
		if _, err := time.Parse(time.RFC3339, text); err != nil && s.Extras["format"] != nil && treeOf(s.Extras["format"]).Str() == "date-time" {
			return nil, errors.New("whose value is not a time; write it as 2006-01-02T15:04:05Z")
		}
		return jsontree.String(text), nil
	}
	value := jsontree.FromRaw([]byte(text))
	kinds := map[string]jsontree.Kind{
		"integer": jsontree.KindNumber, "number": jsontree.KindNumber, "boolean": jsontree.KindBool,
		"array": jsontree.KindArray, "object": jsontree.KindObject,
	}
	switch {
	case name == "" && value == nil:
		return jsontree.String(text), nil
	case name != "" && (!value.Is(kinds[name]) || name == "integer" && strings.ContainsAny(text, ".eE")):
		return nil, fmt.Errorf("whose value does not have its JSON type, %s; correct the value", name)
	}
	return value, nil
}

// checkBounds reports bounds that no value can meet.
func (t *target) checkBounds(s *jsonschema.Schema) {
	count := func(n *uint64) json.Number {
		if n == nil {
			return ""
		}
		return json.Number(fmt.Sprint(*n))
	}
	for _, pair := range []struct {
		lowKey, highKey string
		low, high       json.Number
	}{
		{"minimum", "maximum", s.Minimum, s.Maximum},
		{"minimum", "exclusiveMaximum", s.Minimum, s.ExclusiveMaximum},
		{"exclusiveMinimum", "maximum", s.ExclusiveMinimum, s.Maximum},
		{"exclusiveMinimum", "exclusiveMaximum", s.ExclusiveMinimum, s.ExclusiveMaximum},
		{"minLength", "maxLength", count(s.MinLength), count(s.MaxLength)},
		{"minItems", "maxItems", count(s.MinItems), count(s.MaxItems)},
		{"minProperties", "maxProperties", count(s.MinProperties), count(s.MaxProperties)},
	} {
		low, high := jsontree.Number(string(pair.low)).Rat(), jsontree.Number(string(pair.high)).Rat()
		if low == nil || high == nil {
			continue
		}
		openLow, openHigh := pair.lowKey == "exclusiveMinimum", pair.highKey == "exclusiveMaximum"
		if s.Type == "integer" { // move up to the first integer that is allowed
			floor := new(big.Int).Div(low.Num(), low.Denom())
			if openLow || !low.IsInt() {
				floor.Add(floor, big.NewInt(1))
			}
			low, openLow = new(big.Rat).SetInt(floor), false
		}
		if order := low.Cmp(high); order > 0 || order == 0 && (openLow || openHigh) {
			t.report(BadKeyword, t.at, "correct the bounds", "has %s %s and %s %s, which no value can meet", pair.lowKey, pair.low, pair.highKey, pair.high)
		}
	}
}

// A pendingValue is a property whose default, examples and enum are validated
// last, when the definitions that its schema refers to are complete.
type pendingValue struct{ *target }

func (w *walker) checkValues() {
	for _, p := range w.values {
		if element := p.element(); p.enum != nil {
			if kept := slices.DeleteFunc(p.enum, func(v any) bool { return !p.fits("enum value", v, element) }); len(kept) > 0 {
				if element.Enum != nil && element != p.outer {
					element.Description = "" // it explained the type's values
				}
				element.Enum = kept
			}
		}
		if p.outer.Default != nil && !p.fits("default", p.outer.Default, p.outer) {
			p.outer.Default = nil
		}
		p.outer.Examples = slices.DeleteFunc(p.outer.Examples, func(v any) bool { return !p.fits("example", v, p.outer) })
	}
}

func (p pendingValue) fits(what string, value any, s *jsonschema.Schema) bool {
	tree := treeOf(value)
	err := Validate(tree, p.encodeRoot(s))
	if err != nil {
		p.report(BadKeyword, p.at, "correct one or the other", "has the %s %s, which its own schema refuses", what, tree)
	}
	return err == nil
}

func compile(schema *jsontree.Value, opts *validator.ResolveOptions) (*validator.Resolved, error) {
	var s validator.Schema
	if err := json.Unmarshal(schema.Raw(), &s); err != nil {
		return nil, err
	}
	return s.Resolve(opts)
}

// Validate checks a value against a schema. A schema that does not compile refuses nothing.
func Validate(value, schema *jsontree.Value) error {
	compiled, err := compile(schema, nil)
	var instance any
	if err != nil || json.Unmarshal(value.Raw(), &instance) != nil {
		return nil //nolint:nilerr // there is no verdict, and so no finding
	}
	return compiled.Validate(instance)
}

// Compile reports why google/jsonschema-go would refuse a schema, defaults included.
func Compile(schema *jsontree.Value) error {
	_, err := compile(schema, &validator.ResolveOptions{ValidateDefaults: true})
	return err
}

// Check reports why a schema that is written by hand cannot stand inside a derived one.
func Check(schema *jsontree.Value) (err error) {
	if !schema.Is(jsontree.KindObject) && !schema.Is(jsontree.KindBool) {
		return errors.New("a schema is a JSON object")
	}
	schema.Walk(func(_ string, at jsontree.Child) {
		s := at.Schema
		for _, name := range s.Types() {
			if !slices.Contains(jsonTypes, name) {
				err = fmt.Errorf("%q is not a JSON type%s", name, spell.Hint(name, jsonTypes, ""))
			}
		}
		if s.Get("$ref") != nil {
			err = errors.New("a $ref would not resolve once the schema is inside another; write out what it refers to")
		}
		for _, key := range []string{"minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties", "multipleOf"} {
			if n := s.Get(key).Rat(); n != nil && (n.Sign() < 0 || n.Sign() == 0 && key == "multipleOf") {
				err = fmt.Errorf("%s cannot be %s", key, s.Get(key))
			}
		}
		if s.Get("items").Is(jsontree.KindArray) {
			err = errors.New("items takes one schema; use prefixItems for a tuple")
		}
	})
	if err != nil {
		return err
	}
	return Compile(schema)
}
