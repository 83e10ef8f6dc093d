package provider

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/toolvet/toolvet/internal/schema/schematest"
	"github.com/toolvet/toolvet/internal/support/jsontree"
	"github.com/toolvet/toolvet/manifest"
)

const input = `{"type":"object","required":["tree","tags","tags"],"$defs":{"Tree":{"type":"object","properties":{"size":{"type":"integer","minimum":1}}}},
	"properties":{"tree":{"$ref":"#/$defs/Tree","description":"a tree"},"tags":{"type":"array","items":{"enum":["a","b"]},"maxItems":2},"note":{"type":"string","minLength":1}}}`

// TestAdaptSettles finds that each provider takes its own export as it stands, and that the export is valid JSON Schema.
func TestAdaptSettles(t *testing.T) {
	all, err := Targets(TargetNames())
	if err != nil {
		t.Fatal(err)
	}
	for _, rules := range slices.DeleteFunc(all, (*Rules).IsClient) {
		once := rules.Adapt(&manifest.Entry{Name: "tool", InputSchema: []byte(input)})
		if !slices.ContainsFunc(once.Violations, func(v Violation) bool { return v.Severity == Repaired && v.Path == "tags" }) {
			t.Errorf("%s: the name that is required twice is not among %v", rules.Name, once.Violations)
		}
		validator := schematest.CheckSchema(t, once.Input.Raw())
		if instance := schematest.Instance(rand.New(rand.NewPCG(1, 1)), once.Input); !rules.Strict() && validator.Validate(instance.Raw()) != nil {
			t.Errorf("%s: %s refuses %s", rules.Name, once.Input, instance)
		}
		if twice := rules.Adapt(&manifest.Entry{Name: "tool", InputSchema: once.Input.Raw()}); !rules.Strict() && (twice.Violations != nil || !jsontree.Equal(once.Input, twice.Input)) {
			t.Errorf("%s: the export has the violations %v", rules.Name, twice.Violations)
		}
	}
}

func TestOpenAIStrictRequiresAll(t *testing.T) {
	tool := OpenAIStrict.Adapt(&manifest.Entry{Name: "tool", InputSchema: []byte(input)})
	validator := schematest.CheckSchema(t, tool.Input.Raw())
	for instance, valid := range map[string]bool{
		`{"tree":{"size":null},"tags":[],"note":null}`: true, `{"tree":{"size":1},"tags":[]}`: false, `{"tree":{},"tags":[],"note":""}`: false,
	} {
		if err := validator.Validate([]byte(instance)); (err == nil) != valid {
			t.Errorf("%s: got %v, want valid to be %v", instance, err, valid)
		}
	}
}
