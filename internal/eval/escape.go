package eval

import (
	"slices"

	"github.com/toolvet/toolvet/internal/eval/ir"
)

// This file deals with code that is not followed. Such code may keep whatever it
// is given, and use it at any later time. So all memory that it can reach is
// unknown for good, and each function that it can reach may be called whenever.

// Escape hands values to code that is not followed.
func (m *Machine) Escape(values ...Value) {
	if m.dead || !slices.ContainsFunc(values, mayRefer) {
		return
	}
	m.lose(values...)
	// The model sees everything before any of it is forgotten.
	var places []*Pointer
	var funcs []Value
	settled := m.Flag().cell
	m.walk(values, isSettled, func(v Value) {
		switch v := v.(type) {
		case *escaped:
			v.settled = settled
		case *Pointer:
			places = append(places, v)
		case *Struct, *Native:
			if m.model.Escaping != nil && m.observer == nil {
				m.model.Escaping(m, v)
			}
			if native, ok := v.(*Native); ok {
				if _, callable := native.Data.(Builtin); callable {
					funcs = append(funcs, v)
				}
			}
		case *Func, *Closure:
			funcs = append(funcs, v)
		case *Interface:
			m.skipMethods(v.Type)
		case *Unknown:
			if v.escaped = true; v.Watcher != nil && m.observer == nil {
				v.Watcher.Lost(m)
			}
			if !m.isPlaceholder(v) { // whose reach may yet grow
				v.settled = settled
			}
		}
	})
	for _, p := range places {
		m.forget(p.cell, p.path, settled)
	}
	m.set(settled, True)
	for _, f := range funcs {
		m.MayCall(f)
	}
}

// isSettled reports whether all that a value can reach has escaped on this path, so that to hand it over again changes nothing.
func isSettled(v Value) bool {
	var flag *cell
	switch v := v.(type) {
	case *escaped:
		flag = v.settled
	case *Unknown:
		flag = v.settled
	}
	return flag != nil && flag.value == True
}

// forget marks a place as escaped. All that it refers to must have escaped already, or will have once settled is set. That may be nil.
func (m *Machine) forget(c *cell, path []step, settled *cell) {
	if c.value == nil {
		return
	}
	if c.array != nil { // a pointer to an element is one into the array's memory
		m.spoilTwins(c.array, 0)
	}
	old := m.rawAt(c.value, path)
	if _, already := old.(*escaped); already {
		return
	}
	m.log(c, path, writing)
	c.holdsEscaped = true
	mark := m.markEscaped(old)
	mark.settled = settled
	if len(path) == 0 {
		m.set(c, mark)
	} else {
		m.set(c, m.replace(c.value, path, mark, false, new([]Value)))
	}
	m.changed(c)
}

func (m *Machine) markEscaped(v Value) *escaped {
	return &escaped{was: v, why: &Why{Site: m.site, What: "code that is not followed, which may change it"}}
}

// alsoEscaped returns the content of a place that has escaped on one path, and holds v on another.
func (m *Machine) alsoEscaped(state *escaped, v Value) *escaped {
	if !mayRefer(v) {
		return state
	}
	return &escaped{was: Tuple{state, v}, why: state.why}
}

// Reachable calls visit for each value that the given ones are, or may refer to. It does not look inside functions.
func (m *Machine) Reachable(visit func(Value), values ...Value) { m.walk(values, nil, visit) }

// walk visits all that is reachable from some values. The memory of a slice or a map is visited as a pointer to its state.
// It passes over the values for which skip, unless that is nil, returns true.
func (m *Machine) walk(values []Value, skip func(Value) bool, visit func(Value)) {
	type place struct {
		cell  *cell
		field step
	}
	seen, seenPlaces, families := make(map[Value]bool), make(map[place]bool), make(map[*array]bool)
	var walk func(Value)
	all := func(values []Value) {
		for _, v := range values {
			walk(v)
		}
	}
	walk = func(v Value) {
		if !mayRefer(v) {
			return
		}
		if tuple, ok := v.(Tuple); ok {
			all(tuple)
			return
		}
		if v = m.resolve(v); seen[v] || skip != nil && skip(v) || m.observer != nil && m.refersToOlder(v) {
			return
		}
		seen[v] = true
		m.steps++
		visit(v)
		switch v := v.(type) {
		case *Pointer:
			at := place{cell: v.cell}
			if len(v.path) == 1 {
				at.field = v.path[0]
			}
			if v.cell.value != nil && (len(v.path) > 1 || !seenPlaces[at]) {
				seenPlaces[at] = seenPlaces[at] || len(v.path) <= 1
				m.log(v.cell, v.path, reading)
				walk(m.rawAt(v.cell.value, v.path))
			}
		case *Slice:
			if v.shape != nil {
				all(v.shape.when)
			}
			family := v.array.family()
			if families[family[0]] { // each of many slices would go through all its twins again
				family = []*array{v.array}
			}
			families[family[0]] = true
			for _, twin := range family {
				if (twin == v.array || twin.state.value != nil) && !seen[contents{twin}] {
					walk(&Pointer{cell: twin.state})
					walk(contents{twin})
				}
			}
		case contents:
			all(v.array.held())
		case *Map:
			walk(&Pointer{cell: v.state})
			for _, e := range append(slices.Clip(v.order), v.others) {
				if e != nil {
					walk(e.key)
					walk(e.cell.value)
				}
			}
		case *Struct:
			all(v.Fields)
		case *Array:
			all(v.Elems)
		case *Interface:
			walk(v.Value)
		case *Choice:
			walk(v.Yes)
			walk(v.No)
		case *Unknown:
			all(v.reach)
		case *escaped:
			walk(v.was)
		}
	}
	all(values)
}

// A callback is a function that code which is not followed may call at any time.
type callback struct {
	fn     Value
	active *cell // it has escaped on this path
	runs   int
	busy   bool
}

// maxReruns is how often a callback is run again for a change to what it reads. After that, what changes escapes.
const maxReruns = 3

// MayCall says that code which is not followed may call a function at any time from now on, with any arguments.
func (m *Machine) MayCall(f Value) {
	cb := m.callbacks[f]
	if cb == nil {
		cb = &callback{fn: f, active: m.Flag().cell}
		m.callbacks[f] = cb
	}
	if cb.active.value == True || cb.busy || m.dead {
		return
	}
	fn, holds := m.describe(f)
	switch {
	case fn != nil && !m.program.Leads(fn) && !slices.ContainsFunc(holds, mayRefer):
		m.skip(fn) // all that it can change is package variables
	case fn != nil && m.starting && m.observer == nil && m.program.Leads(fn):
		// Commands are put together at start-up, and run after it.
		m.postponed = append(m.postponed, f)
	case fn != nil && m.inCallback && m.program.Leads(fn) && m.isRunningPartOf(fn):
		m.skip(fn) // it would only do again what is being done
	case fn != nil && !m.program.LeadsToGoal(fn) && (cb.runs > 2*maxReruns || m.calledBack[fn]):
		// Callbacks that can reach one another would be run in every order.
		m.set(cb.active, True)
		m.skip(fn)
		m.Escape(holds...)
	default:
		m.set(cb.active, True)
		m.runCallback(cb)
	}
}

// describe returns the code of a function value, if it has any, and the values that it holds.
func (m *Machine) describe(f Value) (*ir.Func, []Value) {
	switch f := f.(type) {
	case *Closure:
		return f.Func, f.captured
	case *Func:
		return m.program.Func(f.ID), []Value{f.Receiver}
	}
	return nil, nil
}

// Leads reports whether a function value is code that leads to one of the model's goals, or a closure around such a value.
func (m *Machine) Leads(f Value) bool { return m.leadsWithin(f, 4) }

func (m *Machine) leadsWithin(f Value, depth int) bool {
	return slices.ContainsFunc(m.Alternatives(f), func(f Value) bool {
		if p, ok := f.(*Pointer); ok && depth > 0 && p.path == nil && p.cell.value != nil { // a captured variable
			return m.leadsWithin(p.cell.value, depth-1)
		}
		fn, holds := m.describe(f)
		_, isClosure := f.(*Closure)
		return fn != nil && !fn.Unit.Library && m.program.LeadsToGoal(fn) ||
			isClosure && depth > 0 && slices.ContainsFunc(holds, func(v Value) bool { return m.leadsWithin(v, depth-1) })
	})
}

// CallBlind calls a function value with unknown arguments.
func (m *Machine) CallBlind(f Value) Value {
	count := 0
	switch f := f.(type) {
	case *Closure:
		count = f.Func.Code().Params
	case *Func:
		if f.Signature != nil {
			count = len(f.Signature.Detail().Params)
		} else if fn := m.program.Func(f.ID); fn != nil {
			count = fn.Code().Params - 1
		}
	}
	args := make([]Value, count)
	for i := range args {
		args[i] = m.Unknown("an argument from code that is not followed")
	}
	return m.Call(f, args...)
}

// runCallback runs a callback as often as it takes. What it may change then escapes, and what it reads is watched.
func (m *Machine) runCallback(cb *callback) {
	cb.busy = true
	cb.runs++
	interrupted, inCallback, site := m.interrupted, m.inCallback, m.site
	m.interrupted, m.inCallback = m.frame, true
	changed, accesses := m.repeat(func() { m.Escape(m.callBack(cb.fn)) })
	m.interrupted, m.inCallback, m.site = interrupted, inCallback, site
	for _, a := range accesses {
		if a.kind != writing && a.cell.kind != localCell && a.cell.kind != flagCell && !slices.Contains(a.cell.watchers, cb) {
			a.cell.watchers = append(a.cell.watchers, cb)
		}
	}
	for _, p := range changed {
		if p.cell.kind == flagCell {
			continue
		}
		if container := p.cell.container; container != nil && p.cell.array == nil {
			m.Escape(p.cell.value)
			m.forget(container, nil, nil)
		}
		m.Escape(p)
	}
	cb.busy = false
}

// notify runs again the callbacks that read a cell, now that it has changed.
func (m *Machine) notify(c *cell) {
	for _, home := range []*cell{c, c.container} {
		if home == nil {
			continue
		}
		for _, cb := range home.watchers {
			if !cb.busy && cb.active.value != (Zero{}) && !m.dead {
				m.rerun(cb, c, home)
			}
		}
	}
}

// rerun allows for what a callback may do after a change to a cell, which it watches as home.
func (m *Machine) rerun(cb *callback, c, home *cell) {
	fn, holds := m.describe(cb.fn)
	_, gone := home.value.(*escaped)
	// One run can set off the next, so together they have a bound.
	spent := m.rerunSteps > MaxHelper
	switch {
	case fn != nil && m.program.Leads(fn) && (cb.runs > 1 || spent || m.isRunningPartOf(fn)):
		// It is too costly to run for every change, and its own code is what makes most of them.
	case fn != nil && (cb.runs > 2*maxReruns || spent): // it is taken for code that is not followed
		m.set(cb.active, Zero{})
		m.skip(fn)
		m.Escape(holds...)
	case !gone && cb.runs > maxReruns:
		m.Escape(&Pointer{cell: c}, &Pointer{cell: home}) // which runs it one last time
	default:
		before := m.steps
		m.runCallback(cb)
		m.rerunSteps += m.steps - before
	}
}

// Code returns the code of a function value, or nil.
func (m *Machine) Code(f Value) *ir.Func {
	fn, _ := m.describe(f)
	return fn
}

// isRunningPartOf reports whether a function, or one that it mentions and that leads to the model, is in progress.
func (m *Machine) isRunningPartOf(fn *ir.Func) bool {
	for f := m.frame; f != nil; f = f.caller {
		if f.fn == fn || f.fn.Role != ir.Literal && f.fn.Role != ir.Variable && slices.Contains(fn.Refs, f.fn.ID) && m.program.Leads(f.fn) {
			return true
		}
	}
	return false
}

// callBack calls a callback once, and notes meanwhile that its code is running.
func (m *Machine) callBack(f Value) Value {
	code := m.Code(f)
	defer func(was bool) { m.calledBack[code] = was }(m.calledBack[code])
	m.calledBack[code] = true
	return m.CallBlind(f)
}

// decoders only read the text that is their first argument, and keep none of its memory.
var decoders = []string{"encoding/json.Unmarshal", "encoding/json.Valid"}

// exposedArgs returns the arguments that a function may keep or change. Those that it only decodes, as a validator does, are safe.
func exposedArgs(fn *ir.Func, args []Value) (exposed []Value) {
	code := fn.Code()
	takesBytes := code.Signature != nil && slices.ContainsFunc(code.Signature.Detail().Params, (*ir.Type).IsBytes)
	if !takesBytes || len(args) != code.Params {
		return args
	}
	for i, arg := range args {
		isParam := func(n *ir.Node) bool { return n.Op == ir.OpLocal && int(n.Int) == code.Captures+i }
		uses, decodings := 0, 0
		for n := range code.Body.Preorder() {
			if isParam(n) {
				uses++
			} else if n.Op == ir.OpCall && len(n.Args) > 1 && n.Args[0].Op == ir.OpFunc && slices.Contains(decoders, n.Args[0].Text) && isParam(n.Args[1]) {
				decodings++
			}
		}
		if uses == 0 || uses > decodings {
			exposed = append(exposed, arg)
		}
	}
	return exposed
}
