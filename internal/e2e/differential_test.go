package e2e

import (
	"encoding/json"
	"flag"
	"go/version"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/toolvet/toolvet/analyzer"
	"github.com/toolvet/toolvet/internal/schema/schematest"
	"github.com/toolvet/toolvet/internal/support/jsontree"
	"github.com/toolvet/toolvet/manifest"
)

var (
	typeCount = flag.Int("types", 400, "how many random types the differential test generates")
	typeSeed  = flag.Uint64("seed", 1, "the seed of the random types, schemas and edits")
)

// TestDifferential has the real encoding/json judge the schemas of random types.
func TestDifferential(t *testing.T) {
	t.Parallel()
	const batch = 1000 // types in one program
	var total tally
	for done := 0; done < *typeCount && !t.Failed(); done += batch {
		total.judge(t, *typeSeed+uint64(done), min(batch, *typeCount-done))
	}
	t.Logf("%+v", total)
}

type tally struct{ types, values, wrongValues, inputs int }

func (n *tally) judge(t *testing.T, seed uint64, count int) {
	t.Helper()
	dir := copyDir(t, "testdata/differential")
	write(t, filepath.Join(dir, "go.mod"), "module example.com/differential\n\ngo "+strings.TrimPrefix(version.Lang(runtime.Version()), "go")+"\n")
	write(t, filepath.Join(dir, "generated.go"), generateTypes(seed, count))
	doc, err := analyzer.Load(t.Context(), analyzer.Config{Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	r := rand.New(rand.NewPCG(seed, 0))
	inputs := make([][]json.RawMessage, len(doc.Tools))
	for i := range inputs {
		inputs[i] = validInputs(t, r, doc.Tools[strconv.Itoa(i)])
	}
	request, err := json.Marshal(inputs)
	if err != nil {
		t.Fatal(err)
	}
	var verdicts []struct {
		Values []json.RawMessage
		Errors []string
	}
	if err := json.Unmarshal([]byte(process{dir: dir, stdin: string(request)}.run(t, "go", "run", ".")), &verdicts); err != nil {
		t.Fatal(err)
	}
	for i, verdict := range verdicts {
		tool := doc.Tools[strconv.Itoa(i)]
		for j, message := range verdict.Errors {
			if n.inputs++; message != "" {
				t.Errorf("seed %d, type %d: %s is valid, but does not decode: %s", seed, i, inputs[i][j], message)
			}
		}
		n.checkOutputs(t, tool, verdict.Values)
		if n.types++; t.Failed() {
			t.Fatalf("seed %d, type %d\ninput: %s\noutput: %s", seed, i, tool.InputSchema, tool.OutputSchema)
		}
	}
}

// validInputs returns instances of a tool's input schema, and whichever spoiled ones it still takes.
func validInputs(t *testing.T, r *rand.Rand, tool *manifest.Entry) []json.RawMessage {
	t.Helper()
	validator, schema := schematest.CheckSchema(t, tool.InputSchema), jsontree.FromRaw(tool.InputSchema)
	var inputs []json.RawMessage
	for range 6 {
		instance := schematest.Instance(r, schema)
		if err := validator.Validate(instance.Raw()); err != nil {
			t.Fatalf("tool %s: the generated instance %s is not valid: %v", tool.Name, instance, err)
		}
		inputs = append(inputs, instance.Raw())
		for _, m := range instance.Members {
			if spoiled := instance.Clone().Set(m.Key, otherKind(m.Value)).Raw(); validator.Validate(spoiled) == nil {
				inputs = append(inputs, spoiled)
			}
		}
	}
	return inputs
}

func otherKind(v *jsontree.Value) *jsontree.Value {
	if v.Kind == jsontree.KindBool {
		return jsontree.Number("1.5")
	}
	return jsontree.Bool(true)
}

func (n *tally) checkOutputs(t *testing.T, tool *manifest.Entry, values []json.RawMessage) {
	t.Helper()
	validator := schematest.CheckSchema(t, tool.OutputSchema)
	for _, value := range values {
		if n.values++; validator.Validate(value) != nil {
			t.Errorf("%s was marshalled, but is not valid: %v", value, validator.Validate(value))
		}
	}
	keys := func(object *jsontree.Value) (keys []string) {
		for _, m := range object.Pairs() {
			keys = append(keys, m.Key)
		}
		return keys
	}
	schema, zero, full := jsontree.FromRaw(tool.OutputSchema), jsontree.FromRaw(values[0]), jsontree.FromRaw(values[1])
	if want, got := keys(full), keys(schema.Get("properties")); !slices.Equal(got, want) {
		t.Errorf("the properties are %q, but encoding/json writes %q", got, want)
	}
	for _, key := range keys(zero) {
		// Under omitzero, a type's IsZero method may keep a zero value.
		if !schema.Requires(key) && zero.Get(key).Kind != jsontree.KindNull {
			t.Errorf("%q is not required, but even the zero value has it", key)
		}
	}
	for _, m := range full.Members {
		if m.Key == "Loose" || m.Value.Kind == jsontree.KindNull {
			continue
		}
		if n.wrongValues++; validator.Validate(full.Clone().Set(m.Key, otherKind(m.Value)).Raw()) == nil {
			t.Errorf("%q takes a value of the wrong type", m.Key)
		}
	}
}
