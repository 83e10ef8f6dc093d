package framework

import (
	"cmp"
	"maps"

	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/discover/track"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/eval/library"
)

const mcpGoName = "mcp-go"

// An mcpGoList is the methods by which mcp-go's server keeps one kind of entry.
type mcpGoList struct {
	*env
	form *track.Form
	// field holds the entry in the struct that has it beside its handler.
	field string
}

func installMCPGoServer(env *env, tool *track.Form) {
	env.EvalModel.Means = append(env.EvalModel.Means, mcpGoServer+".MCPServer", mcpGoServer+".ServerTool")
	env.Fallbacks[mcpGoServer] = env.ServerPackage("ServeStdio", "Listen", "Start")
	hookFields := map[string]string{
		"Hooks.AddOnSuccess": "OnSuccess", "Hooks.AddAfterListTools": "OnAfterListTools", "Hooks.AddBeforeCallTool": "OnBeforeCallTool",
	}
	for method, field := range hookFields {
		env.ChangesReceiver(mcpGoServer + "." + method)
		env.Define(mcpGoServer, map[string]eval.Builtin{method: func(c *eval.Call) eval.Value {
			env.Keep(c.Machine, c.Arg(1))
			hooks := c.Address(c.Arg(0), field)
			c.Store(hooks, c.Append(c.Load(hooks), c.NewSlice(c.Arg(1))))
			return nil
		}})
	}
	env.DefineGoals(mcpGoServer, env.mcpGoOptions())
	env.Define(mcpGoServer, env.mcpGoMiddleware())

	tools := mcpGoList{env, tool, "Tool"}
	tools.install("Tool")
	env.DefineGoals(mcpGoServer, map[string]eval.Builtin{
		"NewMCPServer":          func(c *eval.Call) eval.Value { return &eval.Native{Data: env.newMCPGoServer(c)} },
		"MCPServer.AddTaskTool": tools.method(tools.addLast), "MCPServer.AddTaskTools": tools.method(tools.addAll),
		"MCPServer.GetTool": func(c *eval.Call) eval.Value {
			tool, _ := c.Lookup(tools.copies(c), c.Arg(1))
			if _, isAny := c.Resolve(c.Arg(1)).(*eval.Unknown); isAny { // to call its handler changes no tool
				return c.Join(c.New(new(eval.Struct).With("Tool", c.Result(tool)).With("Handler", c.Result())), track.None)
			}
			return tool
		},
	})
	for _, k := range track.ListedKinds {
		f := env.TrackListed(mcpGoPackage, mcpGoName, k, func(r *track.Reader, v eval.Value) *library.Encoded { return env.Encode(r.Machine, r.Form.Type, v) })
		f.Type = cmp.Or(env.DeclaredType(mcpGoPackage, k.TypeName), &ir.Declared{Type: ir.Hidden(mcpGoPackage, k.TypeName)}).Type
		list := mcpGoList{env, f, k.TypeName}
		if k.Kind == kinds.Template {
			list.field, f.NameOf = "Template", mcpGoTemplateText
		}
		list.install(k.TypeName)
		if k.Kind == kinds.Resource {
			env.DefineGoals(mcpGoServer, map[string]eval.Builtin{"MCPServer.RemoveResource": list.method(func(c *eval.Call, s *track.Server) {
				s.Remove(c.Machine, k.Kind, c.NewSlice(c.Arg(1)))
			})})
		}
	}
}

func mcpGoTemplateText(m *eval.Machine, v eval.Value) eval.Value {
	return m.Map(m.Field(v, "URITemplate"), func(v eval.Value) eval.Value {
		if _, isParsed := v.(*eval.Pointer); isParsed {
			return track.TemplateText(m, m.Field(m.Load(v), "Template"))
		}
		return v // early releases have a string
	})
}

func (l mcpGoList) install(typeName string) {
	l.DefineGoals(mcpGoServer, map[string]eval.Builtin{
		"MCPServer.Add" + typeName:        l.method(l.addLast),
		"MCPServer.Add" + typeName + "s":  l.method(l.addAll),
		"MCPServer.List" + typeName + "s": l.copies,
		"MCPServer.Set" + typeName + "s": l.method(func(c *eval.Call, s *track.Server) {
			s.Clear(c.Machine, l.form.Kind)
			l.addAll(c, s)
		}),
		"MCPServer.Delete" + typeName + "s":     l.method(func(c *eval.Call, s *track.Server) { s.Remove(c.Machine, l.form.Kind, c.Arg(1)) }),
		"MCPServer.AddSession" + typeName:       l.forSession(l.addLast),
		"MCPServer.AddSession" + typeName + "s": l.forSession(l.addAll),
	})
}

func (l mcpGoList) method(f func(*eval.Call, *track.Server)) eval.Builtin {
	return func(c *eval.Call) eval.Value {
		l.EachServer(c.Machine, c.Arg(0), func(s *track.Server) {
			s.Order = track.ChanceOrder
			if l.AtLeast(mcpGoModule, "v1.7.0") {
				s.Order = track.RegisteredOrder
			}
			f(c, s)
		})
		return nil
	}
}

// forSession is like method, for entries that stand beside the server's for one session alone.
func (l mcpGoList) forSession(f func(*eval.Call, *track.Server)) eval.Builtin {
	return func(c *eval.Call) eval.Value {
		l.EachServer(c.Machine, c.Arg(0), func(s *track.Server) {
			session := l.NewServer(c.Machine)
			session.Name, session.IsUnseen, session.Options, session.Validates = s.Name, s.IsUnseen, s.Options, s.Validates
			session.Views, session.Middleware, session.Hooks, session.Recovers = maps.Clone(s.Views), s.Middleware, s.Hooks, s.Recovers
			f(c, session)
		})
		return c.Result()
	}
}

// addLast adds the entry and the handler that are a call's last two arguments.
func (l mcpGoList) addLast(c *eval.Call, s *track.Server) {
	l.add(c, s, c.Arg(len(c.Args)-2), c.Arg(len(c.Args)-1))
}

func (l mcpGoList) addAll(c *eval.Call, s *track.Server) {
	for _, item := range c.Items(c.Arg(len(c.Args) - 1)).List {
		c.IfThere(item, func() {
			c.Each(item.Value, func(v eval.Value) eval.Value { l.add(c, s, c.Field(v, l.field), c.Field(v, "Handler")); return nil })
		})
	}
}

func (l mcpGoList) add(c *eval.Call, s *track.Server, v, handler eval.Value) {
	c.Each(v, func(v eval.Value) eval.Value {
		if l.form.Kind == kinds.Tool {
			v = asKept(c.Machine, s, v)
		}
		l.Register(c.Machine, l.form, v, s, handler)
		return nil
	})
}

// copies returns a map from keys to copies of what a server holds. The copies share their maps with the originals.
func (l mcpGoList) copies(c *eval.Call) eval.Value {
	var all eval.Value = c.NewMap()
	l.EachServer(c.Machine, c.Arg(0), func(s *track.Server) {
		if s.IsUnseen && s.Registrations == nil { // what it does to the tools that were added out of sight is not seen
			c.Emit(track.Editing{Library: mcpGoName})
		}
		for _, reg := range track.OfKind(s.Held(c.Machine), l.form.Kind) {
			c.If(c.Load(reg.Alive), func() eval.Value {
				c.SetKey(all, l.form.NameIn(c.Machine, reg.Value), c.New(new(eval.Struct).With(l.field, reg.Value).With("Handler", reg.Handler)))
				return nil
			}, func() eval.Value { return nil })
		}
	})
	return all
}
