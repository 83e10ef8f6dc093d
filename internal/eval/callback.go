package eval

import (
	"slices"

	"github.com/toolvet/toolvet/internal/eval/ir"
)

// This file deals with the functions that have escaped, which code that is not followed may call at any time.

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
	changed, accesses := m.repeat(func() { m.Escape(m.callBack(cb.fn)) }, minRepeated)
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

// callBack calls a callback once, and notes meanwhile that its code is running.
func (m *Machine) callBack(f Value) Value {
	code := m.Code(f)
	defer func(was bool) { m.calledBack[code] = was }(m.calledBack[code])
	m.calledBack[code] = true
	return m.CallBlind(f)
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
