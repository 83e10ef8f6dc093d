package format

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/output/provider"
	"github.com/toolvet/toolvet/internal/support/jsontree"
	"github.com/toolvet/toolvet/manifest"
)

func each(tools []*provider.Tool, convert func(*provider.Tool) *jsontree.Value) *jsontree.Value {
	list := jsontree.Array()
	for _, t := range tools {
		list.Items = append(list.Items, convert(t))
	}
	return list
}

func named(t *provider.Tool) *jsontree.Value {
	return jsontree.Object().SetText("name", t.Name).SetText("description", t.Description)
}

// flag returns true, or nil to leave a key out.
func flag(set bool) *jsontree.Value {
	if !set {
		return nil
	}
	return jsontree.Bool(true)
}

// mcp returns the result of tools/list. The older revision ignores the keys that the newer one requires.
func mcp(tools []*provider.Tool, _ Options) *jsontree.Value {
	return listResult(kinds.Tool, each(tools, (*provider.Tool).MCP))
}

func listResult(kind kinds.Kind, items *jsontree.Value) *jsontree.Value {
	return jsontree.Object().Set(kind.Section().List.Key, items).
		SetText("resultType", "complete").Set("ttlMs", jsontree.Number("0")).SetText("cacheScope", "private")
}

// mcpList returns the format that is the result of one of MCP's other calls that list.
func mcpList(kind kinds.Kind) func(*manifest.Document, Options, *Output) error {
	return func(doc *manifest.Document, opts Options, out *Output) (err error) {
		items := jsontree.Array()
		for _, e := range kind.Section().Sorted(doc) {
			items.Items = append(items.Items, provider.Item(kind, e))
			if e.Unresolved != nil {
				out.Warn("%s %q is exported without what is not known from source: %s", kind, kinds.Key(e), strings.Join(e.Unresolved, ", "))
			}
			out.WarnOfVariants(kind, e)
		}
		out.WarnOfUnnamed(doc, func(other kinds.Kind) bool { return other == kind })
		out.Data, err = jsontree.Encode(listResult(kind, items), opts.Indent)
		return err
	}
}

// openAI returns the tools parameter of Chat Completions.
func openAI(tools []*provider.Tool, _ Options) *jsontree.Value {
	return each(tools, func(t *provider.Tool) *jsontree.Value {
		return jsontree.Object().SetText("type", "function").Set("function", named(t).Set("parameters", t.Input).Set("strict", flag(t.Strict)))
	})
}

// openAIResponses returns the tools parameter of Responses, which may try strict mode unless told not to.
func openAIResponses(tools []*provider.Tool, opts Options) *jsontree.Value {
	return each(tools, func(t *provider.Tool) *jsontree.Value {
		return jsontree.Object().SetText("type", "function").SetText("name", t.Name).SetText("description", t.Description).
			Set("parameters", t.Input).Set("strict", jsontree.Bool(t.Strict)).
			Set("output_schema", outputSchema(t, opts)).Set("defer_loading", deferLoading(t, opts))
	})
}

// anthropic returns the tools parameter of Messages.
func anthropic(tools []*provider.Tool, opts Options) *jsontree.Value {
	return each(tools, func(t *provider.Tool) *jsontree.Value {
		return named(t).Set("input_schema", t.Input).Set("strict", flag(t.Strict)).
			Set("input_examples", inputExamples(t, opts)).Set("defer_loading", deferLoading(t, opts))
	})
}

// gemini returns the tools parameter of generateContent, whose proto requires a description.
func gemini(tools []*provider.Tool, opts Options) *jsontree.Value {
	if len(tools) == 0 {
		return jsontree.Array()
	}
	declarations := each(tools, func(t *provider.Tool) *jsontree.Value {
		return named(t).SetText("description", cmp.Or(t.Description, t.Title, t.Name)).Set("parametersJsonSchema", t.Input).Set("responseJsonSchema", outputSchema(t, opts))
	})
	return jsontree.Array(jsontree.Object().Set("functionDeclarations", declarations))
}

// bedrock returns the toolConfig parameter of Converse.
func bedrock(tools []*provider.Tool, _ Options) *jsontree.Value {
	return jsontree.Object().Set("tools", each(tools, func(t *provider.Tool) *jsontree.Value {
		return jsontree.Object().Set("toolSpec", named(t).Set("inputSchema", jsontree.Object().Set("json", t.Input)).Set("strict", flag(t.Strict)))
	}))
}

// conversimple returns the tools of a register_conversation_tools event as its
// SDK writes them: sync tools first, and nothing nullable or closed.
func conversimple(tools []*provider.Tool, _ Options) *jsontree.Value {
	isAsync := func(t *provider.Tool) bool { return t.Async }
	ordered := slices.DeleteFunc(slices.Clone(tools), isAsync)
	ordered = append(ordered, slices.DeleteFunc(slices.Clone(tools), func(t *provider.Tool) bool { return !t.Async })...)
	return each(ordered, func(t *provider.Tool) *jsontree.Value {
		if t.Input.Get("additionalProperties").IsFalse() {
			t.Input.Delete("additionalProperties")
		}
		t.Input.Set("required", jsontree.Strings(t.Input.Get("required").StringItems()...))
		for _, m := range t.Input.Get("properties").Pairs() {
			if inner := m.Value.NonNull(); inner != m.Value {
				m.Value.Delete("anyOf")
				for _, outer := range m.Value.Members {
					inner.Set(outer.Key, outer.Value)
				}
				*m.Value = *inner
			}
		}
		return named(t).Set("description", jsontree.String(t.Description)).Set("parameters", t.Input)
	})
}

func outputSchema(t *provider.Tool, opts Options) *jsontree.Value {
	if !opts.OutputSchemas {
		return nil
	}
	s := provider.ResultSchema(t.Entry)
	if s.IsTrue() {
		return jsontree.Object()
	}
	return s
}

// inputExamples returns whole sets of arguments: those of a meta directive, or else the examples at the root of the input schema.
func inputExamples(t *provider.Tool, opts Options) *jsontree.Value {
	examples := cmp.Or(jsontree.FromRaw(t.Metadata["input_examples"]), jsontree.FromRaw(t.InputSchema).Get("examples"))
	if !opts.InputExamples || len(examples.Elems()) == 0 {
		return nil
	}
	return examples
}

func deferLoading(t *provider.Tool, opts Options) *jsontree.Value {
	return flag(opts.DeferLoading && (t.DeferLoading || jsontree.FromRaw(t.Metadata["defer_loading"]).IsTrue()))
}
