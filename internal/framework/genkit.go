package framework

import (
	"go/types"

	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/eval/library"
	"github.com/toolvet/toolvet/internal/jsontree"
	"github.com/toolvet/toolvet/internal/schema"
)

// Genkit. A flow is an agent.
const genkitModule = "github.com/firebase/genkit/go"

var genkit = framework{module: genkitModule, packages: []string{genkitModule + "/genkit", genkitModule + "/ai", genkitModule + "/core"}, install: installGenkit}

// A genkitOption is an option of a tool. It has a schema if it replaces the tool's input.
type genkitOption struct{ input eval.Value }

func installGenkit(env *env) {
	toolForm := plainForm(kinds.Tool, "genkit")
	flowForm := &form{kind: kinds.Agent, library: "genkit", read: func(r *reader, v eval.Value) {
		readPlain(r, v)
		r.Indescribable = true
	}}

	// The first index is that of the name, which may follow a registry.
	tool := func(first int, multipart bool) eval.Builtin {
		return func(c *eval.Call) eval.Value {
			input := env.genkitSchema(c, 0, schema.Input, kinds.Tool)
			for _, options := range c.Args[min(first+3, len(c.Args)):] {
				for _, item := range c.Items(options).List {
					if option, known := library.Data[genkitOption](item.Value); !known || item.Maybe && option.input != nil {
						input = c.Computed(item.Value)
					} else if option.input != nil {
						input = option.input
					}
				}
			}
			var output eval.Value = c.Unknown("genkit's own type for a response in several parts")
			if !multipart {
				output = env.genkitSchema(c, 1, schema.Output, kinds.Tool)
			}
			env.register(c.Machine, toolForm, plain(c.Arg(first), c.Arg(first+1), input, output), nil, c.Arg(first+2))
			return forwardedTool(c)
		}
	}
	withSchema := func(first int) eval.Builtin {
		return func(c *eval.Call) eval.Value {
			input, output := c.Box(ir.ObjectType, c.Arg(first+2)), env.genkitSchema(c, 0, schema.Output, kinds.Tool)
			env.register(c.Machine, toolForm, plain(c.Arg(first), c.Arg(first+1), input, output), nil, c.Arg(first+3))
			return forwardedTool(c)
		}
	}
	flow := func(first int) eval.Builtin {
		return func(c *eval.Call) eval.Value {
			input, output := env.genkitSchema(c, 0, schema.Input, kinds.Agent), env.genkitSchema(c, 1, schema.Output, kinds.Agent)
			env.register(c.Machine, flowForm, plain(c.Arg(first), none, input, output), nil, c.Arg(first+1))
			return library.Something(c)
		}
	}

	for _, pkg := range []string{"/genkit", "/ai"} {
		env.define(genkitModule+pkg, map[string]eval.Builtin{
			"DefineTool": tool(1, false), "DefineMultipartTool": tool(1, true), "DefineToolWithInputSchema": withSchema(1),
		})
	}
	for _, pkg := range []string{"/genkit", "/core"} {
		env.define(genkitModule+pkg, map[string]eval.Builtin{"DefineFlow": flow(1), "DefineStreamingFlow": flow(1), "NewFlow": flow(0), "NewStreamingFlow": flow(0)})
	}
	env.define(genkitModule+"/ai", map[string]eval.Builtin{
		"NewTool": tool(0, false), "NewMultipartTool": tool(0, true), "NewToolWithInputSchema": withSchema(0),
	})
	env.Define(genkitModule+"/ai", map[string]eval.Builtin{
		"WithInputSchema":  func(c *eval.Call) eval.Value { return &eval.Native{Data: genkitOption{c.Box(ir.ObjectType, c.Arg(0))}} },
		"WithStrictSchema": func(*eval.Call) eval.Value { return &eval.Native{Data: genkitOption{}} },
	})
}

func (env *env) genkitSchema(c *eval.Call, i int, direction schema.Direction, of kinds.Kind) eval.Value {
	return env.asValue(c.Machine, env.derive(c.Machine, c.Type(i), [3]any{genkitModule, of, direction}, func(t types.Type) *derived {
		if types.IsInterface(t) {
			// A tool that returns an interface is published with the schema of genkit's own response type.
			return &derived{unresolved: of == kinds.Tool && direction == schema.Output}
		}
		dialect := schema.Invopop{
			Library: "genkit", Validates: [2]bool{true, of == kinds.Agent},
			V014: env.Versions[invopopModule] != "" && env.atLeast(invopopModule, "v0.14.0"),
		}
		cutting := dialect
		cutting.StructsOnce = true
		d := env.infer(t, cutting, direction)
		// Only some releases cut a struct that they have met before. What the others do with a recursive one is not described.
		if !env.atLeast(genkitModule, "v1.3.0") || env.atLeast(genkitModule, "v1.8.0") {
			if d = env.infer(t, dialect, direction); d.tree == nil && env.infer(t, cutting, direction).tree != nil {
				return &derived{unresolved: true}
			}
		}
		if d.tree.IsTrue() {
			d.tree = jsontree.Object()
		}
		return d
	}))
}
