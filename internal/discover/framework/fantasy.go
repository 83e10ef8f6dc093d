package framework

import (
	"go/types"

	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/discover/track"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/schema"
	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// This file is the model of Charm's fantasy:
//
//	fantasy.NewAgentTool("search", "...", func(ctx context.Context, in Query, call fantasy.ToolCall) (...))
//
// The call registers the tool, with the schema of Query as its input. A FunctionTool literal is registered when it is
// passed to a function of the package.

// fantasyModule is the module path of fantasy.
const fantasyModule = "charm.land/fantasy"

var fantasy = framework{module: fantasyModule, packages: []string{fantasyModule}, install: installFantasy, surface: surface{tools: []string{"AgentTool"}}}

func installFantasy(env *env) {
	tool := track.PlainForm(kinds.Tool, "fantasy")
	newTool := func(c *eval.Call) eval.Value {
		input := env.Derive(c.Machine, c.Type(0), fantasyModule, func(t types.Type) *track.Derived {
			d := env.Infer(t, schema.Fantasy, schema.Input)
			if d.Tree != nil { // fantasy's agent sends an object with just these keys, whatever the type was
				d.Tree = jsontree.Object().SetText("type", "object").Set("properties", jsontree.Object()).Set("required", jsontree.Array()).
					Set("properties", d.Tree.Get("properties")).Set("required", d.Tree.Get("required"))
			}
			return d
		})
		env.Register(c.Machine, tool, track.Plain(c.Arg(0), c.Arg(1), env.AsValue(c.Machine, input), track.None), nil, c.Arg(2))
		return registeredToolValue(c)
	}
	env.DefineGoals(fantasyModule, map[string]eval.Builtin{"NewAgentTool": newTool, "NewParallelAgentTool": newTool})
	env.trackSent(fantasyModule+".FunctionTool", "fantasy", "InputSchema")
	env.Fallbacks[fantasyModule] = env.registerSentTools
}
