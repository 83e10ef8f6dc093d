package framework

import (
	"go/types"
	"slices"

	"github.com/invopop/jsonschema"

	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/eval/library"
	"github.com/toolvet/toolvet/internal/jsontree"
	"github.com/toolvet/toolvet/internal/schema"
)

// Anthropic's SDK: the tools of a request, and its tool runner.
const anthropicModule = "github.com/anthropics/anthropic-sdk-go"

var anthropicRoots = []string{anthropicModule, anthropicModule + "/v2"}

var anthropic = framework{
	module: anthropicModule, install: installAnthropic, surface: surface{tools: []string{"BetaTool"}},
	packages: []string{anthropicRoots[0], anthropicRoots[1], anthropicRoots[0] + "/toolrunner", anthropicRoots[1] + "/toolrunner"},
}

func installAnthropic(env *env) {
	tool := plainForm(kinds.Tool, "anthropic")
	register := func(c *eval.Call, input *library.Encoded) eval.Value {
		env.register(c.Machine, tool, plain(c.Arg(0), c.Arg(1), env.asValue(c.Machine, input), none), nil, c.Arg(len(c.Args)-1))
		return forwardedTool(c)
	}
	for _, root := range anthropicRoots {
		env.defineGoals(root+"/toolrunner", map[string]eval.Builtin{
			"NewBetaToolFromJSONSchema": func(c *eval.Call) eval.Value {
				return library.OK(register(c, env.derive(c.Machine, c.Type(0), anthropicModule, env.anthropicSchema)))
			},
			"NewBetaToolFromBytes": func(c *eval.Call) eval.Value {
				input := env.Parse(c.Machine, c.Arg(2))
				if input.Tree.Is(jsontree.KindObject) {
					input.Tree = env.anthropicParam(input.Tree.Clone())
				}
				return library.OK(register(c, input))
			},
			"NewBetaTool": func(c *eval.Call) eval.Value { return register(c, env.anthropicInput(c.Machine, c.Arg(2))) },
		})
		installOptionals(env, root)
		env.fallbacks[root] = env.sends
		for _, name := range []string{"ToolParam", "BetaToolParam"} {
			env.track(root+"."+name, &form{kind: kinds.Tool, library: "anthropic", read: func(r *reader, v eval.Value) {
				r.Description = r.text("description", r.m.Field(v, "Description", "Value"))
				r.input(env.anthropicInput(r.m, r.m.Field(v, "InputSchema")))
				r.Strict = r.flag("strict", r.m.Field(v, "Strict", "Value"))
				r.DeferLoading = r.flag("defer_loading", r.m.Field(v, "DeferLoading", "Value"))
			}})
		}
		union := func(param string) eval.Builtin {
			return func(c *eval.Call) eval.Value {
				return new(eval.Struct).With("OfTool", c.New(c.NewStruct(ir.Hidden(root, param), []string{"InputSchema", "Name"}, c.Args)))
			}
		}
		env.defineGoals(root, map[string]eval.Builtin{"ToolUnionParamOfTool": union("ToolParam"), "BetaToolUnionParamOfTool": union("BetaToolParam")})
	}
}

// installOptionals describes the optional values of a generated SDK, which keep theirs in the field Value.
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

// anthropicParam returns what is left of a schema after a trip through BetaToolInputSchemaParam.
func (env *env) anthropicParam(s *jsontree.Value) *jsontree.Value {
	if !env.atLeast(anthropicModule, "v1.75.0") {
		s.Members = slices.DeleteFunc(s.Members, func(m jsontree.Member) bool {
			return m.Key != "type" && m.Key != "properties" && m.Key != "required"
		})
	}
	if s.Get("type") == nil {
		s.SetText("type", "object")
	}
	return s
}

func (env *env) anthropicSchema(t types.Type) *derived {
	reflector := schema.Invopop{Library: "the tool runner", V014: env.atLeast(invopopModule, "v0.14.0"), RequiredByTag: true}
	d := env.infer(t, reflector, schema.Input)
	if d.tree == nil {
		return d
	}
	if d.tree.Get("type").Str() != "object" {
		return &derived{unresolved: true}
	}
	known := setInvopopID(d.tree.SetText("$schema", jsonschema.Version), t)
	d.tree = env.anthropicParam(d.tree)
	if !known && d.tree.Get("$id") != nil {
		return &derived{unresolved: true, results: d.results}
	}
	return d
}
