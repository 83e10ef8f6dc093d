package framework

import (
	"slices"

	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/discover/track"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/eval/library"
	"github.com/toolvet/toolvet/internal/handling"
)

// This file is the model of the options of mcp-go's server:
//
//	server.NewMCPServer("shop", "1", server.WithToolFilter(filter), server.WithRecovery())
//
// The builtin for each option that matters returns a serverOption, and newMCPGoServer applies those to a track.Server.
// Any other option of mcp-go's gives an unknown value, which is ignored.

// A serverOption stands for an option of mcp-go's server that affects what it lists, or how it calls its handlers. Each
// option sets only the fields that concern it.
type serverOption struct {
	// strictInputs is set by WithStrictInputSchemaDefault, validates by WithInputSchemaValidation, and checksResults by
	// WithOutputSchemaValidation.
	strictInputs, validates, checksResults bool
	// kind is the kind of entry that filter, hooks or completer applies to.
	kind kinds.Kind
	// filter is the view of WithToolFilter or WithPromptFilter. hooks is that of WithHooks, if a hook may see the list.
	filter, hooks track.View
	// instructions is the argument of WithInstructions.
	instructions eval.Value
	// completer is the method of a completion provider that completes arguments.
	completer eval.Value
	// middleware holds the functions that the option wraps handlers in.
	middleware []track.Middleware
	// hookSet is the argument of WithHooks, a *server.Hooks.
	hookSet eval.Value
	// recovers holds the kinds of entry whose handlers may panic without ending the program.
	recovers []kinds.Kind
}

// mcpGoOptions returns the builtins for the options that are goals: all that have a model, except those of
// mcpGoMiddleware.
func (env *env) mcpGoOptions() map[string]eval.Builtin {
	// harmless wraps an option as a value. edits also emits the event that the server may edit or hide its tools.
	harmless := func(o serverOption) eval.Value { return &eval.Native{Data: &o} }
	edits := func(c *eval.Call, o serverOption) eval.Value {
		c.Emit(track.Editing{Library: mcpGoName})
		return harmless(o)
	}
	filter := func(kind kinds.Kind) eval.Builtin {
		return func(c *eval.Call) eval.Value {
			return edits(c, serverOption{kind: kind, filter: func(m *eval.Machine, list eval.Value) eval.Value {
				return m.Call(c.Arg(0), m.Unknown("a request"), list)
			}})
		}
	}
	completer := func(kind kinds.Kind, method string) eval.Builtin {
		return func(c *eval.Call) eval.Value {
			if _, isKnown := c.Resolve(c.Arg(0)).(*eval.Interface); !isKnown {
				return c.Result()
			}
			return harmless(serverOption{kind: kind, completer: c.Method(c.Arg(0), nil, method)})
		}
	}
	return map[string]eval.Builtin{
		"WithStrictInputSchemaDefault":   func(c *eval.Call) eval.Value { return edits(c, serverOption{strictInputs: true}) },
		"WithInputSchemaValidation":      func(*eval.Call) eval.Value { return harmless(serverOption{validates: true}) },
		"WithOutputSchemaValidation":     func(*eval.Call) eval.Value { return harmless(serverOption{checksResults: true}) },
		"WithInstructions":               func(c *eval.Call) eval.Value { return harmless(serverOption{instructions: c.Arg(0)}) },
		"WithToolFilter":                 filter(kinds.Tool),
		"WithPromptFilter":               filter(kinds.Prompt),
		"WithPromptCompletionProvider":   completer(kinds.Prompt, "CompletePromptArgument"),
		"WithResourceCompletionProvider": completer(kinds.Template, "CompleteResourceArgument"),
		"WithHooks": func(c *eval.Call) eval.Value {
			env.Fallbacks[mcpGoServer](c)
			if !track.IsUsed(c.Program(), mcpGoListResult.Elem().ID()) { // no code can get at the list
				return harmless(serverOption{hookSet: c.Arg(0)})
			}
			return edits(c, serverOption{kind: kinds.Tool, hooks: hooksView(c.Arg(0)), hookSet: c.Arg(0)})
		},
	}
}

// mcpGoMiddleware returns the builtins for the functions that add middleware or recovery to a server's handlers.
func (env *env) mcpGoMiddleware() map[string]eval.Builtin {
	wraps := func(kind kinds.Kind) eval.Builtin {
		return func(c *eval.Call) eval.Value {
			env.QueueCallbacks(c.Machine, c.Arg(0))
			return &eval.Native{Data: &serverOption{middleware: track.MiddlewareIn(c.Machine, c.Arg(0), handling.Wrapper, kind)}}
		}
	}
	recovers := func(list ...kinds.Kind) eval.Builtin {
		return func(*eval.Call) eval.Value { return &eval.Native{Data: &serverOption{recovers: list}} }
	}
	return map[string]eval.Builtin{
		"WithToolHandlerMiddleware": wraps(kinds.Tool), "WithPromptHandlerMiddleware": wraps(kinds.Prompt),
		"WithResourceHandlerMiddleware": wraps(kinds.Resource),
		"WithRecovery":                  recovers(kinds.Tool), "WithResourceRecovery": recovers(kinds.Resource, kinds.Template),
		"MCPServer.Use": func(c *eval.Call) eval.Value {
			env.EachServer(c.Machine, c.Arg(0), func(s *track.Server) {
				s.Middleware = append(s.Middleware, track.MiddlewareInSlice(c.Machine, c.Arg(1), handling.Wrapper, kinds.Tool)...)
			})
			return nil
		},
	}
}

// applyMiddleware adds the middleware, the recovery and the hooks of one option to a server.
func applyMiddleware(s *track.Server, m *eval.Machine, o *serverOption) {
	s.Middleware, s.Recovers = append(s.Middleware, o.middleware...), append(s.Recovers, o.recovers...)
	if o.hookSet == nil {
		return
	}
	for _, v := range m.Alternatives(o.hookSet) {
		if hooks, isKnown := v.(*eval.Pointer); isKnown {
			s.Hooks = append(s.Hooks, hooks)
		}
	}
}

// newMCPGoServer returns the server that a call of NewMCPServer makes, with its options applied.
func (env *env) newMCPGoServer(c *eval.Call) *track.Server {
	s := env.NewServer(c.Machine)
	s.Name, _ = eval.Text(c.Resolve(c.Arg(0)))
	s.Options = c.Arg(2)
	var hooks []track.View // they see the list last, whatever the order of the options
	instructions := eval.Value(eval.String(""))
	for _, item := range c.Items(s.Options).List {
		alternatives := c.Alternatives(item.Value)
		maybe := item.Maybe || len(alternatives) > 1
		for _, v := range alternatives {
			o, isKnown := library.Data[*serverOption](v)
			if isKnown {
				applyMiddleware(s, c.Machine, o)
			}
			switch u, _ := v.(*eval.Unknown); {
			case !isKnown:
				s.IsUnseen = s.IsUnseen || u != nil && u.Why.Parameter
			case o.validates:
				s.Validates = true
			case o.filter != nil:
				s.AddView(o.kind, track.Sometimes(c.Machine, maybe, o.filter))
			case o.hooks != nil:
				hooks = append(hooks, track.Sometimes(c.Machine, maybe, o.hooks))
			case o.completer != nil:
				env.RegisterCompletions(c.Machine, mcpGoName, s, string(o.kind), o.completer)
			case o.instructions != nil && maybe:
				instructions = c.Join(o.instructions, instructions)
			case o.instructions != nil:
				instructions = o.instructions
			}
		}
	}
	for _, hook := range hooks {
		s.AddView(kinds.Tool, hook)
	}
	env.RegisterInstructions(c.Machine, mcpGoName, s, c.Arg(0), instructions)
	return s
}

// asStored returns a tool as the server stores it, given the server's options. With WithStrictInputSchemaDefault, a built
// input schema that has no additionalProperties gets the value false. With WithOutputSchemaValidation, the tool gets
// validatedField.
func asStored(m *eval.Machine, s *track.Server, v eval.Value) eval.Value {
	tool, ok := v.(*eval.Struct)
	if !ok {
		return v
	}
	if may, _ := hasOption(m, s, func(o *serverOption) bool { return o.checksResults }); may {
		tool = tool.With(validatedField, eval.True)
	}
	may, certain := hasOption(m, s, func(o *serverOption) bool { return o.strictInputs })
	if !may {
		return tool
	}
	variable := m.New(tool)
	additional := m.Address(variable, "InputSchema", "AdditionalProperties")
	applies := m.If(m.IsZeroValue(tool.Get("RawInputSchema")), func() eval.Value { return m.IsZeroValue(m.Load(additional)) }, func() eval.Value { return track.None })
	if !certain {
		applies = m.Join(applies, track.None)
	}
	m.If(applies, func() eval.Value { m.Store(additional, m.Box(ir.BoolType, track.None)); return nil }, func() eval.Value { return nil })
	return m.Load(variable)
}

// hasOption reports whether a server may have been made with an option that passes a test, and whether it certainly was.
func hasOption(m *eval.Machine, s *track.Server, test func(*serverOption) bool) (may, certain bool) {
	passes := func(v eval.Value) bool {
		o, ok := library.Data[*serverOption](v)
		return ok && test(o)
	}
	for _, item := range m.Items(s.Options).List {
		if alternatives := m.Alternatives(item.Value); slices.ContainsFunc(alternatives, passes) {
			return true, !item.Maybe && len(alternatives) == 1
		}
	}
	return false, false
}

// mcpGoListResult is the type of the answer to tools/list.
var mcpGoListResult = ir.PointerTo(ir.Hidden(mcpGoPackage, "ListToolsResult"))

// hooksView returns the view that a *server.Hooks is of the list of tools. The view calls the OnSuccess and
// OnAfterListTools hooks with the answer to tools/list, which they may edit.
func hooksView(hooks eval.Value) track.View {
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
