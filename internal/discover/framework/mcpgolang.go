package framework

import (
	"go/types"

	"github.com/invopop/jsonschema"

	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/discover/track"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/schema"
	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// This file is the model of metoro-io/mcp-golang, which derives a tool's input from the last parameter of its handler:
//
//	s.RegisterTool("search", "...", func(in Query) (*mcp_golang.ToolResponse, error) { ... })

// mcpGolangModule is the module path of mcp-golang.
const mcpGolangModule = "github.com/metoro-io/mcp-golang"

var mcpGolang = framework{module: mcpGolangModule, packages: []string{mcpGolangModule}, surface: surface{servers: []string{"Server", "ServerOptions"}}, install: func(env *env) {
	tool := &track.Form{Kind: kinds.Tool, Library: "mcp-golang", Read: func(r *track.Reader, v eval.Value) {
		track.ReadPlain(r, v)
		r.MCP = true
	}}
	dialect := schema.Invopop{Library: "mcp-golang", Open: true, RequiredByTag: true, V014: env.Versions[invopopModule] != "" && env.AtLeast(invopopModule, "v0.14.0")}
	input := func(m *eval.Machine, handler eval.Value) eval.Value {
		boxed, ok := handler.(*eval.Interface)
		if !ok || boxed.Type.Kind != ir.Signature || len(boxed.Type.Detail().Params) == 0 {
			return m.Computed(handler)
		}
		params := boxed.Type.Detail().Params
		return env.AsValue(m, env.Derive(m, params[len(params)-1], mcpGolangModule, func(t types.Type) *track.Derived {
			d := env.Infer(t, dialect, schema.Input)
			if d.Tree.Is(jsontree.KindObject) {
				d.Tree.SetText("$schema", jsonschema.Version)
			}
			return d
		}))
	}
	env.EvalModel.Prerequisites = append(env.EvalModel.Prerequisites, mcpGolangModule+".Server")
	env.Fallbacks[mcpGolangModule] = env.ServerPackage("Serve")
	env.DefineGoals(mcpGolangModule, map[string]eval.Builtin{
		"NewServer": func(c *eval.Call) eval.Value {
			s := env.NewServer(c.Machine)
			transport, isKnown := c.Resolve(c.Arg(0)).(*eval.Interface)
			hasOtherFiles := len(c.Program().Users(mcpGolangModule+"/transport/stdio.NewStdioServerTransportWithIO")) > 0
			s.OnStdio = isKnown && transport.Type.Deref().Name == "StdioServerTransport" && !hasOtherFiles
			return &eval.Native{Data: s}
		},
		"Server.RegisterTool": func(c *eval.Call) eval.Value {
			env.EachServer(c.Machine, c.Arg(0), func(s *track.Server) {
				env.Register(c.Machine, tool, track.Plain(c.Arg(1), c.Arg(2), input(c.Machine, c.Arg(3)), track.None), s, c.Arg(3))
			})
			return nil
		},
		"Server.DeregisterTool": func(c *eval.Call) eval.Value {
			env.EachServer(c.Machine, c.Arg(0), func(s *track.Server) { s.Remove(c.Machine, kinds.Tool, c.NewSlice(c.Arg(1))) })
			return c.Result()
		},
	})
}}
