package track

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/handling"
)

// This file pairs each entry with its handler, and takes a snapshot of what that has captured. It calls no
// handler; the handlers pass does, later and in parallel.
//
// The snapshot is taken when the server starts to serve, since a program often finishes its set-up after it has
// registered its tools:
//
//	s.AddTool(tool, h.search)
//	h.client = newClient(address)   // the handler sees this
//	server.ServeStdio(s)

// handlers is what is known of a package's handlers.
type handlers struct {
	// setups has one for each handler that has been paired with an entry. See [entry.Entry.Setup].
	setups []*handling.Setup
	// unsettled has those of the current root whose snapshot may yet be taken again.
	unsettled map[*handling.Setup]eval.Value
	// paired has the handler that each tool of the current root was last seen beside.
	paired map[*eval.Origin]eval.Value
	// freezer is the one that took the last snapshot. The next shares its copies, if the memory is unchanged.
	freezer *eval.Freezer
}

// setupKeys returns the keys that tell apart the handlers whose calls may come out differently. See [handling.Setup].
func setupKeys(m *eval.Machine, e *entry.Entry, handler eval.Value) (key, schemas handling.Key) {
	h := sha256.New()
	fmt.Fprintf(h, "%q %s %s %v", e.Key, e.InputSchema, e.OutputSchema, e.Arguments)
	fmt.Fprint(h, e.Known("input_schema"), e.Known("arguments"), e.Validated, e.ReadOnly())
	h.Sum(schemas[:0])
	for _, fn := range m.Parts(handler) {
		fmt.Fprint(h, place(eval.Site{Func: fn, Pos: fn.Pos}))
	}
	h.Sum(key[:0])
	return key, schemas
}

// pair notes the handler of an entry. It returns nil if there is none to call.
func (env *Env) pair(m *eval.Machine, e *entry.Entry, handler eval.Value) *handling.Setup {
	handler = handling.Unboxed(m, handler)
	if u, ok := handler.(*eval.Unknown); ok && u.Why.Parameter {
		e.OpenHandler = true
	}
	// The function of a flow is called only where that can tell whether its output has a nil that its schema forbids.
	isWorthCalling := handling.HasHandler(e.Kind) || e.MayWriteNull()
	if env.SkipHandlers || !isWorthCalling || e.Reason != "" || handler == None {
		return nil
	}
	if m.Code(handler) == nil {
		why := *m.Cause(handler)
		if fn, ok := handler.(*eval.Func); ok {
			why.What = "the function " + eval.ShortName(fn.ID) + ", of a package that is not read"
		}
		gap := env.newGap(entry.Handler, &why)
		e.SetHandlerGap(&gap)
		return nil
	}
	setup := &handling.Setup{Signature: m.Signature(handler), Code: m.Parts(handler)}
	setup.Key, setup.Schemas = setupKeys(m, e, handler)
	env.setups, env.unsettled[setup] = append(env.setups, setup), handler
	e.Setup = len(env.setups)
	return setup
}

// freeze returns the snapshot of a value.
func (env *Env) freeze(v eval.Value) *eval.Snapshot { return env.freezer.Freeze(v) }

// refreshFreezer makes sure that the snapshots which follow show the machine as it is now.
func (env *Env) refreshFreezer(m *eval.Machine) {
	if env.freezer == nil || env.freezer.IsStale() {
		env.freezer = m.Freezer()
	}
}

// settle takes the last snapshot of a handler that is on no server. The setup may be nil.
func (env *Env) settle(m *eval.Machine, setup *handling.Setup) {
	if handler := env.unsettled[setup]; handler != nil {
		env.refreshFreezer(m)
		setup.Function = env.freeze(handler)
		delete(env.unsettled, setup)
	}
}

// settleOn takes the snapshots of a server's handlers, as it is listed. If the program may only be
// ending there, with an error, they stand in until it is seen to serve.
func (env *Env) settleOn(m *eval.Machine, s *Server, held []*Registration, isServing bool) {
	var around *handling.Server
	for _, reg := range held {
		handler := env.unsettled[reg.setup]
		if handler == nil || !isServing && reg.setup.Function != nil {
			continue
		}
		if around == nil {
			env.refreshFreezer(m)
			around = env.aroundHandlers(m, s)
		}
		reg.setup.Function, reg.setup.Server = env.freeze(handler), around
		if isServing {
			delete(env.unsettled, reg.setup)
		}
	}
}

// settleRest is told that a root is done. It takes the snapshot of each handler that no server has listed.
func (env *Env) settleRest(m *eval.Machine) {
	for _, setup := range env.setups {
		if setup.Function == nil {
			env.settle(m, setup)
		}
	}
	clear(env.unsettled)
	env.freezer = nil
}

// notePair is told of values that lie side by side, as the fields of mcp-go's ServerTool or a function's results do.
// If they are a tool and its handler, their faults can be shown even where nothing is seen to register them.
func (env *Env) notePair(m *eval.Machine, members []eval.Value) {
	if env.SkipHandlers {
		return
	}
	if tool, handler := env.pairIn(m, members); tool != nil {
		env.paired[tool.Origin] = handler
	}
}

// pairIn returns the one tool among some values and the one handler, or a function that gives it. Otherwise it returns nils.
func (env *Env) pairIn(m *eval.Machine, members []eval.Value) (tool *eval.Struct, handler eval.Value) {
	var tools []*eval.Struct
	var handlers []eval.Value
	for _, v := range members {
		v = m.Resolve(v)
		if s, _ := env.FormOf(Deref(m, v)); s != nil {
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

// answersRequests reports whether a type is that of a server's handler of any kind of request, or of a function that returns one.
func (env *Env) answersRequests(t *ir.Type) bool {
	if t == nil || t.Kind != ir.Signature {
		return false
	}
	d := t.Detail()
	if len(d.Results) == 1 && len(d.Results[0].Detail().Results) == 2 {
		return env.answersRequests(d.Results[0])
	}
	if len(d.Params) != 2 || len(d.Results) != 2 {
		return false
	}
	request := d.Params[1].Deref()
	return strings.HasSuffix(request.Name, "Request") && slices.ContainsFunc(env.models.ServerModules, func(module string) bool {
		return strings.HasPrefix(request.Package, module+"/") || request.Package == module
	})
}
