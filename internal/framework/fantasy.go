package framework

import (
	"go/types"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/jsontree"
	"github.com/toolvet/toolvet/internal/schema"
)

// Charm's fantasy.
const (
	fantasyModule = "charm.land/fantasy"
	fantasyTool   = "fantasy tool"
)

var fantasy = framework{fantasyModule, []string{fantasyModule}, installFantasy}

func installFantasy(env *Env) {
	env.readers[fantasyTool] = readPlain(entry.Tool, "fantasy")
	newTool := func(c *eval.Call) eval.Value {
		input := c.Derive(0, fantasyTool, func(t types.Type) *eval.Schema {
			s := env.infer(t, schema.Fantasy, schema.Input)
			if s.Tree != nil { // its agent sends an object with these keys, whatever the type was
				s.Tree = jsontree.Object().SetText("type", "object").Set("properties", jsontree.Object()).Set("required", jsontree.Array()).
					Set("properties", s.Tree.Get("properties")).Set("required", s.Tree.Get("required"))
			}
			return s
		})
		c.Register(fantasyTool, plain(fantasyTool, c.Arg(0), c.Arg(1), input, nil), nil, c.Arg(2))
		return c.Unknown()
	}
	env.define(fantasyModule, map[string]eval.Builtin{"NewAgentTool": newTool, "NewParallelAgentTool": newTool})
}
