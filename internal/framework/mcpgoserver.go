package framework

import (
	"slices"

	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/eval/library"
)

// A serverOption is an option of mcp-go's server that bears on its list of tools.
type serverOption struct {
	closesInputs  bool
	validates     bool
	checksResults bool
	filter, hooks view
}

const mcpGoName = "mcp-go"

func installMCPGoServer(env *env, tool *form) {
	add := func(c *eval.Call, s *server, v, handler eval.Value) {
		c.Each(v, func(v eval.Value) eval.Value {
			env.register(c.Machine, tool, asKept(c.Machine, s, v), s, handler)
			return nil
		})
	}
	addAll := func(c *eval.Call, s *server) {
		for _, item := range c.Items(c.Arg(len(c.Args) - 1)).List {
			one := func() {
				c.Each(item.Value, func(v eval.Value) eval.Value { add(c, s, c.Field(v, "Tool"), c.Field(v, "Handler")); return nil })
			}
			c.IfThere(item, one)
		}
	}
	method := func(f func(*eval.Call, *server)) eval.Builtin {
		return func(c *eval.Call) eval.Value {
			env.eachServer(c.Machine, c.Arg(0), func(s *server) { f(c, s) })
			return nil
		}
	}
	// A session's tools stand beside the server's, for that session alone.
	forSession := func(f func(*eval.Call, *server)) eval.Builtin {
		return func(c *eval.Call) eval.Value {
			env.eachServer(c.Machine, c.Arg(0), func(s *server) {
				session := env.newServer(c.Machine)
				session.name, session.stranger, session.options, session.views, session.validates = s.name, s.stranger, s.options, s.views, s.validates
				f(c, session)
			})
			return c.Result()
		}
	}
	addOne := method(func(c *eval.Call, s *server) { add(c, s, c.Arg(1), c.Arg(2)) })
	option := func(c *eval.Call, o serverOption) eval.Value {
		c.Emit(editing{tool.library})
		return &eval.Native{Data: &o}
	}
	env.model.Means = append(env.model.Means, mcpGoServer+".MCPServer", mcpGoServer+".ServerTool")
	env.fallbacks[mcpGoServer] = env.serverPackage("ServeStdio", "Listen", "Start")
	for method, field := range map[string]string{"Hooks.AddOnSuccess": "OnSuccess", "Hooks.AddAfterListTools": "OnAfterListTools"} {
		env.changesReceiver(mcpGoServer + "." + method)
		env.Define(mcpGoServer, map[string]eval.Builtin{method: func(c *eval.Call) eval.Value {
			env.keep(c.Machine, c.Arg(1))
			hooks := c.Address(c.Arg(0), field)
			c.Store(hooks, c.Append(c.Load(hooks), c.NewSlice(c.Arg(1))))
			return nil
		}})
	}
	env.define(mcpGoServer, map[string]eval.Builtin{
		"NewMCPServer":                 func(c *eval.Call) eval.Value { return &eval.Native{Data: env.newMCPGoServer(c)} },
		"WithStrictInputSchemaDefault": func(c *eval.Call) eval.Value { return option(c, serverOption{closesInputs: true}) },
		"WithInputSchemaValidation":    func(*eval.Call) eval.Value { return &eval.Native{Data: &serverOption{validates: true}} },
		"WithOutputSchemaValidation":   func(*eval.Call) eval.Value { return &eval.Native{Data: &serverOption{checksResults: true}} },
		"WithToolFilter": func(c *eval.Call) eval.Value {
			return option(c, serverOption{filter: func(m *eval.Machine, tools eval.Value) eval.Value {
				return m.Call(c.Arg(0), m.Unknown("a request"), tools)
			}})
		},
		"WithHooks": func(c *eval.Call) eval.Value {
			unread := env.fallbacks[mcpGoServer](c)
			if !slices.ContainsFunc(c.Program().Users(mcpGoListResult.Elem().ID()), func(fn *ir.Func) bool { return !fn.Unit.Library }) {
				return unread // no code can get at the list
			}
			return option(c, serverOption{hooks: listHooks(c.Arg(0))})
		},

		"MCPServer.AddTool": addOne, "MCPServer.AddTaskTool": addOne,
		"MCPServer.AddTools": method(addAll), "MCPServer.AddTaskTools": method(addAll),
		"MCPServer.SetTools":        method(func(c *eval.Call, s *server) { s.clear(c.Machine); addAll(c, s) }),
		"MCPServer.DeleteTools":     method(func(c *eval.Call, s *server) { s.remove(c.Machine, c.Arg(1)) }),
		"MCPServer.AddSessionTool":  forSession(func(c *eval.Call, s *server) { add(c, s, c.Arg(2), c.Arg(3)) }),
		"MCPServer.AddSessionTools": forSession(addAll),
		"MCPServer.ListTools":       env.listMCPGoTools,
		"MCPServer.GetTool": func(c *eval.Call) eval.Value {
			tool, _ := c.Lookup(env.listMCPGoTools(c), c.Arg(1))
			if _, isAny := c.Resolve(c.Arg(1)).(*eval.Unknown); isAny { // to call its handler changes no tool
				return c.Join(c.New(new(eval.Struct).With("Tool", c.Result(tool)).With("Handler", c.Result())), none)
			}
			return tool
		},
	})
}

func (env *env) newMCPGoServer(c *eval.Call) *server {
	s := env.newServer(c.Machine)
	s.name, _ = eval.Text(c.Resolve(c.Arg(0)))
	s.options = c.Arg(2)
	var hooks []view // they see the list last, whatever the order of the options
	for _, item := range c.Items(s.options).List {
		alternatives := c.Alternatives(item.Value)
		for _, v := range alternatives {
			o, ok := library.Data[*serverOption](v)
			if s.validates = s.validates || ok && o.validates; ok && o.filter != nil {
				s.views = append(s.views, sometimes(c.Machine, item.Maybe || len(alternatives) > 1, o.filter))
			} else if ok && o.hooks != nil {
				hooks = append(hooks, sometimes(c.Machine, item.Maybe || len(alternatives) > 1, o.hooks))
			} else if u, ok := v.(*eval.Unknown); ok && u.Why.Parameter {
				s.stranger = true
			}
		}
	}
	s.views = append(s.views, hooks...)
	return s
}

// asKept returns a tool as a server's options leave it.
func asKept(m *eval.Machine, s *server, v eval.Value) eval.Value {
	tool, ok := v.(*eval.Struct)
	if !ok {
		return v
	}
	if may, _ := hasOption(m, s, func(o *serverOption) bool { return o.checksResults }); may {
		tool = tool.With(validatedField, eval.True)
	}
	may, certain := hasOption(m, s, func(o *serverOption) bool { return o.closesInputs })
	if !may {
		return tool
	}
	variable := m.New(tool)
	additional := m.Address(variable, "InputSchema", "AdditionalProperties")
	applies := m.If(m.IsZeroValue(tool.Get("RawInputSchema")), func() eval.Value { return m.IsZeroValue(m.Load(additional)) }, func() eval.Value { return none })
	if !certain {
		applies = m.Join(applies, none)
	}
	m.If(applies, func() eval.Value { m.Store(additional, m.Box(ir.BoolType, none)); return nil }, func() eval.Value { return nil })
	return m.Load(variable)
}

// hasOption reports whether a server may have been made with an option that passes a test, and whether it certainly was.
func hasOption(m *eval.Machine, s *server, test func(*serverOption) bool) (may, certain bool) {
	passes := func(v eval.Value) bool {
		o, ok := library.Data[*serverOption](v)
		return ok && test(o)
	}
	for _, item := range m.Items(s.options).List {
		if alternatives := m.Alternatives(item.Value); slices.ContainsFunc(alternatives, passes) {
			return true, !item.Maybe && len(alternatives) == 1
		}
	}
	return false, false
}

// listMCPGoTools returns a map from names to copies of what a server holds. The copies share their maps with the originals.
func (env *env) listMCPGoTools(c *eval.Call) eval.Value {
	var tools eval.Value = c.NewMap()
	env.eachServer(c.Machine, c.Arg(0), func(s *server) {
		if s.stranger && s.all == nil { // what it does to the tools that were added out of sight is not seen
			c.Emit(editing{mcpGoName})
		}
		for _, reg := range s.held(c.Machine) {
			c.If(c.Load(reg.alive), func() eval.Value {
				c.SetKey(tools, c.Field(reg.value, "Name"), c.New(new(eval.Struct).With("Tool", reg.value).With("Handler", reg.handler)))
				return nil
			}, func() eval.Value { return nil })
		}
	})
	return tools
}

var mcpGoListResult = ir.PointerTo(ir.Hidden(mcpGoPackage, "ListToolsResult"))

// listHooks returns what a server's hooks do to the answer to tools/list.
func listHooks(hooks eval.Value) view {
	return func(m *eval.Machine, tools eval.Value) eval.Value {
		result, request := m.New(new(eval.Struct).With("Tools", tools)), m.Unknown("a request")
		callEach := func(field string, args ...eval.Value) {
			for _, hook := range m.Items(m.Load(m.Address(hooks, field))).List {
				m.IfThere(hook, func() { m.Call(hook.Value, args...) })
			}
		}
		m.If(m.IsZeroValue(hooks), func() eval.Value { return nil }, func() eval.Value {
			callEach("OnSuccess", request, request, eval.String("tools/list"), request, &eval.Interface{Type: mcpGoListResult, Value: result})
			callEach("OnAfterListTools", request, request, request, result)
			return nil
		})
		return m.Load(m.Address(result, "Tools"))
	}
}
