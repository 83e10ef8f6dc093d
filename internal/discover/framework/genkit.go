package framework

import (
	"cmp"
	"go/types"

	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/discover/track"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/eval/library"
	"github.com/toolvet/toolvet/internal/schema"
	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// This file is the model of Genkit. Each of these calls registers an entry, with schemas from its type arguments:
//
//	genkit.DefineTool(g, "search", "...", handler)   // a tool
//	genkit.DefineFlow(g, "answer", flow)             // an agent, which has no description

// genkitModule is the module path of Genkit.
const genkitModule = "github.com/firebase/genkit/go"

var genkit = framework{
	module: genkitModule, packages: importPaths([]string{genkitModule}, "/genkit", "/ai", "/core", "/genkit/exp", "/ai/exp"), install: installGenkit,
	surface: surface{tools: []string{"Tool", "ToolDef", "ToolAction", "InterruptibleTool", "ToolOption", "Flow"}},
}

// A genkitOption stands for an option of a tool, such as WithInputSchema. Each field that is not nil replaces that part
// of the tool.
type genkitOption struct{ input, output, strict eval.Value }

func installGenkit(env *env) {
	toolForm := track.PlainForm(kinds.Tool, "genkit")
	flowForm := &track.Form{Kind: kinds.Agent, Library: "genkit", Read: func(r *track.Reader, v eval.Value) {
		track.ReadPlain(r, v)
		r.NoDescriptionField = true
	}}

	// tool, withSchema and flow return the builtin for one constructor. first is the index of the name among its
	// arguments: 1 if a registry comes before it, and otherwise 0.
	tool := func(first int, multipart bool) eval.Builtin {
		return func(c *eval.Call) eval.Value {
			input := env.genkitSchema(c, 0, schema.Input, kinds.Tool)
			var output eval.Value = c.Unknown("genkit's own type for a response in several parts")
			if !multipart {
				output = env.genkitSchema(c, 1, schema.Output, kinds.Tool)
			}
			strict := track.None
			for _, options := range c.Args[min(first+3, len(c.Args)):] {
				for _, item := range c.Items(options).List {
					option, known := library.Data[genkitOption](item.Value)
					if !known || item.Maybe {
						lost := c.Computed(item.Value)
						option = genkitOption{input: lost, output: lost}
					}
					input, output, strict = cmp.Or(option.input, input), cmp.Or(option.output, output), cmp.Or(option.strict, strict)
				}
			}
			env.Register(c.Machine, toolForm, track.Plain(c.Arg(first), c.Arg(first+1), input, output).With("Strict", strict), nil, c.Arg(first+2))
			return registeredToolValue(c)
		}
	}
	withSchema := func(first int) eval.Builtin {
		return func(c *eval.Call) eval.Value {
			input, output := c.Box(ir.ObjectType, c.Arg(first+2)), env.genkitSchema(c, 0, schema.Output, kinds.Tool)
			env.Register(c.Machine, toolForm, track.Plain(c.Arg(first), c.Arg(first+1), input, output), nil, c.Arg(first+3))
			return registeredToolValue(c)
		}
	}
	flow := func(first int) eval.Builtin {
		return func(c *eval.Call) eval.Value {
			input, output := env.genkitSchema(c, 0, schema.Input, kinds.Agent), env.genkitSchema(c, 1, schema.Output, kinds.Agent)
			env.Register(c.Machine, flowForm, track.Plain(c.Arg(first), track.None, input, output), nil, c.Arg(first+1))
			return library.Something(c)
		}
	}

	env.DefineGoals(genkitModule+"/ai/exp", map[string]eval.Builtin{"NewTool": tool(0, false), "NewInterruptibleTool": tool(0, false)})
	env.DefineGoals(genkitModule+"/genkit/exp", map[string]eval.Builtin{
		"DefineTool": tool(1, false), "DefineInterruptibleTool": tool(1, false), "DefineStreamingFlow": flow(1),
	})
	env.DefineGoals(genkitModule+"/genkit/x", map[string]eval.Builtin{"DefineStreamingFlow": flow(1)})
	for _, pkg := range []string{"/genkit", "/ai"} {
		env.DefineGoals(genkitModule+pkg, map[string]eval.Builtin{
			"DefineTool": tool(1, false), "DefineMultipartTool": tool(1, true), "DefineToolWithInputSchema": withSchema(1),
		})
	}
	for _, pkg := range []string{"/genkit", "/core"} {
		env.DefineGoals(genkitModule+pkg, map[string]eval.Builtin{"DefineFlow": flow(1), "DefineStreamingFlow": flow(1), "NewFlow": flow(0), "NewStreamingFlow": flow(0)})
	}
	env.DefineGoals(genkitModule+"/ai", map[string]eval.Builtin{
		"NewTool": tool(0, false), "NewMultipartTool": tool(0, true), "NewToolWithInputSchema": withSchema(0),
	})
	env.Define(genkitModule+"/ai", map[string]eval.Builtin{
		"WithInputSchema": func(c *eval.Call) eval.Value {
			return &eval.Native{Data: genkitOption{input: c.Box(ir.ObjectType, c.Arg(0))}}
		},
		"WithOutputSchema": func(c *eval.Call) eval.Value {
			return &eval.Native{Data: genkitOption{output: c.Box(ir.ObjectType, c.Arg(0))}}
		},
		"WithStrictSchema": func(c *eval.Call) eval.Value { return &eval.Native{Data: genkitOption{strict: c.Arg(0)}} },
	})
}

// genkitSchema returns the schema that the release of genkit in use derives from a call's i'th type argument. of says
// whether it is for a tool or for a flow.
func (env *env) genkitSchema(c *eval.Call, i int, direction schema.Direction, of kinds.Kind) eval.Value {
	return env.AsValue(c.Machine, env.Derive(c.Machine, c.Type(i), [3]any{genkitModule, of, direction}, func(t types.Type) *track.Derived {
		if types.IsInterface(t) {
			// A tool that returns an interface is published with the schema of genkit's own response type.
			return &track.Derived{Unresolved: of == kinds.Tool && direction == schema.Output}
		}
		// From v1.3.0, a tool's result is validated only as a part of genkit's own response type, which allows anything.
		validatesOutput := of == kinds.Agent || !env.AtLeast(genkitModule, "v1.3.0")
		dialect := schema.Invopop{
			Library: "genkit", LooseItems: true, Validates: [2]bool{true, validatesOutput},
			V014: env.Versions[invopopModule] != "" && env.AtLeast(invopopModule, "v0.14.0"),
		}
		cutting := dialect
		cutting.StructsOnce = true
		d := env.Infer(t, cutting, direction)
		// Only the releases from v1.3.0 until v1.8.0 stop at a struct type that they have met before, so for the others
		// the whole schema is derived. On a recursive type the earlier releases crash. What the later ones give for it
		// is not modelled, and so is left unresolved.
		if isLater := env.AtLeast(genkitModule, "v1.8.0"); isLater || !env.AtLeast(genkitModule, "v1.3.0") {
			whole := env.Infer(t, dialect, direction)
			if isLater && whole.Tree == nil && d.Tree != nil {
				return &track.Derived{Unresolved: true}
			}
			d = whole
		}
		if d.Tree.IsTrue() {
			d.Tree = jsontree.Object()
		}
		return d
	}))
}
