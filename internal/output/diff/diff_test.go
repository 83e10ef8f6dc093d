package diff

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/toolvet/toolvet/internal/schema/schematest"
	"github.com/toolvet/toolvet/internal/support/jsontree"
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
		{`{"allOf":[{"$ref":"#/$defs/a"}],"$defs":{"a":{"type":"string"}}}`, `{"allOf":[{"$ref":"#/$defs/a"}],"$defs":{"a":{}}}`, Unclassified, Unclassified},
		{`{"$ref":"#"}`, `{"$ref":"#"}`, "", ""},
		{`{"items":[{"type":"string"}]}`, `{"items":[{"type":"integer"}]}`, Unclassified, Unclassified},
		{`{"$ref":"#a","$defs":{"x":{"$anchor":"a","type":"string"}}}`, `{"$ref":"#a","$defs":{"x":{"$anchor":"a","type":"null"}}}`, Breaking, Breaking},
		{`{"$ref":"#/$defs/P[a.com/m.I]","$defs":{"P[a.com/m.I]":{"type":"string"}}}`, `{"$ref":"#/$defs/P[a.com/m.I]","$defs":{"P[a.com/m.I]":{"type":"null"}}}`, Breaking, Breaking},
		{`{"$ref":"other","$defs":{"x":{"$id":"other","type":"string"}}}`, `{"$ref":"other","$defs":{"x":{"$id":"other"}}}`, Unclassified, Unclassified},
		{`{"minimum":1,"exclusiveMinimum":false}`, `{"minimum":1,"exclusiveMinimum":true}`, Breaking, Compatible},
		{`{"minimum":"1"}`, `{"minimum":"2"}`, Unclassified, Unclassified},
		{`{"type":"object"}`, `{"type":"object","propertyNames":false}`, Breaking, Compatible},
		{`{"type":"string"}`, `{"type":"string","x-mcp-header":"a"}`, Unclassified, Unclassified},
		{`{"properties":{"dry":{"default":true}}}`, `{"properties":{"dry":{"default":false}}}`, Breaking, Compatible},
		{`{"properties":{"n":{}},"required":["n"]}`, `{"properties":{"n":{"default":5}}}`, Compatible, Breaking},
		{`{"additionalProperties":true}`, `{"additionalProperties":true,"properties":{"a":{"type":"string"}}}`, Compatible, Compatible},
		{`{"enum":["a","b"]}`, `{"type":"string","enum":["a","b"]}`, "", ""},
		{`{"anyOf":[` + card + `,` + bank + `]}`, `{"oneOf":[` + bank + `,` + cash + `,` + card + `]}`, Compatible, Breaking},
		{`{"anyOf":[` + card + `,` + bank + `,{"type":"null"}]}`, `{"anyOf":[` + card + `,{"type":"null"}]}`, Breaking, Compatible},
	} {
		before, after := parse(c.before), parse(c.after)
		input, output := Compare(document(before, nil), document(after, nil)), Compare(document(nil, before), document(nil, after))
		output = slices.DeleteFunc(output, func(c Change) bool { return strings.Contains(c.Message, `"result"`) })
		if worst(input) != c.input || worst(output) != c.output {
			t.Errorf("%s to %s:\n%v\n%v\nwant %q and %q", c.before, c.after, input, output, c.input, c.output)
		}
	}
}

const (
	card = `{"type":"object","properties":{"type":{"const":"card"},"number":{"type":"string"}},"required":["type"]}`
	bank = `{"type":"object","properties":{"type":{"const":"bank"},"number":{"type":"integer"}},"required":["type"]}`
	cash = `{"type":"object","properties":{"type":{"enum":["cash"]}},"required":["type"]}`
)

func TestEntries(t *testing.T) {
	for _, c := range []struct{ before, after, want string }{
		{`"output_schema":{"anyOf":[{"type":"object"},{"type":"null"}]}`, `"output_schema":{"type":"object"}`, `breaking: tool "t": output is no longer under the key "result"`},
		{`"output_schema":{}`, `"output_schema":{"type":"object"}`, `breaking: tool "t": output is no longer under the key "result"`},
		{`"annotations":{"readOnlyHint":true}`, `"title":""`, `breaking: tool "t" lost the annotation readOnlyHint true`},
		{`"annotations":{"destructiveHint":false}`, `"annotations":{"destructiveHint":true}`, `breaking: tool "t" changed its annotation destructiveHint`},
		{`"annotations":{"destructiveHint":false}`, `"title":""`, `breaking: tool "t" lost the annotation destructiveHint false`},
		{`"title":""`, `"annotations":{"readOnlyHint":true}`, `risky: tool "t" gained the annotation readOnlyHint true`},
		{`"metadata":{"team":"a"}`, `"metadata":{"team":"b"}`, `compatible: tool "t" changed its metadata team from "a" to "b"`},
		{`"execution":{"taskSupport":"optional"}`, `"execution":{"taskSupport":"required"}`, `unclassified: tool "t" has a change to its execution`},
		{`"aliases":["old"]`, `"title":""`, `breaking: tool "t" no longer answers to the name "old"`},
	} {
		read := func(keys string) *manifest.Document {
			doc, err := manifest.Read(strings.NewReader(`{"version":1,"tools":{"t":{` + keys + `}}}`))
			if err != nil {
				t.Fatal(err)
			}
			return doc
		}
		changes := Compare(read(c.before), read(c.after))
		if !slices.ContainsFunc(changes, func(change Change) bool { return strings.HasPrefix(change.String(), c.want) }) {
			t.Errorf("%s to %s: got %v, want %s", c.before, c.after, changes, c.want)
		}
	}
}

func TestRename(t *testing.T) {
	renamed := &manifest.Document{Tools: map[string]*manifest.Entry{"u": {Name: "u", Aliases: []string{"t"}}}}
	if changes := Compare(document(nil, nil), renamed); len(changes) != 1 || changes[0].Impact != Compatible {
		t.Errorf("got %v, want one compatible change", changes)
	}
}

var leaves = []string{
	`{"anyOf":[` + card + `,` + bank + `]}`, `{"oneOf":[` + cash + `,` + card + `,{"type":"null"}]}`, card, `{"enum":[1.5,2]}`,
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
	`{"type":"number"}`, `{"type":["string","null"]}`, `{"propertyNames":false}`, `{"type":"string"}`, `{"description":"edited"}`, `{"prefixItems":[{"type":"boolean"}]}`,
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

// opened returns a schema as one who receives values reads it: a property that it does not know is ignored.
func opened(s *jsontree.Value) *jsontree.Value {
	s = s.Clone()
	s.Walk(func(_ string, at jsontree.Child) {
		if at.Schema.Get("additionalProperties").IsFalse() {
			at.Schema.Delete("additionalProperties")
		}
	})
	return s
}

// TestCompatibleMeansCompatible: if diff finds nothing wrong with a change, every old argument is still valid, and every new result was.
func TestCompatibleMeansCompatible(t *testing.T) {
	for _, side := range []string{"input", "output"} {
		t.Run(side, func(t *testing.T) {
			t.Parallel()
			compatible, broken := 0, 0
			for seed := range uint64(1000) {
				r := rand.New(rand.NewPCG(seed, 0))
				before := randomSchema(r, 0).Set("$defs", jsontree.Object().Set("node", randomSchema(r, 0)))
				after := before.Clone()
				for range 1 + r.IntN(2) {
					mutate(r, after)
				}
				changes, sender, receiver := Compare(document(before, nil), document(after, nil)), before, after
				if side == "output" {
					changes, sender, receiver = Compare(document(nil, before), document(nil, after)), after, opened(before)
				}
				passes, refused := worst(changes) == Compatible || worst(changes) == "", findRefused(t, r, sender, receiver)
				switch {
				case passes && refused != nil:
					t.Fatalf("seed %d: %s is refused, yet the changes are %v\nbefore: %s\nafter:  %s", seed, refused, changes, before, after)
				case passes:
					compatible++
				case refused != nil:
					broken++
				}
			}
			if t.Logf("%d changes passed, and %d broke a value", compatible, broken); compatible < 130 || broken < 70 {
				t.Error("the generator makes too few of one kind")
			}
		})
	}
}

// findRefused looks for a value that one schema allows and another does not.
func findRefused(t *testing.T, r *rand.Rand, sender, receiver *jsontree.Value) *jsontree.Value {
	t.Helper()
	sends, receives := schematest.Compile(t, sender.Raw(), ""), schematest.Compile(t, receiver.Raw(), "")
	for range 20 {
		if value := schematest.Instance(r, sender); sends.Validate(value.Raw()) == nil && receives.Validate(value.Raw()) != nil {
			return value
		}
	}
	return nil
}
