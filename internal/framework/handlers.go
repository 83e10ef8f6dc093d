package framework

import (
	"slices"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/handling"
)

// This file pairs tools with their handlers, for package handling to call.

// A Traced is a tool whose handler has been called. The packages that import this one need not call it again.
type Traced struct {
	Place  entry.Place
	Prints []entry.Effect
}

// handlers is what is known of a program's handlers.
type handlers struct {
	tracer *handling.Tracer
	traces map[traceKey]*trace
	// inherited has the prints of the tools that an import has traced.
	inherited map[entry.Place][]entry.Effect
	traced    []Traced
	// paired has the handler that each tool of the current root was last seen beside.
	paired map[*eval.Origin]eval.Value
}

// A traceKey tells apart the calls that may come out differently. One registration may be evaluated many times.
type traceKey struct {
	tool, schemas string
	validated     bool
	code          *ir.Func
}

type trace struct {
	handling *entry.Handling
	prints   []entry.Effect
}

func (env *env) locate(site eval.Site, stack *eval.Stack) entry.Spot {
	return entry.Spot{Place: place(site), Pos: env.nearest(stack, site)}
}

// traceHandler calls a tool's handler and notes what it does. It returns the handler's writes to standard output.
func (env *env) traceHandler(m *eval.Machine, e *entry.Entry, handler eval.Value) []entry.Effect {
	if env.SkipHandlers || e.Kind != entry.Tool || e.Reason != "" {
		return nil
	}
	at := entry.Place{Package: e.Source.Package, File: e.Source.File, Line: e.Line, Col: e.Col}
	if prints, done := env.inherited[at]; done {
		return prints
	}
	if env.tracer == nil {
		env.tracer = handling.NewTracer(m.Program(), env.locate)
	}
	key := traceKey{e.Key, string(e.InputSchema) + string(e.OutputSchema), e.Validated, m.Code(m.Resolve(handler))}
	t := env.traces[key]
	if t == nil {
		t = new(trace)
		t.handling, t.prints = env.tracer.Trace(m, e, handler)
		if env.traces[key] = t; t.handling != nil && e.Known("input_schema") {
			env.traced = append(env.traced, Traced{at, withoutPositions(t.prints)})
		}
	}
	e.Handling = t.handling
	return t.prints
}

// withoutPositions returns effects as a fact can carry them.
func withoutPositions(effects []entry.Effect) []entry.Effect {
	effects = slices.Clone(effects)
	for i := range effects {
		effects[i].Pos = 0
	}
	return effects
}

// notePair is told of values that lie side by side, as the fields of mcp-go's ServerTool or a function's results do.
// If they are a tool and its handler, their faults can be shown even where nothing is seen to register them.
func (env *env) notePair(m *eval.Machine, members []eval.Value) {
	if env.SkipHandlers {
		return
	}
	if tool, handler := env.pairIn(m, members); tool != nil {
		env.paired[tool.Origin] = handler
	}
}

// pairIn returns the one tool among some values and the one handler, or a function that gives it. Otherwise it returns nils.
func (env *env) pairIn(m *eval.Machine, members []eval.Value) (tool *eval.Struct, handler eval.Value) {
	var tools []*eval.Struct
	var handlers []eval.Value
	for _, v := range members {
		v = m.Resolve(v)
		if s, _ := env.formOf(deref(m, v)); s != nil {
			tools = append(tools, s)
		} else if t := m.Signature(v); t != nil && (handling.IsHandler(t) || handling.GivesHandler(t)) {
			handlers = append(handlers, v)
		}
	}
	if len(tools) != 1 || len(handlers) != 1 {
		return nil, nil
	}
	return tools[0], handlers[0]
}

// MarkedTracer returns a function that calls a marked tool of the package as the registry would, and notes what it does.
func MarkedTracer(in Input) func(*entry.Entry) {
	var env *env
	var m *eval.Machine
	return func(e *entry.Entry) {
		if in.SkipHandlers || e.Kind != entry.Tool || e.Binding == nil || e.InTest {
			return
		}
		if env == nil {
			env = newEnv(in)
			m = eval.NewProgram(env.model, in.Units, in.Package.Name() == "main").Idle()
		}
		code := m.Program().Func(e.Key)
		if code == nil {
			return
		}
		handler := &eval.Func{ID: code.ID}
		if code.Role == ir.MethodFunc {
			handler.Receiver = m.Unknown("the receiver")
		}
		e.Validated, e.Defaulting = true, true
		env.traceHandler(m, e, handler)
	}
}
