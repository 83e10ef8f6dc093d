package framework

import (
	"go/types"

	"github.com/invopop/jsonschema"

	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/jsontree"
	"github.com/toolvet/toolvet/internal/schema"
)

// metoro-io/mcp-golang, which derives a tool's input from the last parameter of its handler.
const mcpGolangModule = "github.com/metoro-io/mcp-golang"

var mcpGolang = framework{module: mcpGolangModule, packages: []string{mcpGolangModule}, surface: surface{servers: []string{"Server", "ServerOptions"}}, install: func(env *env) {
	tool := &form{kind: kinds.Tool, library: "mcp-golang", read: func(r *reader, v eval.Value) {
		readPlain(r, v)
		r.MCP = true
	}}
	dialect := schema.Invopop{Library: "mcp-golang", Open: true, RequiredByTag: true, V014: env.Versions[invopopModule] != "" && env.atLeast(invopopModule, "v0.14.0")}
	input := func(m *eval.Machine, handler eval.Value) eval.Value {
		boxed, ok := handler.(*eval.Interface)
		if !ok || boxed.Type.Kind != ir.Signature || len(boxed.Type.Detail().Params) == 0 {
			return m.Computed(handler)
		}
		params := boxed.Type.Detail().Params
		return env.asValue(m, env.derive(m, params[len(params)-1], mcpGolangModule, func(t types.Type) *derived {
			d := env.infer(t, dialect, schema.Input)
			if d.tree.Is(jsontree.KindObject) {
				d.tree.SetText("$schema", jsonschema.Version)
			}
			return d
		}))
	}
	env.model.Means = append(env.model.Means, mcpGolangModule+".Server")
	env.fallbacks[mcpGolangModule] = env.serverPackage()
	env.defineGoals(mcpGolangModule, map[string]eval.Builtin{
		"NewServer": func(c *eval.Call) eval.Value {
			s := env.newServer(c.Machine)
			transport, isKnown := c.Resolve(c.Arg(0)).(*eval.Interface)
			hasOtherFiles := len(c.Program().Users(mcpGolangModule+"/transport/stdio.NewStdioServerTransportWithIO")) > 0
			s.onStdio = isKnown && transport.Type.Deref().Name == "StdioServerTransport" && !hasOtherFiles
			return &eval.Native{Data: s}
		},
		"Server.RegisterTool": func(c *eval.Call) eval.Value {
			env.eachServer(c.Machine, c.Arg(0), func(s *server) {
				env.register(c.Machine, tool, plain(c.Arg(1), c.Arg(2), input(c.Machine, c.Arg(3)), none), s, c.Arg(3))
			})
			return nil
		},
		"Server.DeregisterTool": func(c *eval.Call) eval.Value {
			env.eachServer(c.Machine, c.Arg(0), func(s *server) { s.remove(c.Machine, kinds.Tool, c.NewSlice(c.Arg(1))) })
			return c.Result()
		},
	})
}}
