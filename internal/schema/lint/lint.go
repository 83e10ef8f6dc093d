// Package lint finds the problems of schemas that are written by hand or with builders.
package lint

import (
	"encoding/json"
	"math/big"
	"slices"

	google "github.com/google/jsonschema-go/jsonschema"

	"github.com/toolvet/toolvet/internal/schema/pattern"
	"github.com/toolvet/toolvet/internal/schema/problem"
	"github.com/toolvet/toolvet/internal/schema/validate"
	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// AppliesTo gives the JSON type that each keyword constrains.
var AppliesTo = map[string]string{
	"format": "string", "pattern": "string", "minLength": "string", "maxLength": "string",
	"minimum": "number", "maximum": "number", "exclusiveMinimum": "number", "exclusiveMaximum": "number", "multipleOf": "number",
	"minItems": "array", "maxItems": "array", "uniqueItems": "array",
	"minProperties": "object", "maxProperties": "object",
}

// Schema calls report for each problem of a schema, with the path of the property that has it.
func Schema(schema *jsontree.Value, report func(path string, code problem.Code)) {
	schema.Walk(func(path string, at jsontree.Child) {
		for _, code := range ownProblems(at, schema) {
			report(path, code)
		}
	})
}

// ownProblems returns the problems of one schema, less those of the schemas inside it.
func ownProblems(at jsontree.Child, root *jsontree.Value) []problem.Code {
	s := at.Schema
	if at.Keyword == "items" && !s.IsSchema() { // it is a problem of the schema that has the keyword
		return nil
	}
	if err := validate.Keywords(s, root); err != nil {
		return []problem.Code{problem.InvalidSchema{Err: err}}
	}
	var codes []problem.Code
	if err := pattern.Check(s.Get("pattern").Str()); err != nil {
		codes = append(codes, problem.InvalidPattern{Err: err})
	}
	codes = append(codes, EmptyRanges(s)...)
	for _, m := range s.Pairs() {
		// Formats such as int32 are common on numbers, and do no harm there.
		if want := AppliesTo[m.Key]; want != "" && m.Key != "format" && rulesOut(s, want) {
			codes = append(codes, problem.MisplacedKeyword{Keyword: m.Key, Types: s.Types()})
		}
	}
	if refusesOwnDefault(s) {
		codes = append(codes, problem.RefusedValue{Keyword: "default", Value: s.Get("default")})
	}
	for _, value := range s.Get("enum").Elems() {
		if rulesOut(s, value.TypeName()) {
			codes = append(codes, problem.MistypedEnum{Value: value, Types: s.Types()})
			break
		}
	}
	// A branch of a union may require what its parent declares.
	if at.IsPart() && declaresAllProperties(s) {
		for _, name := range s.Get("required").StringItems() {
			if s.Get("properties").Get(name) == nil {
				codes = append(codes, problem.UndeclaredRequired{Name: name})
			}
		}
	}
	return codes
}

// rulesOut reports whether a schema's type keyword allows no value of the named type. An integer is a number.
func rulesOut(s *jsontree.Value, name string) bool {
	return s.Types() != nil && !s.HasType(name) && (name != "number" || !s.HasType("integer"))
}

// declaresAllProperties reports whether an object's properties can come from nowhere but its properties keyword.
func declaresAllProperties(s *jsontree.Value) bool {
	elsewhere := []string{"$ref", "allOf", "anyOf", "oneOf", "if", "patternProperties"}
	return s.Get("properties") != nil && !s.Get("additionalProperties").Is(jsontree.KindObject) &&
		!slices.ContainsFunc(elsewhere, func(key string) bool { return s.Get(key) != nil })
}

// refusesOwnDefault asks google/jsonschema-go, since that is what the frameworks validate a handwritten schema with.
func refusesOwnDefault(s *jsontree.Value) bool {
	value := s.Get("default")
	if value == nil || value.Is(jsontree.KindNull) || hasReference(s) {
		return false
	}
	resolved, err := resolveWithGoogle(s, nil)
	var instance any
	return err == nil && json.Unmarshal(value.Raw(), &instance) == nil && resolved.Validate(instance) != nil
}

// hasReference reports whether a schema would mean something else apart from its root.
func hasReference(s *jsontree.Value) (found bool) {
	s.Walk(func(_ string, at jsontree.Child) { found = found || at.Schema.Get("$ref") != nil })
	return found
}

// GoogleRefusal says why google/jsonschema-go would refuse a schema or one of its defaults, or returns nil.
func GoogleRefusal(schema *jsontree.Value) error {
	_, err := resolveWithGoogle(schema, &google.ResolveOptions{ValidateDefaults: true})
	return err
}

func resolveWithGoogle(schema *jsontree.Value, opts *google.ResolveOptions) (*google.Resolved, error) {
	var s google.Schema
	if err := json.Unmarshal(schema.Raw(), &s); err != nil {
		return nil, err
	}
	return s.Resolve(opts)
}

var boundPairs = [][2]string{
	{"minimum", "maximum"}, {"minimum", "exclusiveMaximum"}, {"exclusiveMinimum", "maximum"}, {"exclusiveMinimum", "exclusiveMaximum"},
	{"minLength", "maxLength"}, {"minItems", "maxItems"}, {"minProperties", "maxProperties"},
}

// EmptyRanges returns each pair of a schema's bounds that no value can meet.
func EmptyRanges(s *jsontree.Value) []problem.Code {
	var codes []problem.Code
	for _, keys := range boundPairs {
		lower, upper := jsontree.Member{Key: keys[0], Value: s.Get(keys[0])}, jsontree.Member{Key: keys[1], Value: s.Get(keys[1])}
		low, high := lower.Value.Rat(), upper.Value.Rat()
		if low == nil || high == nil {
			continue
		}
		openLow, openHigh := lower.Key == "exclusiveMinimum", upper.Key == "exclusiveMaximum"
		if s.Get("type").Str() == "integer" {
			low, openLow = firstInteger(low, openLow), false
		}
		if order := low.Cmp(high); order > 0 || order == 0 && (openLow || openHigh) {
			codes = append(codes, problem.EmptyRange{Low: lower, High: upper})
		}
	}
	return codes
}

// firstInteger returns the least integer that a lower bound allows.
func firstInteger(bound *big.Rat, open bool) *big.Rat {
	floor := new(big.Int).Div(bound.Num(), bound.Denom())
	if open || !bound.IsInt() {
		floor.Add(floor, big.NewInt(1))
	}
	return new(big.Rat).SetInt(floor)
}
