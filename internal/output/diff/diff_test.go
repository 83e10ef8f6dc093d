package diff

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/toolvet/toolvet/internal/jsontree"
	"github.com/toolvet/toolvet/internal/schema/schematest"
	"github.com/toolvet/toolvet/manifest"
)

func parse(text string) *jsontree.Value { return jsontree.FromRaw([]byte(text)) }

func document(input, output *jsontree.Value) *manifest.Document {
	return &manifest.Document{Tools: map[string]*manifest.Entry{"t": {InputSchema: input.Raw(), OutputSchema: output.Raw()}}}
}

func worst(changes []Change) Impact {
	for _, impact := range []Impact{Breaking, Unclassified, Compatible} {
		if slices.ContainsFunc(changes, func(c Change) bool { return c.Impact == impact }) {
			return impact
		}
	}
	return ""
}

func TestImpacts(t *testing.T) {
	for _, c := range []struct {
		before, after string
		input, output Impact
	}{
		{`{"type":"integer"}`, `{"type":"number"}`, Compatible, Breaking},
		{`{"type":["null","string"]}`, `{"anyOf":[{"type":"string"},{"type":"null"}]}`, "", ""},
		{`{"anyOf":[{"type":"string"},{"type":"null"}]}`, `{"type":"string"}`, Breaking, Compatible},
		{`true`, `{}`, "", ""},
		{`{}`, `{"type":"string"}`, Breaking, Compatible},
		{`{"type":"number","minimum":1}`, `{"type":"number","exclusiveMinimum":1}`, Breaking, Compatible},
		{`{"type":"integer","maximum":9007199254740993}`, `{"type":"integer","maximum":9007199254740992}`, Breaking, Compatible},
		{`{"type":"string"}`, `{"type":"string","minLength":0}`, "", ""},
		{`{"const":"a"}`, `{"enum":["a","b"]}`, Compatible, Breaking},
		{`{"type":"string","pattern":"a"}`, `{"type":"string","pattern":"b"}`, Unclassified, Unclassified},
		{`{"type":"object"}`, `{"type":"object","properties":{"a":{"type":"string"}}}`, Compatible, Compatible},
		{`{"type":"object","additionalProperties":{}}`, `{"type":"object","additionalProperties":{},"properties":{"a":{"type":"string"}}}`, Breaking, Compatible},
		{`{"oneOf":[{"$ref":"#/$defs/a"}],"$defs":{"a":{"type":"string"}}}`, `{"oneOf":[{"$ref":"#/$defs/a"}],"$defs":{"a":{}}}`, Unclassified, Unclassified},
		{`{"$ref":"#"}`, `{"$ref":"#"}`, "", ""},
	} {
		before, after := parse(c.before), parse(c.after)
		input, output := Compare(document(before, nil), document(after, nil)), Compare(document(nil, before), document(nil, after))
		if worst(input) != c.input || worst(output) != c.output {
			t.Errorf("%s to %s:\n%v\n%v\nwant %q and %q", c.before, c.after, input, output, c.input, c.output)
		}
	}
}

var leaves = []string{
	`{"type":"string"}`, `{"type":"integer"}`, `{"type":"number"}`, `{"type":"boolean"}`, `{}`, `{"type":["null","integer"]}`,
	`{"type":"string","enum":["a","b"]}`, `{"enum":[1,"a",null]}`, `{"type":"string","pattern":"^a+$"}`,
	`{"type":"integer","minimum":0,"maximum":7}`, `{"anyOf":[{"$ref":"#/$defs/node"},{"type":"null"}]}`,
	`{"anyOf":[{"type":"string","maxLength":1},{"type":"string","minLength":3}]}`, `{"oneOf":[{"type":"integer"},{"type":"boolean"}]}`,
}

func randomSchema(r *rand.Rand, depth int) *jsontree.Value {
	switch roll := r.IntN(7); {
	case depth == 0, depth < 3 && roll == 0:
		properties, required := jsontree.Object(), jsontree.Array()
		for i := range 1 + r.IntN(3) {
			if properties.Set("p"+strconv.Itoa(i), randomSchema(r, depth+1)); r.IntN(2) == 0 {
				required.Items = append(required.Items, jsontree.String("p"+strconv.Itoa(i)))
			}
		}
		s := parse(`{"type":"object"}`).Set("properties", properties).Set("required", required)
		return s.Set("additionalProperties", []*jsontree.Value{nil, jsontree.Bool(false)}[r.IntN(2)])
	case depth < 3 && roll == 1:
		return parse(`{"type":"array"}`).Set("items", randomSchema(r, depth+1))
	case depth < 3 && roll == 2:
		return parse(`{"type":"object"}`).Set("additionalProperties", randomSchema(r, depth+1))
	}
	return parse(leaves[r.IntN(len(leaves))])
}

var additions = []string{
	`{"minimum":1}`, `{"maximum":5}`, `{"exclusiveMaximum":7}`, `{"multipleOf":2}`, `{"minLength":1}`, `{"maxLength":2}`, `{"pattern":"^a"}`,
	`{"minItems":1}`, `{"maxItems":1}`, `{"uniqueItems":true}`, `{"const":"a"}`, `{"enum":["a",1,true]}`, `{"required":["p0"]}`,
	`{"additionalProperties":false}`, `{"maxProperties":1}`, `{"propertyNames":{"maxLength":1}}`, `{"not":{"const":1}}`,
	`{"type":"number"}`, `{"type":["string","null"]}`, `{"description":"edited"}`, `{"prefixItems":[{"type":"boolean"}]}`,
}

func mutate(r *rand.Rand, root *jsontree.Value) {
	var all []*jsontree.Value
	root.Walk(func(_ string, at jsontree.Child) {
		if at.Schema.Is(jsontree.KindObject) {
			all = append(all, at.Schema)
		}
	})
	switch s := all[r.IntN(len(all))]; r.IntN(5) {
	case 0:
		if s != root {
			*s = *randomSchema(r, 1)
		}
	case 1:
		if i := r.IntN(len(s.Members) + 1); i < len(s.Members) && s.Members[i].Key != "$defs" {
			s.Delete(s.Members[i].Key)
		}
	case 2:
		if s.Get("properties") != nil {
			s.Get("properties").Set("p"+strconv.Itoa(r.IntN(4)), randomSchema(r, 2))
		}
	default:
		m := parse(additions[r.IntN(len(additions))]).Members[0]
		s.Set(m.Key, m.Value)
	}
}

// TestCompatibleMeansCompatible: if diff finds nothing wrong with a change to an input, every old argument is still valid.
func TestCompatibleMeansCompatible(t *testing.T) {
	compatible, broken := 0, 0
	for seed := range uint64(2000) {
		r := rand.New(rand.NewPCG(seed, 0))
		before := randomSchema(r, 0).Set("$defs", jsontree.Object().Set("node", randomSchema(r, 0)))
		after := before.Clone()
		for range 1 + r.IntN(2) {
			mutate(r, after)
		}
		changes := Compare(document(before, nil), document(after, nil))
		passes := worst(changes) == Compatible || worst(changes) == ""
		if passes {
			compatible++
		}
		wasValid, isValid := schematest.Compile(t, before.Raw(), ""), schematest.Compile(t, after.Raw(), "")
		for range 20 {
			if arg := schematest.Instance(r, before).Raw(); wasValid.Validate(arg) == nil && isValid.Validate(arg) != nil {
				if broken++; passes {
					t.Fatalf("seed %d: %s is no longer valid, yet the changes are %v\nbefore: %s\nafter:  %s", seed, arg, changes, before, after)
				}
				break
			}
		}
	}
	if t.Logf("%d changes passed, and %d broke an argument", compatible, broken); compatible < 300 || broken < 300 {
		t.Error("the generator makes too few of one kind")
	}
}
