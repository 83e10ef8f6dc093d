package framework

import (
	"go/types"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/jsontree"
	"github.com/toolvet/toolvet/internal/schema"
)

// Genkit. A flow is an agent.
const (
	genkitModule = "github.com/firebase/genkit/go"
	genkitTool   = "genkit tool"
	genkitFlow   = "genkit flow"
)

var genkit = framework{genkitModule, []string{genkitModule + "/genkit", genkitModule + "/ai", genkitModule + "/core"}, installGenkit}

func installGenkit(env *Env) {
	env.readers[genkitTool] = readPlain(entry.Tool, "genkit")
	env.readers[genkitFlow] = func(r *reader, v eval.Value) {
		readPlain(entry.Agent, "genkit")(r, v)
		r.Indescribable = true
	}

	// The first index is that of the name, which may follow a registry.
	tool := func(first int, multipart bool) eval.Builtin {
		return func(c *eval.Call) eval.Value {
			var input eval.Value = env.genkitSchema(c, 0, schema.Input, genkitTool)
			options, known := c.Elems(c.Arg(first + 3))
			for _, option := range options {
				if input = eval.Field(option, "Input"); input == nil {
					known = false
				}
			}
			if !known && len(c.Args) > first+3 {
				input = c.Unknown(c.Arg(first + 3))
			}
			output := &eval.Schema{Unresolved: true}
			if !multipart {
				output = env.genkitSchema(c, 1, schema.Output, genkitTool)
			}
			c.Register(genkitTool, plain(genkitTool, c.Arg(first), c.Arg(first+1), input, output), nil, c.Arg(first+2))
			return c.Unknown()
		}
	}
	withSchema := func(first int) eval.Builtin {
		return func(c *eval.Call) eval.Value {
			output := env.genkitSchema(c, 0, schema.Output, genkitTool)
			c.Register(genkitTool, plain(genkitTool, c.Arg(first), c.Arg(first+1), c.Arg(first+2), output), nil, c.Arg(first+3))
			return c.Unknown()
		}
	}
	flow := func(c *eval.Call) eval.Value {
		input, output := env.genkitSchema(c, 0, schema.Input, genkitFlow), env.genkitSchema(c, 1, schema.Output, genkitFlow)
		c.Register(genkitFlow, plain(genkitFlow, c.Arg(1), nil, input, output), nil, c.Arg(2))
		return c.Unknown()
	}

	for _, pkg := range []string{"/genkit", "/ai"} {
		env.define(genkitModule+pkg, map[string]eval.Builtin{
			"DefineTool": tool(1, false), "DefineMultipartTool": tool(1, true), "DefineToolWithInputSchema": withSchema(1),
		})
	}
	for _, pkg := range []string{"/genkit", "/core"} {
		env.define(genkitModule+pkg, map[string]eval.Builtin{"DefineFlow": flow, "DefineStreamingFlow": flow})
	}
	env.define(genkitModule+"/ai", map[string]eval.Builtin{
		"NewTool": tool(0, false), "NewMultipartTool": tool(0, true), "NewToolWithInputSchema": withSchema(0),
	})
	env.Model.Helpers[genkitModule+"/ai.WithInputSchema"] = func(c *eval.Call) eval.Value { return eval.Struct("").With("Input", c.Arg(0)) }
}

func (env *Env) genkitSchema(c *eval.Call, i int, direction schema.Direction, of string) *eval.Schema {
	return c.Derive(i, of+" "+direction.String(), func(t types.Type) *eval.Schema {
		if types.IsInterface(t) {
			// A tool that returns an interface is published with the schema of genkit's own response type.
			return &eval.Schema{Unresolved: of == genkitTool && direction == schema.Output}
		}
		dialect := schema.Invopop{
			Library: "genkit", StructsOnce: true, Validates: [2]bool{true, of == genkitFlow},
			V014: env.versions[invopopModule] != "" && env.atLeast(invopopModule, "v0.14.0"),
		}
		s := env.infer(t, dialect, direction)
		if s.Tree.IsTrue() {
			s.Tree = jsontree.Object()
		}
		return s
	})
}
