package framework

import (
	"go/types"
	"slices"

	"github.com/invopop/jsonschema"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/gosrc/typeref"
	"github.com/toolvet/toolvet/internal/jsontree"
	"github.com/toolvet/toolvet/internal/schema"
)

// The tool runner of Anthropic's SDK.
const (
	anthropicModule   = "github.com/anthropics/anthropic-sdk-go"
	anthropicRunnerV1 = anthropicModule + "/toolrunner"
	anthropicRunnerV2 = anthropicModule + "/v2/toolrunner"
	anthropicTool     = "anthropic tool"
)

var anthropic = framework{anthropicModule, []string{anthropicRunnerV1, anthropicRunnerV2}, installAnthropic}

func installAnthropic(env *Env) {
	env.readers[anthropicTool] = readPlain(entry.Tool, "anthropic")
	register := func(c *eval.Call, input eval.Value) eval.Value {
		c.Register(anthropicTool, plain(anthropicTool, c.Arg(0), c.Arg(1), input, nil), nil, c.Arg(len(c.Args)-1))
		return c.Unknown()
	}
	constructors := map[string]eval.Builtin{
		"NewBetaToolFromJSONSchema": func(c *eval.Call) eval.Value {
			return withoutError(register(c, c.Derive(0, anthropicTool, env.anthropicSchema)))
		},
		"NewBetaToolFromBytes": func(c *eval.Call) eval.Value {
			raw := asRaw(c.Arg(2))
			if tree := Encode(raw); tree.Is(jsontree.KindObject) {
				raw = &eval.Const{Kind: eval.KindString, Form: eval.RawJSON, Text: env.anthropicParam(tree).String()}
			}
			return withoutError(register(c, raw))
		},
		"NewBetaTool": func(c *eval.Call) eval.Value {
			param := c.Freeze(c.Arg(2))
			input := eval.Map().With("type", eval.String("object")).
				With("properties", eval.Field(param, "Properties")).With("required", eval.Field(param, "Required"))
			switch extra := eval.Field(param, "ExtraFields").(type) {
			case *eval.Unknown:
				return register(c, extra)
			case *eval.Compound:
				for i, key := range extra.Keys {
					input = input.With(key, extra.Elems[i])
				}
			}
			return register(c, input)
		},
	}
	env.define(anthropicRunnerV1, constructors)
	env.define(anthropicRunnerV2, constructors)
}

// anthropicParam returns what is left of a schema after a trip through BetaToolInputSchemaParam.
func (env *Env) anthropicParam(s *jsontree.Value) *jsontree.Value {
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

func (env *Env) anthropicSchema(t types.Type) *eval.Schema {
	reflector := schema.Invopop{Library: "the tool runner", V014: env.atLeast(invopopModule, "v0.14.0"), RequiredByTag: true}
	s := env.infer(t, reflector, schema.Input)
	if s.Tree == nil {
		return s
	}
	if s.Tree.Get("type").Str() != "object" {
		return &eval.Schema{Unresolved: true}
	}
	s.Tree.SetText("$schema", jsonschema.Version)
	generic := false
	// The reflector makes an ID of the package path, which at run time is "main" for a command.
	if named, ok := types.Unalias(typeref.Deref(t)).(*types.Named); ok && named.Obj().Pkg().Name() != "main" {
		if id := jsonschema.ID("https://" + named.Obj().Pkg().Path()); id.Validate() == nil {
			s.Tree.SetText("$id", id.Add(jsonschema.ToSnakeCase(named.Obj().Name())).String())
			generic = named.TypeArgs().Len() > 0
		}
	}
	if s.Tree = env.anthropicParam(s.Tree); generic && s.Tree.Get("$id") != nil {
		return &eval.Schema{Unresolved: true, Result: s.Result} // the ID would spell the type arguments as reflect does
	}
	return s
}
