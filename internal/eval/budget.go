package eval

import (
	"slices"

	"github.com/toolvet/toolvet/internal/eval/ir"
)

// This file decides which calls are followed, and how far.

// follow runs a function if that can be done within the bounds, and else treats it as code that is not followed.
func (m *Machine) follow(fn *ir.Func, closure *Closure, types []*ir.Type, args []Value) Value {
	if len(args) != fn.Code().Params {
		return m.giveUp(fn, closure, args, "a call that toolvet does not follow")
	}
	if cause := m.refusal(fn, args); cause != "" {
		return m.giveUp(fn, closure, args, cause)
	}
	barren := m.program.Leads(fn) && !fn.Unit.Library && m.program.Barren(fn)
	if m.program.Leads(fn) && !barren || fn.Unit.Library {
		return m.followLeading(fn, closure, types, args)
	}
	budget := MaxHelper
	if !m.promises(fn, closure, args) {
		budget = maxIdleHelper
	}
	if m.inCallback && m.frame == m.interrupted {
		budget = min(budget, maxCallback)
	}
	if barren {
		budget = MaxBarren
	}
	if m.costly[fn] >= budget {
		return m.giveUp(fn, closure, args, pastBound(budget, "steps in one helper"))
	}
	before, limit, site := m.checkpoint(), m.limit, m.site
	m.limit = min(limit, m.steps+budget)
	ownLimit := m.limit < limit
	steps, rootLimit := m.steps, m.rootLimit
	if barren {
		m.rootLimit = m.limit
	}
	result := m.enter(fn, closure, types, args)
	if barren {
		m.rootLimit = rootLimit
	}
	m.noteWaste(fn, result, m.steps-steps)
	if ownLimit {
		m.limit = limit
	}
	cause := m.exceeded
	if cause == "" || cause == outOfSteps && !ownLimit {
		return result
	}
	if cause == outOfSteps {
		m.costly[fn], cause = budget, pastBound(budget, "steps in one helper")
	}
	m.undoTo(before.journal)
	m.forgetSince(before)
	m.dead, m.exceeded, m.site = false, "", site
	return m.giveUp(fn, closure, args, cause)
}

// followLeading runs a function that leads to the model, or is a library's. What it spends is not charged to a helper that calls it.
func (m *Machine) followLeading(fn *ir.Func, closure *Closure, types []*ir.Type, args []Value) Value {
	if closure == nil && m.model.Spare != nil && m.probing == "" && m.model.Spare(fn) {
		m.Emit(Spared{fn})
		m.skip(fn)
		m.Escape(args...)
		return m.Unknown(pastBound(HeavySteps, "steps in a function that is followed elsewhere"))
	}
	if m.hasHadItsTurn(fn) {
		return m.giveUp(fn, closure, args, pastBound(maxRepeated, "steps in a function that is called again and again"))
	}
	limit, steps, left, event := m.limit, m.steps, m.rootLimit-m.steps, len(m.events)
	m.limit = max(limit, m.rootLimit)
	result := m.enter(fn, closure, types, args)
	m.limit = min(limit+m.steps-steps, max(limit, m.rootLimit))
	spent := left - (m.rootLimit - m.steps)
	if closure != nil || fn.Unit.Library || spent < minRepeated {
		return result
	}
	if m.turns[fn] = (turn{m.turns[fn].steps + spent, event}); spent > HeavySteps {
		m.Emit(Heavy{fn})
	}
	return result
}

// A turn is what the long calls of one function have taken in the current root.
type turn struct {
	steps int
	event int // the index of the event that the last was entered
}

// hasHadItsTurn reports whether a callback need not follow a long function once more. What an earlier call did must still stand.
func (m *Machine) hasHadItsTurn(fn *ir.Func) bool {
	if len(m.turns) == 0 || !m.inCallback {
		return false
	}
	t := m.turns[fn]
	return t.steps > maxRepeated && t.event < len(m.events) && m.events[t.event] == Event(Entered{fn})
}

// noteWaste stops the following of a function of text that is costly, is called often, and gives nothing that is known.
func (m *Machine) noteWaste(fn *ir.Func, result Value, steps int) {
	const worthCounting = 500
	if steps < worthCounting || fn.Role != ir.Function || !m.isVague(result) || !isPlainSignature(fn.Code().Signature) {
		return
	}
	if m.wasted[fn] += steps; m.wasted[fn] > MaxBarren {
		m.costly[fn] = MaxHelper
	}
}

func (m *Machine) isVague(v Value) bool {
	switch v := v.(type) {
	case Tuple:
		return len(v) > 0 && m.isVague(v[0])
	case *Slice:
		return v.shape != nil
	case *Choice:
		return m.firstUnknown(v) != nil || v.leafCount > 4
	}
	return m.firstUnknown(v) != nil
}

// outOfSteps names the bound of a root, which also ends a helper that has run out of its own.
var outOfSteps = pastBound(MaxSteps, "steps")

// refusal says why a call is not to be followed at all, or returns "".
func (m *Machine) refusal(fn *ir.Func, args []Value) string {
	if m.frame == nil {
		return ""
	}
	if m.frame.depth >= MaxDepth {
		return pastBound(MaxDepth, "calls inside calls")
	}
	if m.restartsTooOften(fn) {
		return endlessRecursion
	}
	uncertain := 0
	for f := m.frame; f != nil && f != m.interrupted; f = f.caller {
		if f.fn == fn && f.open < m.open {
			uncertain++
		}
	}
	// Recursion that an unknown condition ends is followed only while there is known data to use up.
	if uncertain > maxRecursion || uncertain > 0 && !fn.Unit.Library && !slices.ContainsFunc(args, m.isKnownData) {
		return endlessRecursion
	}
	return ""
}

const endlessRecursion = "recursion whose end is not known"

// restartsTooOften reports whether a callback is calling a function that it has interrupted, as a retry in a goroutine does.
// That is followed once, for a hook that sets a server up again, unless the root has become costly.
// Only a function that leads to the model matters, since any other has a small bound of its own.
func (m *Machine) restartsTooOften(fn *ir.Func) bool {
	if isHandler := m.detached > 0; isHandler {
		return false
	}
	inProgress := 0
	for f := m.interrupted; f != nil; f = f.caller {
		if f.fn == fn {
			inProgress++
		}
	}
	isCostly := MaxSteps-(m.rootLimit-m.steps) > HeavySteps
	return (inProgress > 1 || inProgress > 0 && isCostly) && m.program.Leads(fn) && !fn.Unit.Library
}

func (m *Machine) isKnownData(v Value) bool {
	switch v := v.(type) {
	case *Interface:
		return m.isKnownData(v.Value)
	case *Struct, *Slice, *Map, *Pointer:
		return true
	}
	return false
}

// promises reports whether following a helper may teach anything: it has data among its results, or is given memory that is known.
func (m *Machine) promises(fn *ir.Func, closure *Closure, args []Value) bool {
	isData := func(t *ir.Type) bool {
		t = t.Deref()
		return t.Package == "" && t.Name != "error" || t.Package != "" && (t.Kind != ir.Struct && t.Kind != ir.Interface || m.program.Has(t.Package))
	}
	return closure != nil || slices.ContainsFunc(args, m.isKnownData) || slices.ContainsFunc(fn.Code().Signature.Detail().Results, isData) || fn.Uses() != nil
}

// giveUp treats a function that has code as if it had none.
func (m *Machine) giveUp(fn *ir.Func, closure *Closure, args []Value, cause string) Value {
	result := m.Unknown(cause)
	if m.program.LeadsToGoal(fn) && !fn.Unit.Library && !m.program.Barren(fn) {
		m.Emit(Missed{fn, result.Why})
	}
	m.skip(fn)
	if closure != nil {
		m.Escape(closure.captured...)
	}
	m.Escape(exposedArgs(fn, args)...)
	return result
}
