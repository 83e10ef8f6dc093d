package framework

import (
	"go/types"
	"slices"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/eval/library"
	"github.com/toolvet/toolvet/internal/gosrc/typeref"
	"github.com/toolvet/toolvet/internal/jsontree"
	"github.com/toolvet/toolvet/internal/schema"
	"github.com/toolvet/toolvet/internal/schema/lint"
)

// The official MCP Go SDK.
const (
	goSDKModule  = "github.com/modelcontextprotocol/go-sdk"
	goSDKPackage = goSDKModule + "/mcp"
	goSDKTool    = goSDKPackage + ".Tool"
)

var goSDK = framework{
	module: goSDKModule, packages: []string{goSDKPackage}, install: installGoSDK,
	surface: surface{servers: []string{"Server"}, options: []string{"ServerOptions"}},
}

// typedField marks the copy of a tool that the generic AddTool makes.
const typedField = "typed"

func installGoSDK(env *env) {
	tool := env.track(goSDKTool, &form{kind: kinds.Tool, library: "go-sdk", read: readGoSDK})
	add := func(c *eval.Call, v eval.Value) {
		// A tool that began as a zero value does not carry its type.
		if c.Signature != nil && tool.typ == nil {
			params := c.Signature.Detail().Params
			tool.typ = params[len(params)-2].Deref()
		}
		env.eachServer(c.Machine, c.Arg(0), func(s *server) { env.register(c.Machine, tool, v, s, c.Arg(2)) })
	}
	env.model.Data = append(env.model.Data, goSDKTool)
	env.model.Means = append(env.model.Means, goSDKPackage+".Server")
	// Its own method does no more than this.
	env.Encoders[goSDKPackage+".ToolAnnotations"] = func(e *library.Encoder, t *ir.Type, v eval.Value) *jsontree.Value { return e.Fields(t, v, nil) }
	env.fallbacks[goSDKPackage] = env.serverPackage("Run", "Connect")
	env.define(goSDKPackage, map[string]eval.Builtin{
		"NewServer": func(c *eval.Call) eval.Value {
			env.fallbacks[goSDKPackage](c)
			s := env.newServer(c.Machine)
			if implementation, ok := c.Resolve(c.Arg(0)).(*eval.Pointer); ok {
				s.name, _ = eval.Text(c.Load(c.Address(implementation, "Name")))
			}
			return &eval.Native{Data: s}
		},
		"Server.AddTool": func(c *eval.Call) eval.Value { add(c, c.Arg(1)); return nil },
		"AddTool": func(c *eval.Call) eval.Value {
			return c.Each(c.Load(c.Arg(1)), func(v eval.Value) eval.Value { add(c, env.completeGoSDK(c, v)); return nil })
		},
		"Server.RemoveTools": func(c *eval.Call) eval.Value {
			env.eachServer(c.Machine, c.Arg(0), func(s *server) { s.remove(c.Machine, c.Arg(1)) })
			return nil
		},
		"Server.AddReceivingMiddleware": func(c *eval.Call) eval.Value {
			if len(c.Program().Users(listToolsResult.Elem().ID())) == 0 {
				return nil // no code can get at the list
			}
			c.Emit(editing{tool.library})
			env.eachServer(c.Machine, c.Arg(0), func(s *server) {
				for _, item := range slices.Backward(c.Items(c.Arg(1)).List) {
					s.views = append(s.views, sometimes(c.Machine, item.Maybe, listMiddleware(item.Value)))
				}
			})
			return nil
		},
	})
}

var listToolsResult = ir.PointerTo(ir.Hidden(goSDKPackage, "ListToolsResult"))

// listMiddleware returns what a middleware does to the answer to tools/list.
func listMiddleware(middleware eval.Value) view {
	return func(m *eval.Machine, tools eval.Value) eval.Value {
		items := m.Items(tools)
		for i, item := range items.List {
			if _, isCopy := item.Value.(*eval.Struct); isCopy {
				items.List[i].Value = m.New(item.Value)
			}
		}
		answer := &eval.Interface{Type: listToolsResult, Value: m.New(new(eval.Struct).With("Tools", m.NewList(items)))}
		next := &eval.Native{Data: eval.Builtin(func(*eval.Call) eval.Value { return library.OK(answer) })}
		request := m.Unknown("a request")
		request.NonZero = true
		results := m.Call(m.Call(middleware, next), m.Unknown("a request"), eval.String("tools/list"), request)
		return m.Each(m.Extract(results, 0), func(v eval.Value) eval.Value {
			if boxed, ok := v.(*eval.Interface); ok && boxed.Type.ID() == listToolsResult.ID() {
				return m.Load(m.Address(boxed.Value, "Tools"))
			}
			return v
		})
	}
}

// completeGoSDK returns a copy of a tool with the schemas that the generic AddTool gives it.
func (env *env) completeGoSDK(c *eval.Call, v eval.Value) eval.Value {
	tool, ok := v.(*eval.Struct)
	if !ok {
		return v
	}
	dialect := env.google("go-sdk", "panics at start-up")
	dialect.Validates = true
	for direction, field := range []string{schema.Input: "InputSchema", schema.Output: "OutputSchema"} {
		direction := schema.Direction(direction)
		tool = tool.With(field, c.Each(tool.Get(field), func(given eval.Value) eval.Value {
			if given != none {
				return given
			}
			return env.asValue(c.Machine, env.derive(c.Machine, c.Type(int(direction)), [2]any{dialect, direction}, func(t types.Type) *derived {
				switch {
				case !isAny(t):
					return env.infer(typeref.Deref(t), dialect, direction)
				case direction == schema.Input:
					return &derived{tree: jsontree.Object().SetText("type", "object")}
				}
				return new(derived)
			}))
		}))
	}
	return tool.With(typedField, eval.True)
}

func readGoSDK(r *reader, v eval.Value) {
	m, typed := r.m, r.m.Field(v, typedField) != none
	r.mcpTool(r.env.Build(m, func(e *library.Encoder) *jsontree.Value {
		if r.form.typ == nil {
			return e.Lose(m.Unknown("a tool that is not written as a literal"))
		}
		return e.Fields(r.form.typ, v, nil)
	}))
	r.Validated, r.Defaulting, r.Concurrent = typed, typed, true
	r.ExactCase = r.env.atLeast(goSDKModule, "v1.3.1")
	if !r.served { // the generic AddTool may yet derive what is missing
		why := &eval.Why{Site: m.Site(), What: "a registration that is not seen, which may derive it"}
		if m.Field(v, "InputSchema") == none {
			r.unresolved("input_schema", why)
			if m.Field(v, "OutputSchema") == none {
				r.unresolved("output_schema", why)
			}
		}
	} else if m.Field(v, "InputSchema") == none {
		r.Failures = append(r.Failures, entry.Failure{Code: entry.NoInputSchema})
	}
	if typed && (sharesSchema(m, m.Field(v, "InputSchema")) || sharesSchema(m, m.Field(v, "OutputSchema"))) {
		r.Failures = append(r.Failures, entry.Failure{Code: entry.SharedSubschema})
	}
	r.checkGoSDK(schema.Input, jsontree.FromRaw(r.InputSchema), typed && r.Handwritten)
	r.checkGoSDK(schema.Output, jsontree.FromRaw(r.OutputSchema), typed && r.Output == nil && !r.Foreign)
}

// checkGoSDK finds the schemas that AddTool panics on.
func (r *reader) checkGoSDK(direction schema.Direction, s *jsontree.Value, compiled bool) {
	if s == nil || !r.Known(schemaKeys[direction]) {
		return
	}
	if s.Get("type").Str() != "object" && (direction == schema.Input || !r.env.atLeast(goSDKModule, "v1.7.0")) {
		r.Failures = append(r.Failures, entry.Failure{Code: entry.RootNotObject, Direction: direction})
	}
	if compiled {
		if err := lint.GoogleRefusal(s); err != nil {
			r.Failures = append(r.Failures, entry.Failure{Code: entry.Uncompilable, Direction: direction, Detail: err.Error()})
		}
	}
}
