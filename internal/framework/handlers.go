package framework

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/handling"
)

// This file pairs tools with their handlers, for package handling to call.

// A Traced is a handler that has been called. The packages that import this one need not call it again.
type Traced struct {
	Key       TraceKey
	Tool      string // the key of its entry
	Conflicts []entry.Conflict
	Footprint *entry.Footprint
	Gap       *entry.Gap
}

// A TraceKey tells apart the calls that may come out differently. One registration may be evaluated many times.
type TraceKey [sha256.Size]byte

// handlers is what is known of a program's handlers.
type handlers struct {
	tracer *handling.Tracer
	traces map[TraceKey]*trace // those of the imports included
	// judged has, by the keys of their tools, the handlers that the imports have read to the end.
	judged map[string]*trace
	// paired has the handler that each tool of the current root was last seen beside.
	paired map[*eval.Origin]eval.Value
}

type trace struct {
	tool      string
	handling  *entry.Handling // nil if an import has judged it
	conflicts []entry.Conflict
	footprint *entry.Footprint
	gap       *entry.Gap
	// relied is the memory that the handler has captured, and that was taken to stay as it is.
	relied *eval.Reliance
}

func (env *env) initHandlers() {
	env.traces, env.paired = make(map[TraceKey]*trace), make(map[*eval.Origin]eval.Value)
	env.judged = make(map[string]*trace)
	for _, t := range env.Traced {
		env.traces[t.Key] = &trace{conflicts: t.Conflicts, footprint: t.Footprint, gap: t.Gap, relied: new(eval.Reliance)}
		if t.Gap == nil {
			env.judged[t.Tool] = env.traces[t.Key]
		}
	}
}

// traced returns the handlers that were called here, and that a caller could not learn more of.
func (env *env) traced() (list []Traced) {
	for key, t := range env.traces {
		if t.handling != nil && !t.relied.OnParameter {
			traced := Traced{Key: key, Tool: t.tool, Conflicts: withoutPositions(t.conflicts), Footprint: t.footprint}
			if t.gap != nil {
				traced.Gap = &entry.Gap{Key: t.gap.Key, Cause: t.gap.Cause, Place: t.gap.Place}
			}
			list = append(list, traced)
		}
	}
	slices.SortFunc(list, func(a, b Traced) int { return bytes.Compare(a.Key[:], b.Key[:]) })
	return list
}

func traceKey(m *eval.Machine, e *entry.Entry, handler eval.Value) (key TraceKey) {
	h := sha256.New()
	fmt.Fprintf(h, "%q %s %s %v %t %t %t %t", e.Key, e.InputSchema, e.OutputSchema, e.Arguments, e.Known("input_schema"), e.Known("arguments"), e.Validated, e.ReadOnly())
	for _, fn := range m.Parts(handler) {
		fmt.Fprint(h, place(eval.Site{Func: fn, Pos: fn.Pos}))
	}
	h.Sum(key[:0])
	return key
}

// traceHandler calls a tool's handler, unless that has been done, and notes what it does.
func (env *env) traceHandler(m *eval.Machine, e *entry.Entry, handler eval.Value) *trace {
	handler = handling.Unboxed(m, handler)
	if u, ok := handler.(*eval.Unknown); ok && u.Why.Parameter {
		e.OpenHandler = true
	}
	if env.SkipHandlers || !handling.Judges(e.Kind) || e.Reason != "" || handler == none {
		return &trace{relied: new(eval.Reliance)}
	}
	if m.Code(handler) == nil {
		// Wrappers that depend on settings may hide a handler that an import has read.
		t := cmp.Or(env.judged[e.Key], &trace{relied: new(eval.Reliance), gap: env.unknownHandler(m, handler)})
		t.applyTo(e)
		return t
	}
	key := traceKey(m, e, handler)
	t := env.traces[key]
	if t == nil || t.relied.OnParameter {
		t = &trace{tool: e.Key}
		env.traces[key] = t
		env.callHandler(m, e, handler, t)
	}
	t.applyTo(e)
	return t
}

// unknownHandler returns the gap for a handler that has no code.
func (env *env) unknownHandler(m *eval.Machine, handler eval.Value) *entry.Gap {
	why := m.Cause(handler)
	if fn, ok := handler.(*eval.Func); ok {
		why.What = "the function " + eval.ShortName(fn.ID) + ", of a package that is not read"
	}
	gap := env.newGap(entry.Handler, why)
	return &gap
}

func (env *env) callHandler(m *eval.Machine, e *entry.Entry, handler eval.Value, t *trace) {
	if env.tracer == nil {
		env.tracer = handling.NewTracer(m.Program(), env.locate, env.WrittenElsewhere)
	}
	t.relied = m.Relying(func() { t.handling = env.tracer.Trace(m, e, handler) })
	t.conflicts, t.footprint, t.gap = t.handling.Conflicts, t.handling.Footprint, t.handling.Gap
	if unwrapped := env.judged[e.Key]; unwrapped != nil && t.gap != nil {
		t.footprint, t.gap = unwrapped.footprint, nil
	}
}

func (t *trace) applyTo(e *entry.Entry) {
	e.Handling, e.Footprint = t.handling, t.footprint
	e.SetHandlerGap(t.gap)
}

// retrace calls a registered handler again if the program has since changed what it captured.
func (env *env) retrace(m *eval.Machine, reg *registration) {
	if !m.Holds(reg.trace.relied) {
		env.callHandler(m, reg.entry, reg.handler, reg.trace)
		reg.trace.relied.IsSecond = true
		reg.trace.applyTo(reg.entry)
	}
}

// withoutPositions returns effects as a fact can carry them.
func withoutPositions(effects []entry.Conflict) []entry.Conflict {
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
		if in.SkipHandlers || !handling.Judges(e.Kind) || e.Binding == nil || e.InTest {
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
		e.Validated, e.Defaulting, e.Concurrent = true, true, true
		env.traceHandler(m, e, handler)
	}
}

// answersRequests reports whether a type is that of a server's handler of any kind of request, or of a function that returns one.
func answersRequests(t *ir.Type) bool {
	if t == nil || t.Kind != ir.Signature {
		return false
	}
	d := t.Detail()
	if len(d.Results) == 1 && len(d.Results[0].Detail().Results) == 2 {
		return answersRequests(d.Results[0])
	}
	if len(d.Params) != 2 || len(d.Results) != 2 {
		return false
	}
	request := d.Params[1].Deref()
	return strings.HasSuffix(request.Name, "Request") && slices.Contains(serverModules, Owner(request.Package))
}
