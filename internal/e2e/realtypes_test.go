//go:build integration

package e2e

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/toolvet/toolvet/internal/driver/load"
	"github.com/toolvet/toolvet/internal/schema/schematest"
	"github.com/toolvet/toolvet/internal/support/jsontree"
	"github.com/toolvet/toolvet/manifest"
)

func TestRealTypes(t *testing.T) {
	t.Parallel()
	p := process{dir: abs(t, "testdata/realtypes")}
	text := compareLoaders(t, load.Config{Dir: p.dir}, ".")
	doc, err := manifest.Read(strings.NewReader(p.run(t, toolvet, "export")))
	if err != nil {
		t.Fatal(err)
	}
	for _, comment := range []string{
		"List of containers belonging to the pod.",                      // k8s.io/api
		"Name must be unique within a namespace.",                       // k8s.io/apimachinery, which it imports
		"StateReason can be one of",                                     // go-github
		"An opaque token representing the current pagination position.", // go-sdk
	} {
		if !strings.Contains(text, comment) {
			t.Errorf("the document lacks the comment %q", comment)
		}
	}

	r, inputs := rand.New(rand.NewPCG(1, 0)), make(map[string][]json.RawMessage)
	for _, tool := range doc.AllTools() {
		if tool.Unresolved != nil {
			t.Errorf("%s has unresolved %v", tool.Name, tool.Unresolved)
		}
		validator := schematest.CheckSchema(t, tool.InputSchema)
		for range 20 {
			input := schematest.Instance(r, jsontree.FromRaw(tool.InputSchema)).Raw()
			if err := validator.Validate(input); err != nil {
				t.Fatalf("%s: the generated instance is not valid: %v", tool.Name, err)
			}
			inputs[tool.Name] = append(inputs[tool.Name], input)
		}
	}
	request, err := json.Marshal(inputs)
	if err != nil {
		t.Fatal(err)
	}
	p.stdin = string(request)
	var outputs map[string][]json.RawMessage
	if err := json.Unmarshal([]byte(p.run(t, "go", "run", ".")), &outputs); err != nil || len(outputs) != len(doc.Tools) {
		t.Fatalf("got values of %d types: %v", len(outputs), err)
	}
	for name, values := range outputs {
		validator := schematest.CheckSchema(t, doc.Tools[name].OutputSchema)
		for _, value := range values {
			if err := validator.Validate(value); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}
