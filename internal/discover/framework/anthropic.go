package framework

import (
	"go/types"
	"slices"

	"github.com/invopop/jsonschema"

	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/discover/track"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/eval/library"
	"github.com/toolvet/toolvet/internal/schema"
	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// This file is the model of Anthropic's SDK, in which a tool is defined in one of two ways:
//
//	anthropic.ToolParam{Name: "search", InputSchema: schema}            // registered when a request with it is sent
//	toolrunner.NewBetaToolFromJSONSchema("search", "...", handler)      // registered by this call

// anthropicModule is the module path of Anthropic's SDK.
const anthropicModule = "github.com/anthropics/anthropic-sdk-go"

// anthropicRoots has the import path of the SDK's root package in each major version.
var anthropicRoots = []string{anthropicModule, anthropicModule + "/v2"}

var anthropic = framework{
	module: anthropicModule, install: installAnthropic, surface: surface{tools: []string{"BetaTool"}},
	packages: []string{anthropicRoots[0], anthropicRoots[1], anthropicRoots[0] + "/toolrunner", anthropicRoots[1] + "/toolrunner"},
}

func installAnthropic(env *env) {
	tool := track.PlainForm(kinds.Tool, "anthropic")
	register := func(c *eval.Call, input *library.Encoded) eval.Value {
		env.Register(c.Machine, tool, track.Plain(c.Arg(0), c.Arg(1), env.AsValue(c.Machine, input), track.None), nil, c.Arg(len(c.Args)-1))
		return registeredToolValue(c)
	}
	for _, root := range anthropicRoots {
		env.DefineGoals(root+"/toolrunner", map[string]eval.Builtin{
			"NewBetaToolFromJSONSchema": func(c *eval.Call) eval.Value {
				return library.OK(register(c, env.Derive(c.Machine, c.Type(0), anthropicModule, env.anthropicSchema)))
			},
			"NewBetaToolFromBytes": func(c *eval.Call) eval.Value {
				input := env.Parse(c.Machine, c.Arg(2))
				if input.Tree.Is(jsontree.KindObject) {
					input.Tree = env.afterAnthropicDecoding(input.Tree.Clone())
				}
				return library.OK(register(c, input))
			},
			"NewBetaTool": func(c *eval.Call) eval.Value { return register(c, env.anthropicInput(c.Machine, c.Arg(2))) },
		})
		installOptionals(env, root)
		env.Fallbacks[root] = env.registerSentTools
		for _, name := range []string{"ToolParam", "BetaToolParam"} {
			env.Track(root+"."+name, &track.Form{Kind: kinds.Tool, Library: "anthropic", Read: func(r *track.Reader, v eval.Value) {
				r.Description = r.ReadText("description", r.Machine.Field(v, "Description", "Value"))
				r.ReadInput(env.anthropicInput(r.Machine, r.Machine.Field(v, "InputSchema")))
				r.Strict = r.ReadFlag("strict", r.Machine.Field(v, "Strict", "Value"))
				r.DeferLoading = r.ReadFlag("defer_loading", r.Machine.Field(v, "DeferLoading", "Value"))
			}})
		}
		union := func(param string) eval.Builtin {
			return func(c *eval.Call) eval.Value {
				return new(eval.Struct).With("OfTool", c.New(c.NewStruct(ir.Hidden(root, param), []string{"InputSchema", "Name"}, c.Args)))
			}
		}
		env.DefineGoals(root, map[string]eval.Builtin{"ToolUnionParamOfTool": union("ToolParam"), "BetaToolUnionParamOfTool": union("BetaToolParam")})
	}
}

// installOptionals adds builtins for the constructors of optional values, such as String and param.NewOpt, which
// Anthropic's and OpenAI's SDKs have in common. The result is a struct with the value in its field Value.
func installOptionals(env *env, root string) {
	optional := func(c *eval.Call) eval.Value {
		return new(eval.Struct).With("Value", c.Arg(0)).With("status", eval.Int(2))
	}
	env.Define(root, map[string]eval.Builtin{"String": optional, "Bool": optional, "Int": optional, "Float": optional, "Opt": optional})
	env.Define(root+"/packages/param", map[string]eval.Builtin{"NewOpt": optional})
}

// anthropicInput returns the JSON of a ToolInputSchemaParam.
func (env *env) anthropicInput(m *eval.Machine, param eval.Value) *library.Encoded {
	return env.Build(m, func(e *library.Encoder) *jsontree.Value {
		if u, unknown := param.(*eval.Unknown); unknown {
			return e.Value(ir.AnyType, u)
		}
		object := jsontree.Object().SetText("type", "object")
		properties, required := m.Field(param, "Properties"), m.Field(param, "Required")
		e.MemberUnless(m.IsZeroValue(properties), object, "properties", ir.AnyType, properties)
		e.MemberUnless(m.IsZeroValue(required), object, "required", ir.SliceOf(ir.StringType), required)
		return withExtras(e, object, m.Field(param, "ExtraFields"))
	})
}

// afterAnthropicDecoding edits a schema, in place, into what the SDK sends after decoding it into a BetaToolInputSchemaParam.
// Before v1.75.0, only the keywords type, properties and required survive that.
func (env *env) afterAnthropicDecoding(s *jsontree.Value) *jsontree.Value {
	if !env.AtLeast(anthropicModule, "v1.75.0") {
		s.Members = slices.DeleteFunc(s.Members, func(m jsontree.Member) bool {
			return m.Key != "type" && m.Key != "properties" && m.Key != "required"
		})
	}
	if s.Get("type") == nil {
		s.SetText("type", "object")
	}
	return s
}

// anthropicSchema derives the input schema that NewBetaToolFromJSONSchema gives for a type.
func (env *env) anthropicSchema(t types.Type) *track.Derived {
	reflector := schema.Invopop{Library: "the tool runner", V014: env.AtLeast(invopopModule, "v0.14.0"), RequiredByTag: true}
	d := env.Infer(t, reflector, schema.Input)
	if d.Tree == nil {
		return d
	}
	if d.Tree.Get("type").Str() != "object" {
		return &track.Derived{Unresolved: true}
	}
	known := setInvopopID(d.Tree.SetText("$schema", jsonschema.Version), t)
	d.Tree = env.afterAnthropicDecoding(d.Tree)
	if !known && d.Tree.Get("$id") != nil {
		return &track.Derived{Unresolved: true, Results: d.Results}
	}
	return d
}
