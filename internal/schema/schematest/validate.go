// Package schematest helps tests to judge schemas, with a validator that the analyzer does not use.
package schematest

import (
	"bytes"
	"encoding/json"
	"slices"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/toolvet/toolvet/internal/support/jsontree"
	"github.com/toolvet/toolvet/manifest"
)

// A Validator checks values against one schema.
type Validator struct{ schema *jsonschema.Schema }

// Compile checks a schema against its meta-schema, which by default is 2020-12,
// and returns a validator for the part of it at the JSON pointer.
func Compile(t testing.TB, schema []byte, pointer string) Validator {
	t.Helper()
	doc, err := jsonschema.UnmarshalJSON(bytes.NewReader(schema))
	if err != nil {
		t.Fatalf("%v: %s", err, schema)
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	if err := compiler.AddResource("test:///schema", doc); err != nil {
		t.Fatal(err)
	}
	compiled, err := compiler.Compile("test:///schema#" + pointer)
	if err != nil {
		t.Fatalf("%v\n%s", err, schema)
	}
	return Validator{compiled}
}

// Validate says what is wrong with a value, if anything.
func (v Validator) Validate(value []byte) error {
	instance, err := jsonschema.UnmarshalJSON(bytes.NewReader(value))
	if err != nil {
		return err
	}
	return v.schema.Validate(instance)
}

// CheckSchema checks a schema against the meta-schema, and each default and enum value in it against its own schema.
func CheckSchema(t testing.TB, schema json.RawMessage) Validator {
	t.Helper()
	root := jsontree.FromRaw(schema)
	root.Walk(func(path string, at jsontree.Child) {
		values := slices.Clone(at.Schema.Get("enum").Elems())
		if value := at.Schema.Get("default"); value != nil {
			values = append(values, value)
		}
		if values == nil {
			return
		}
		own := Compile(t, at.Schema.Clone().Set("$defs", root.Get("$defs")).Raw(), "")
		for _, value := range values {
			if err := own.Validate(value.Raw()); err != nil {
				t.Errorf("%s: %s does not fit its own schema: %v", path, value, err)
			}
		}
	})
	return Compile(t, schema, "")
}

// CheckDocument calls [CheckSchema] for each schema in a document.
func CheckDocument(t testing.TB, doc *manifest.Document) {
	t.Helper()
	for _, e := range slices.Concat(doc.AllAgents(), doc.AllTools(), doc.AllGraphs()) {
		for _, schema := range []json.RawMessage{e.InputSchema, e.OutputSchema, e.StateSchema} {
			if schema != nil {
				CheckSchema(t, schema)
			}
		}
	}
}
