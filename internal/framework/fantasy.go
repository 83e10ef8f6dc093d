package framework

import (
	"go/types"

	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/jsontree"
	"github.com/toolvet/toolvet/internal/schema"
)

// Charm's fantasy.
const fantasyModule = "charm.land/fantasy"

var fantasy = framework{module: fantasyModule, packages: []string{fantasyModule}, install: installFantasy, surface: surface{tools: []string{"AgentTool"}}}

func installFantasy(env *env) {
	tool := plainForm(kinds.Tool, "fantasy")
	newTool := func(c *eval.Call) eval.Value {
		input := env.derive(c.Machine, c.Type(0), fantasyModule, func(t types.Type) *derived {
			d := env.infer(t, schema.Fantasy, schema.Input)
			if d.tree != nil { // its agent sends an object with these keys, whatever the type was
				d.tree = jsontree.Object().SetText("type", "object").Set("properties", jsontree.Object()).Set("required", jsontree.Array()).
					Set("properties", d.tree.Get("properties")).Set("required", d.tree.Get("required"))
			}
			return d
		})
		env.register(c.Machine, tool, plain(c.Arg(0), c.Arg(1), env.asValue(c.Machine, input), none), nil, c.Arg(2))
		return forwardedTool(c)
	}
	env.defineGoals(fantasyModule, map[string]eval.Builtin{"NewAgentTool": newTool, "NewParallelAgentTool": newTool})
	env.trackSent(fantasyModule+".FunctionTool", "fantasy", "InputSchema")
	env.fallbacks[fantasyModule] = env.sends
}
