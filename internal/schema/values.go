package schema

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/invopop/jsonschema"

	"github.com/toolvet/toolvet/internal/gosrc/tags"
	"github.com/toolvet/toolvet/internal/jsontree"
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
	case name == "integer" && overflows(value, t.at.field.Var.Type()):
		return nil, errors.New("whose value does not fit in its Go type; correct the value")
	}
	return value, nil
}

// checkBounds reports bounds that no value can meet.
func (t *target) checkBounds(s *jsonschema.Schema) {
	bounds := jsontree.Object().SetText("type", s.Type)
	for key, n := range map[string]json.Number{"minimum": s.Minimum, "maximum": s.Maximum, "exclusiveMinimum": s.ExclusiveMinimum, "exclusiveMaximum": s.ExclusiveMaximum} {
		bounds.Set(key, jsontree.Number(string(n)))
	}
	for key, n := range counts(s) {
		if *n != nil {
			bounds.Set(key, jsontree.Number(strconv.FormatUint(**n, 10)))
		}
	}
	for _, fault := range emptyRanges(bounds) {
		t.report(BadKeyword, t.at, "correct the bounds", "%s", fault)
	}
}

// emptyRanges words each pair of a schema's bounds that no value can meet.
func emptyRanges(s *jsontree.Value) (faults []string) {
	for _, keys := range [][2]string{
		{"minimum", "maximum"}, {"minimum", "exclusiveMaximum"}, {"exclusiveMinimum", "maximum"}, {"exclusiveMinimum", "exclusiveMaximum"},
		{"minLength", "maxLength"}, {"minItems", "maxItems"}, {"minProperties", "maxProperties"},
	} {
		low, high := s.Get(keys[0]).Rat(), s.Get(keys[1]).Rat()
		if low == nil || high == nil {
			continue
		}
		openLow, openHigh := keys[0] == "exclusiveMinimum", keys[1] == "exclusiveMaximum"
		if s.Get("type").Str() == "integer" { // move up to the first integer that is allowed
			floor := new(big.Int).Div(low.Num(), low.Denom())
			if openLow || !low.IsInt() {
				floor.Add(floor, big.NewInt(1))
			}
			low, openLow = new(big.Rat).SetInt(floor), false
		}
		if order := low.Cmp(high); order > 0 || order == 0 && (openLow || openHigh) {
			faults = append(faults, fmt.Sprintf("has %s %s and %s %s, which no value can meet", keys[0], s.Get(keys[0]), keys[1], s.Get(keys[1])))
		}
	}
	return faults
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
