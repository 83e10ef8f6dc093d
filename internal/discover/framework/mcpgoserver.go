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

// This file is the model of mcp-go's MCPServer. The server has a family of methods for each kind of entry, such as
// AddTool, AddTools, SetTools, DeleteTools and ListTools, so mcpGoMethods describes the family once for all kinds. The
// functions of the package that have no builtin get the fallback of track.Env.ServerPackage, for which ServeStdio,
// Listen and Start start to serve.

const mcpGoName = "mcp-go"

// An mcpGoMethods makes the builtins for the methods by which mcp-go's server manages one kind of entry.
type mcpGoMethods struct {
	*env
	form *track.Form
	// field names the field that holds the entry in the struct that pairs it with its handler, such as Tool in
	// ServerTool.
	field string
}

func installMCPGoServer(env *env, tool *track.Form) {
	env.EvalModel.Prerequisites = append(env.EvalModel.Prerequisites, mcpGoServer+".MCPServer", mcpGoServer+".ServerTool")
	env.Fallbacks[mcpGoServer] = env.ServerPackage("ServeStdio", "Listen", "Start")
	hookFields := map[string]string{
		"Hooks.AddOnSuccess": "OnSuccess", "Hooks.AddAfterListTools": "OnAfterListTools", "Hooks.AddBeforeCallTool": "OnBeforeCallTool",
	}
	for method, field := range hookFields {
		env.ChangesReceiver(mcpGoServer + "." + method)
		env.Define(mcpGoServer, map[string]eval.Builtin{method: func(c *eval.Call) eval.Value {
			env.QueueCallbacks(c.Machine, c.Arg(1))
			hooks := c.Address(c.Arg(0), field)
			c.Store(hooks, c.Append(c.Load(hooks), c.NewSlice(c.Arg(1))))
			return nil
		}})
	}
	env.DefineGoals(mcpGoServer, env.mcpGoOptions())
	env.Define(mcpGoServer, env.mcpGoMiddleware())

	tools := mcpGoMethods{env, tool, "Tool"}
	tools.install("Tool")
	env.DefineGoals(mcpGoServer, map[string]eval.Builtin{
		"NewMCPServer":          func(c *eval.Call) eval.Value { return &eval.Native{Data: env.newMCPGoServer(c)} },
		"MCPServer.AddTaskTool": tools.method(tools.addLast), "MCPServer.AddTaskTools": tools.method(tools.addAll),
		"MCPServer.GetTool": func(c *eval.Call) eval.Value {
			tool, _ := c.Lookup(tools.copies(c), c.Arg(1))
			// A tool that is looked up by an unknown name is given an unknown handler, so that calling that changes no
			// tool.
			if _, isAny := c.Resolve(c.Arg(1)).(*eval.Unknown); isAny {
				return c.Join(c.New(new(eval.Struct).With("Tool", c.Result(tool)).With("Handler", c.Result())), track.None)
			}
			return tool
		},
	})
	for _, k := range track.ListedKinds {
		f := env.TrackListed(mcpGoPackage, mcpGoName, k, func(r *track.Reader, v eval.Value) *library.Encoded { return env.Encode(r.Machine, r.Form.Type, v) })
		f.Type = cmp.Or(env.DeclaredType(mcpGoPackage, k.TypeName), &ir.Declared{Type: ir.Hidden(mcpGoPackage, k.TypeName)}).Type
		list := mcpGoMethods{env, f, k.TypeName}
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

// mcpGoTemplateText returns the text of the URI template in an mcp.ResourceTemplate.
func mcpGoTemplateText(m *eval.Machine, v eval.Value) eval.Value {
	return m.Map(m.Field(v, "URITemplate"), func(v eval.Value) eval.Value {
		if _, isParsed := v.(*eval.Pointer); isParsed {
			return track.TemplateText(m, m.Field(m.Load(v), "Template"))
		}
		return v // early releases have a string
	})
}

// install defines the builtins for the family of methods whose names are built from typeName, such as "Prompt".
func (l mcpGoMethods) install(typeName string) {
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

// method returns the builtin for a method of MCPServer, which calls f with each server that the receiver may be. It
// also sets the order in which that server tries its templates.
func (l mcpGoMethods) method(f func(*eval.Call, *track.Server)) eval.Builtin {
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

// forSession is like method, for the methods that add entries for one session alone. Those entries go to a new
// [track.Server] with the same options, so that they do not replace the server's own.
func (l mcpGoMethods) forSession(f func(*eval.Call, *track.Server)) eval.Builtin {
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
func (l mcpGoMethods) addLast(c *eval.Call, s *track.Server) {
	l.add(c, s, c.Arg(len(c.Args)-2), c.Arg(len(c.Args)-1))
}

// addAll adds each element of the call's last argument, a slice of structs that pair an entry with its handler.
func (l mcpGoMethods) addAll(c *eval.Call, s *track.Server) {
	for _, item := range c.Items(c.Arg(len(c.Args) - 1)).List {
		c.IfThere(item, func() {
			c.Each(item.Value, func(v eval.Value) eval.Value { l.add(c, s, c.Field(v, l.field), c.Field(v, "Handler")); return nil })
		})
	}
}

func (l mcpGoMethods) add(c *eval.Call, s *track.Server, v, handler eval.Value) {
	c.Each(v, func(v eval.Value) eval.Value {
		if l.form.Kind == kinds.Tool {
			v = asStored(c.Machine, s, v)
		}
		l.Register(c.Machine, l.form, v, s, handler)
		return nil
	})
}

// copies stands in for ListTools and its like. It returns a map from each name to a copy of the entry and its handler.
// The copies are shallow, so an edit of a map inside one changes what the server lists.
func (l mcpGoMethods) copies(c *eval.Call) eval.Value {
	var all eval.Value = c.NewMap()
	l.EachServer(c.Machine, c.Arg(0), func(s *track.Server) {
		// The server's tools were added by code that was not followed, so any edit that the caller makes to them is not
		// seen.
		if s.IsUnseen && s.Registrations == nil {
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
