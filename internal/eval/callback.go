package eval

import (
	"slices"

	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/support/bounds"
)

// This file deals with the functions that run at a time which the source does not show:
// goroutines, and those that have escaped to code which is not followed.
//
// Such a function is run as soon as it is handed over. What it changes then escapes, since that may
// happen at any time. What it reads is watched, and it is run again after each change to that. If that
// happens too often, the function is cut. So what it reads is known only for as long as nothing writes it.

// A callback is a call that may happen at any time from now on.
type callback struct {
	fn Value
	// args holds the arguments of a goroutine, which runs only once. Any other callback may be called often, with any.
	args        []Value
	isGoroutine bool

	active *cell // it has been handed over on this path
	cut    *cell // it has been given up on this path
	runs   int
	busy   bool
}

// A watcher is a callback that has read a field of a cell, or all of it if field is "".
type watcher struct {
	*callback

	field string
}

// MayCall says that code which is not followed may call a function at any time from now on, with any arguments.
func (m *Machine) MayCall(f Value) {
	if m.callbacks[f] == nil {
		m.callbacks[f] = &callback{fn: f, active: m.Flag().cell, cut: m.Flag().cell}
	}
	m.handOver(m.callbacks[f])
}

// goCall starts a goroutine.
func (m *Machine) goCall(f Value, args []Value) {
	m.Each(f, func(f Value) Value {
		switch _, isUnknown := f.(*Unknown); {
		case m.observer != nil:
			m.CallAtOnce(f, args...)
		case isUnknown:
			m.Escape(&Native{Builtin(func(c *Call) Value { return c.Call(f, args...) })})
		default:
			m.handOver(&callback{fn: f, args: args, isGoroutine: true, active: m.Flag().cell, cut: m.Flag().cell})
		}
		return nil
	})
}

func (m *Machine) handOver(cb *callback) {
	if cb.active.value == True || cb.busy || m.dead {
		return
	}
	fn, holds := m.reachOf(cb)
	switch {
	case fn == nil:
	case m.observer == nil && !m.program.Leads(fn) && !slices.ContainsFunc(holds, mayRefer):
		m.skip(fn) // all that it can change is package variables
		return
	case !cb.isGoroutine && m.observer == nil && m.model.IsHandler != nil && m.model.IsHandler(m.Signature(cb.fn)) && !m.Leads(cb.fn):
		for _, part := range m.Parts(cb.fn) {
			m.skip(part)
		}
		return
	case m.starting && m.observer == nil && !cb.isGoroutine && m.program.Leads(fn):
		// Commands are put together at start-up, and run after it.
		m.postponed = append(m.postponed, cb.fn)
		return
	case cb.runs > bounds.Runs.Limit:
		m.abandon(cb, bounds.Runs.String())
		return
	case m.calledBack[fn]:
		// Callbacks that can reach one another would be run in every order.
		m.abandon(cb, endlessRecursion)
		return
	}
	m.set(cb.active, True)
	m.runCallback(cb)
}

// abandon cuts a callback, which needs no more runs after that.
func (m *Machine) abandon(cb *callback, cause string) {
	fn, holds := m.reachOf(cb)
	m.set(cb.active, True)
	m.set(cb.cut, True)
	m.cut(fn, cause, holds...)
}

// reachOf returns the code of a callback, if it has any, and the values that it starts with.
func (m *Machine) reachOf(cb *callback) (*ir.Func, []Value) {
	fn, holds := m.describe(cb.fn)
	return fn, append(slices.Clip(holds), cb.args...)
}

// runCallback runs a callback as often as it takes. What it may change then escapes, and what it reads is watched.
func (m *Machine) runCallback(cb *callback) {
	cb.busy = true
	cb.runs++
	interrupted, inCallback, site := m.interrupted, m.inCallback, m.site
	m.interrupted, m.inCallback = m.frame, true
	changed, accesses := m.repeat(func() { m.callBack(cb) }, cb.isGoroutine)
	m.interrupted, m.inCallback, m.site = interrupted, inCallback, site
	for _, a := range accesses {
		isProgramMemory := a.cell.kind != localCell && a.cell.kind != flagCell
		if w := (watcher{cb, a.field}); a.kind.reads() && isProgramMemory && !slices.Contains(a.cell.watchers, w) {
			a.cell.details().watchers = append(a.cell.watchers, w)
		}
	}
	for _, p := range changed {
		if p.cell.kind == flagCell {
			continue
		}
		if isEntry := p.cell.container != nil && p.cell.array == nil; isEntry {
			m.Escape(p.cell.value)
			m.forget(p.cell.container, nil, nil)
		}
		m.Escape(p)
	}
	cb.busy = false
}

// callBack calls a callback once, and notes meanwhile that its code is running.
func (m *Machine) callBack(cb *callback) {
	code := m.Code(cb.fn)
	defer func(was bool) { m.calledBack[code] = was }(m.calledBack[code])
	m.calledBack[code] = true
	if cb.isGoroutine {
		m.Call(cb.fn, cb.args...)
	} else {
		m.Escape(m.CallBlind(cb.fn))
	}
}

// notify runs again the callbacks that have read a place, now that it has changed.
func (m *Machine) notify(c *cell, path []step) {
	field, home := fieldOf(c, path)
	var last *callback
	for _, w := range home.watchers {
		// A key that is not known may be any, and a new key matters to a look-up that found nothing.
		overlaps := w.field == field || w.field == "" || field == "" || field == unknownKey
		if overlaps && w.callback != last && m.isWaiting(w.callback) {
			last = w.callback
			m.rerun(w.callback, &Pointer{c, path}, home)
		}
	}
}

// isWaiting reports whether a callback may yet be called on the current path, and has to be followed if it is.
func (m *Machine) isWaiting(cb *callback) bool {
	return !m.dead && !cb.busy && cb.active.value != (Zero{}) && cb.cut.value != True
}

// rerun allows for what a callback may do after a change to a place, which it watches as part of home.
func (m *Machine) rerun(cb *callback, changed *Pointer, home *cell) {
	hasCode := m.Code(cb.fn) != nil
	_, hasEscaped := m.rawAt(changed.cell.value, changed.path).(*escaped)
	switch {
	case hasCode && cb.runs > bounds.Runs.Limit:
		m.abandon(cb, bounds.Runs.String())
	case hasCode && m.costs.reruns > bounds.Reruns.Limit: // one run can set off the next, so they share a bound
		m.abandon(cb, bounds.Reruns.String())
	case !hasEscaped && cb.runs > bounds.Runs.Limit/2:
		// The place keeps changing. Once it has escaped, which runs the callback again, no change to it is news.
		m.Escape(changed)
		if home != changed.cell {
			m.Escape(&Pointer{cell: home})
		}
	default:
		left := m.stepsLeft()
		m.runCallback(cb)
		m.costs.reruns += left - m.stepsLeft()
	}
}
