package schema

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	validator "github.com/google/jsonschema-go/jsonschema"

	"github.com/toolvet/toolvet/internal/jsontree"
	"github.com/toolvet/toolvet/internal/schema/pattern"
)

// This file judges schemas that are written by hand.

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
	schema.Walk(func(_ string, at jsontree.Child) {
		switch s := at.Schema; {
		case s.Get("$ref") != nil:
			err = errors.New("a $ref would not resolve once the schema is inside another; write out what it refers to")
		case s.Get("items").Is(jsontree.KindArray):
			err = errors.New("items takes one schema; use prefixItems for a tuple")
		default:
			err = cmp.Or(err, s.Invalid())
		}
	})
	if err != nil {
		return err
	}
	return Compile(schema)
}

// Lint reports in a schema the faults that would be reported in a tag. Each text continues a sentence that starts with the property.
func Lint(schema *jsontree.Value, report func(path, text string)) {
	schema.Walk(func(path string, at jsontree.Child) {
		s := at.Schema
		say := func(format string, args ...any) { report(path, fmt.Sprintf(format, args...)) }
		if err := s.Invalid(); err != nil {
			say("is not valid JSON Schema (%v), so clients may refuse the tool; correct it", err)
			return
		}
		if text := s.Get("pattern").Str(); text != "" {
			if err := pattern.Check(text); err != nil {
				say("has a pattern that does not compile (%v); correct it", err)
			}
		}
		for _, fault := range emptyRanges(s) {
			say("%s; correct the bounds", fault)
		}
		for _, m := range s.Pairs() {
			if want := appliesTo[m.Key]; want != "" && m.Key != "format" && rulesOut(s, want) {
				say("has %s, which applies to %ss, not to its JSON type, %s; remove it", m.Key, want, strings.Join(s.Types(), " or "))
			}
		}
		lintValues(s, say)
		if at.IsPart() { // a branch may require what its parent declares
			lintRequired(s, say)
		}
	})
}

// rulesOut reports whether a schema's type keyword allows no value of the named type. An integer is a number.
func rulesOut(s *jsontree.Value, name string) bool {
	return s.Types() != nil && !s.HasType(name) && (name != "number" || !s.HasType("integer"))
}

func lintValues(s *jsontree.Value, say func(string, ...any)) {
	if value := s.Get("default"); value != nil && !value.Is(jsontree.KindNull) && !refers(s) && Validate(value, s) != nil {
		say("has the default %s, which its own schema refuses; correct one or the other", value)
	}
	for _, value := range s.Get("enum").Elems() {
		if rulesOut(s, value.TypeName()) {
			say("has the enum value %s, which does not have its JSON type, %s; correct one or the other", value, strings.Join(s.Types(), " or "))
			return
		}
	}
}

// refers reports whether a schema means something else apart from its root.
func refers(s *jsontree.Value) (found bool) {
	s.Walk(func(_ string, at jsontree.Child) { found = found || at.Schema.Get("$ref") != nil })
	return found
}

func lintRequired(s *jsontree.Value, say func(string, ...any)) {
	elsewhere := []string{"$ref", "allOf", "anyOf", "oneOf", "if", "patternProperties"}
	if s.Get("properties") == nil || s.Get("additionalProperties").Is(jsontree.KindObject) ||
		slices.ContainsFunc(elsewhere, func(key string) bool { return s.Get(key) != nil }) {
		return
	}
	for _, name := range s.Get("required").StringItems() {
		if s.Get("properties").Get(name) == nil {
			say("requires %q, which is not among its properties, so the model is not told what to send; declare it, or correct the name", name)
		}
	}
}
