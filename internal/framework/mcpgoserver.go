package framework

import (
	"cmp"
	"maps"

	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/eval/library"
)

const mcpGoName = "mcp-go"

// An mcpGoList is the methods by which mcp-go's server keeps one kind of entry.
type mcpGoList struct {
	*env
	form *form
	// field holds the entry in the struct that has it beside its handler.
	field string
}

func installMCPGoServer(env *env, tool *form) {
	env.model.Means = append(env.model.Means, mcpGoServer+".MCPServer", mcpGoServer+".ServerTool")
	env.fallbacks[mcpGoServer] = env.serverPackage("ServeStdio", "Listen", "Start")
	hookFields := map[string]string{
		"Hooks.AddOnSuccess": "OnSuccess", "Hooks.AddAfterListTools": "OnAfterListTools", "Hooks.AddBeforeCallTool": "OnBeforeCallTool",
	}
	for method, field := range hookFields {
		env.changesReceiver(mcpGoServer + "." + method)
		env.Define(mcpGoServer, map[string]eval.Builtin{method: func(c *eval.Call) eval.Value {
			env.keep(c.Machine, c.Arg(1))
			hooks := c.Address(c.Arg(0), field)
			c.Store(hooks, c.Append(c.Load(hooks), c.NewSlice(c.Arg(1))))
			return nil
		}})
	}
	env.defineGoals(mcpGoServer, env.mcpGoOptions())
	env.Define(mcpGoServer, env.mcpGoMiddleware())

	tools := mcpGoList{env, tool, "Tool"}
	tools.install("Tool")
	env.defineGoals(mcpGoServer, map[string]eval.Builtin{
		"NewMCPServer":          func(c *eval.Call) eval.Value { return &eval.Native{Data: env.newMCPGoServer(c)} },
		"MCPServer.AddTaskTool": tools.method(tools.addLast), "MCPServer.AddTaskTools": tools.method(tools.addAll),
		"MCPServer.GetTool": func(c *eval.Call) eval.Value {
			tool, _ := c.Lookup(tools.copies(c), c.Arg(1))
			if _, isAny := c.Resolve(c.Arg(1)).(*eval.Unknown); isAny { // to call its handler changes no tool
				return c.Join(c.New(new(eval.Struct).With("Tool", c.Result(tool)).With("Handler", c.Result())), none)
			}
			return tool
		},
	})
	for _, k := range listedKinds {
		f := env.trackListed(mcpGoPackage, mcpGoName, k, func(r *reader, v eval.Value) *library.Encoded { return env.Encode(r.m, r.form.typ, v) })
		f.typ = cmp.Or(env.declared(mcpGoPackage, k.typeName), &ir.Declared{Type: ir.Hidden(mcpGoPackage, k.typeName)}).Type
		list := mcpGoList{env, f, k.typeName}
		if k.kind == kinds.Template {
			list.field, f.name = "Template", mcpGoTemplateText
		}
		list.install(k.typeName)
		if k.kind == kinds.Resource {
			env.defineGoals(mcpGoServer, map[string]eval.Builtin{"MCPServer.RemoveResource": list.method(func(c *eval.Call, s *server) {
				s.remove(c.Machine, k.kind, c.NewSlice(c.Arg(1)))
			})})
		}
	}
}

func mcpGoTemplateText(m *eval.Machine, v eval.Value) eval.Value {
	return m.Map(m.Field(v, "URITemplate"), func(v eval.Value) eval.Value {
		if _, isParsed := v.(*eval.Pointer); isParsed {
			return templateText(m, m.Field(m.Load(v), "Template"))
		}
		return v // early releases have a string
	})
}

func (l mcpGoList) install(typeName string) {
	l.defineGoals(mcpGoServer, map[string]eval.Builtin{
		"MCPServer.Add" + typeName:        l.method(l.addLast),
		"MCPServer.Add" + typeName + "s":  l.method(l.addAll),
		"MCPServer.List" + typeName + "s": l.copies,
		"MCPServer.Set" + typeName + "s": l.method(func(c *eval.Call, s *server) {
			s.clear(c.Machine, l.form.kind)
			l.addAll(c, s)
		}),
		"MCPServer.Delete" + typeName + "s":     l.method(func(c *eval.Call, s *server) { s.remove(c.Machine, l.form.kind, c.Arg(1)) }),
		"MCPServer.AddSession" + typeName:       l.forSession(l.addLast),
		"MCPServer.AddSession" + typeName + "s": l.forSession(l.addAll),
	})
}

func (l mcpGoList) method(f func(*eval.Call, *server)) eval.Builtin {
	return func(c *eval.Call) eval.Value {
		l.eachServer(c.Machine, c.Arg(0), func(s *server) {
			s.order = chanceOrder
			if l.atLeast(mcpGoModule, "v1.7.0") {
				s.order = registeredOrder
			}
			f(c, s)
		})
		return nil
	}
}

// forSession is like method, for entries that stand beside the server's for one session alone.
func (l mcpGoList) forSession(f func(*eval.Call, *server)) eval.Builtin {
	return func(c *eval.Call) eval.Value {
		l.eachServer(c.Machine, c.Arg(0), func(s *server) {
			session := l.newServer(c.Machine)
			session.name, session.isUnseen, session.options, session.validates = s.name, s.isUnseen, s.options, s.validates
			session.views, session.middleware, session.hooks, session.recovers = maps.Clone(s.views), s.middleware, s.hooks, s.recovers
			f(c, session)
		})
		return c.Result()
	}
}

// addLast adds the entry and the handler that are a call's last two arguments.
func (l mcpGoList) addLast(c *eval.Call, s *server) {
	l.add(c, s, c.Arg(len(c.Args)-2), c.Arg(len(c.Args)-1))
}

func (l mcpGoList) addAll(c *eval.Call, s *server) {
	for _, item := range c.Items(c.Arg(len(c.Args) - 1)).List {
		c.IfThere(item, func() {
			c.Each(item.Value, func(v eval.Value) eval.Value { l.add(c, s, c.Field(v, l.field), c.Field(v, "Handler")); return nil })
		})
	}
}

func (l mcpGoList) add(c *eval.Call, s *server, v, handler eval.Value) {
	c.Each(v, func(v eval.Value) eval.Value {
		if l.form.kind == kinds.Tool {
			v = asKept(c.Machine, s, v)
		}
		l.register(c.Machine, l.form, v, s, handler)
		return nil
	})
}

// copies returns a map from keys to copies of what a server holds. The copies share their maps with the originals.
func (l mcpGoList) copies(c *eval.Call) eval.Value {
	var all eval.Value = c.NewMap()
	l.eachServer(c.Machine, c.Arg(0), func(s *server) {
		if s.isUnseen && s.all == nil { // what it does to the tools that were added out of sight is not seen
			c.Emit(editing{mcpGoName})
		}
		for _, reg := range ofKind(s.held(c.Machine), l.form.kind) {
			c.If(c.Load(reg.alive), func() eval.Value {
				c.SetKey(all, l.form.nameOf(c.Machine, reg.value), c.New(new(eval.Struct).With(l.field, reg.value).With("Handler", reg.handler)))
				return nil
			}, func() eval.Value { return nil })
		}
	})
	return all
}
