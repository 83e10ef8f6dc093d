package validate

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/toolvet/toolvet/internal/support/jsontree"
	"github.com/toolvet/toolvet/internal/support/spell"
)

// This file judges a schema by its meta-schema.

var (
	current = metaSchema(jsonschema.Draft2020)
	// older has the other drafts, by the part of $schema that tells them apart.
	older = map[string]func() *jsonschema.Schema{
		"/draft-04/": metaSchema(jsonschema.Draft4), "/draft-06/": metaSchema(jsonschema.Draft6),
		"/draft-07/": metaSchema(jsonschema.Draft7), "/2019-09/": metaSchema(jsonschema.Draft2019),
	}
)

// metaSchema compiles, on first use, the validator's own copy of a meta-schema.
func metaSchema(draft *jsonschema.Draft) func() *jsonschema.Schema {
	return sync.OnceValue(func() *jsonschema.Schema { return jsonschema.NewCompiler().MustCompile(draft.String()) })
}

// Keywords says why the meta-schema refuses one of a schema's own keywords, or returns nil. The schemas inside it are
// left for calls of their own. The draft is the one that the root names, or 2020-12 if it names none or is nil.
//
// Three things pass that other code reports in better words: a pattern, a repeat in required, and an enum's values.
func Keywords(s, root *jsontree.Value) error {
	if !s.IsSchema() {
		return fmt.Errorf("a schema is a JSON object, not %s", s.TypeName())
	}
	meta := current
	for mark, draft := range older {
		if strings.Contains(root.Get("$schema").Str(), mark) {
			meta = draft
		}
	}
	for _, m := range s.Pairs() {
		if fits(meta(), m) {
			continue
		}
		for _, name := range s.Types() {
			if m.Key == "type" && !slices.Contains(jsontree.TypeNames, name) {
				return fmt.Errorf("%q is not a JSON type%s", name, spell.Hint(name, jsontree.TypeNames, ""))
			}
		}
		if m.Key == "items" && m.Value.Is(jsontree.KindArray) {
			return errors.New("items takes one schema, and prefixItems a list")
		}
		return fmt.Errorf("%s cannot be %s", m.Key, m.Value)
	}
	return nil
}

// verdicts has what each meta-schema has said of each outline of a keyword. A program's schemas have few between them.
var verdicts sync.Map

func fits(meta *jsonschema.Schema, m jsontree.Member) bool {
	type question struct {
		meta         *jsonschema.Schema
		key, outline string
	}
	q := question{meta, m.Key, outline(m).String()}
	if verdict, known := verdicts.Load(q); known {
		return verdict.(bool)
	}
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(q.outline))
	object := map[string]any{m.Key: value}
	if bound, isFlag := strings.CutPrefix(m.Key, "exclusiveM"); isFlag {
		object["m"+bound] = json.Number("0") // draft 4 allows the flag only beside its bound
	}
	verdict := err == nil && meta.Validate(object) == nil
	verdicts.Store(q, verdict)
	return verdict
}

// outline returns a keyword's value with plain stand-ins for the parts that are not judged here.
func outline(m jsontree.Member) *jsontree.Value {
	v := m.Value
	isNames := v.Is(jsontree.KindArray) && len(v.StringItems()) == len(v.Items)
	switch {
	case v.Is(jsontree.KindString) && m.Key != "type" && m.Key != "$schema" && m.Key != "$id":
		return jsontree.String("a")
	case v.Is(jsontree.KindNumber) && v.Rat() == nil: // it would take long to expand
		return jsontree.Number("1")
	case m.Key == "required" && isNames, m.Key == "enum" && v.Is(jsontree.KindArray):
		return jsontree.Strings("a")
	case v.Is(jsontree.KindObject) && m.Key != "dependentRequired":
		return jsontree.Object()
	case v.Is(jsontree.KindArray) && m.Key != "type" && m.Key != "required":
		return jsontree.Array(slices.Repeat([]*jsontree.Value{jsontree.Object()}, min(len(v.Items), 1))...)
	}
	return v
}
