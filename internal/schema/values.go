package schema

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/invopop/jsonschema"

	"github.com/toolvet/toolvet/internal/gosrc/tags"
	"github.com/toolvet/toolvet/internal/schema/lint"
	"github.com/toolvet/toolvet/internal/schema/problem"
	"github.com/toolvet/toolvet/internal/schema/validate"
	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// addValue takes the value of default=, example=, enum= or const=, which has the field's type.
func (t *target) addValue(k tags.Keyword) *problem.Keyword {
	whole := k.Key == "default" || k.Key == "example"
	if whole && (t.inner.Items == nil || strings.HasPrefix(k.Value, "[")) {
		value, objection := t.parseValue(k.Value, t.inner, t.outer != t.inner)
		if objection != nil {
			return objection
		}
		if k.Key == "default" {
			t.outer.Default = value
		} else {
			t.outer.Examples = append(t.outer.Examples, value)
		}
		return nil
	}
	value, objection := t.parseValue(k.Value, t.element(), false)
	if objection != nil {
		return objection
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

func (t *target) parseValue(text string, s *jsonschema.Schema, nullable bool) (*jsontree.Value, *problem.Keyword) {
	if nullable && text == "null" {
		return jsontree.Null(), nil
	}
	name := t.typeOf(s)
	if name == "string" {
		if _, err := time.Parse(time.RFC3339, text); err != nil && s.Extras["format"] != nil && treeOf(s.Extras["format"]).Str() == "date-time" {
			return nil, &problem.Keyword{Why: problem.NotATime}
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
		return nil, &problem.Keyword{Why: problem.ValueOfWrongType, JSONType: name}
	case name == "integer" && overflows(value, t.at.field.Var.Type()):
		return nil, &problem.Keyword{Why: problem.ValueOverflows}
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
	for _, code := range lint.EmptyRanges(bounds) {
		t.report(t.at, code)
	}
}

// A pendingValue is a property whose default, examples and enum are validated
// last, when the definitions that its schema refers to are complete.
type pendingValue struct{ *target }

// checkValues drops, and reports, each value that its own schema refuses.
func (w *walker) checkValues() {
	for _, p := range w.values {
		if element := p.element(); p.enum != nil {
			if kept := p.keepValid("enum", p.enum, element); len(kept) > 0 {
				if element.Enum != nil && element != p.outer {
					element.Description = "" // it explained the type's values
				}
				element.Enum = kept
				delete(element.Extras, jsontree.RetiredValues)
			}
		}
		if p.outer.Default != nil && len(p.keepValid("default", []any{p.outer.Default}, p.outer)) == 0 {
			p.outer.Default = nil
		}
		p.outer.Examples = p.keepValid("example", p.outer.Examples, p.outer)
	}
}

func (p pendingValue) keepValid(keyword string, values []any, s *jsonschema.Schema) []any {
	if len(values) == 0 {
		return values
	}
	refuses := validate.Refuser(validate.WithRetired(p.encodeRoot(s)))
	return slices.DeleteFunc(values, func(value any) bool {
		tree := treeOf(value)
		refused := refuses(tree)
		if refused {
			p.report(p.at, problem.RefusedValue{Keyword: keyword, Value: tree})
		}
		return refused
	})
}
