package eval

import (
	"slices"

	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/support/bounds"
)

// This file decides which calls are followed, and how far.

// costs is what the calls of one root have taken so far.
type costs struct {
	// overran has the largest bound that each helper has passed. It is not tried again within one as small.
	overran map[*ir.Func]*bounds.Bound
	// repeats has what the long calls of each function have taken.
	repeats map[*ir.Func]int
	// reruns is what callbacks have taken after their first run.
	reruns int
}

func newCosts() costs {
	return costs{overran: make(map[*ir.Func]*bounds.Bound), repeats: make(map[*ir.Func]int)}
}

// An invocation is a call of a function that has code.
type invocation struct {
	fn      *ir.Func
	closure *Closure // nil for a declared function
	types   []*ir.Type
	args    []Value
}

// follow runs a function if that can be done within the bounds, and else cuts it.
func (m *Machine) follow(call invocation) Value {
	fn := call.fn
	if len(call.args) != fn.Code().Params {
		return m.cutCall(call, "a call that toolvet does not follow")
	}
	if cause := m.refusal(fn, call.args); cause != "" {
		return m.cutCall(call, cause)
	}
	switch {
	case fn.Unit.Library:
		return m.followWhole(call)
	case !m.program.Leads(fn):
		return m.followUnlessFruitless(call, m.followHelper)
	case m.program.IsTextOnly(fn):
		return m.followAllWithin(bounds.TextOnly, call)
	case m.model.Bound != nil && m.model.Bound(fn) != nil:
		return m.followAllWithin(m.model.Bound(fn), call)
	case m.model.StandsAlone != nil && m.model.StandsAlone(fn):
		return m.followUnlessFruitless(call, m.followLeading)
	}
	return m.followLeading(call)
}

func (m *Machine) cutCall(call invocation, cause string) Value {
	reach := exposedArgs(call.fn, call.args)
	if call.closure != nil {
		reach = slices.Concat(call.closure.captured, reach)
	}
	return m.cut(call.fn, cause, reach...)
}

// followHelper runs a function that does not lead to the model. Its long calls share one bound.
func (m *Machine) followHelper(call invocation) Value {
	if m.costs.repeats[call.fn] > bounds.Helper.Limit/2 {
		return m.cutCall(call, bounds.Helper.String())
	}
	left := m.stepsLeft()
	result := m.followWithin(m.helperBound(call), call)
	if spent := left - m.stepsLeft(); spent > bounds.Helper.Limit/4 && !slices.ContainsFunc(resultsOf(result), m.isKnownData) {
		m.costs.repeats[call.fn] += spent
	}
	return result
}

func resultsOf(v Value) []Value {
	if tuple, ok := v.(Tuple); ok {
		return tuple
	}
	return []Value{v}
}

// helperBound returns the bound for a call that does not lead to the model.
func (m *Machine) helperBound(call invocation) *bounds.Bound {
	isCalledBack := m.inCallback && m.frame == m.interrupted
	switch {
	case !m.mayTeach(call):
		return bounds.IdleHelper
	case isCalledBack:
		return bounds.Callback
	}
	return bounds.Helper
}

// followWithin runs a function, and undoes and cuts it if it passes a bound.
func (m *Machine) followWithin(steps *bounds.Bound, call invocation) Value {
	if earlier := m.costs.overran[call.fn]; earlier != nil && earlier.Limit >= steps.Limit {
		return m.cutCall(call, steps.String())
	}
	before, limit, site := m.checkpoint(), m.limit, m.site
	m.limit = min(limit, m.steps+steps.Limit)
	hasOwnLimit := m.limit < limit
	result := m.enter(call.fn, call.closure, call.types, call.args)
	if hasOwnLimit {
		m.limit = limit
	}
	passed := m.exceeded
	if callerIsOutOfSteps := passed == bounds.Root && !hasOwnLimit; passed == nil || callerIsOutOfSteps {
		return result
	}
	if passed == bounds.Root {
		passed, m.costs.overran[call.fn] = steps, steps
	}
	m.undoTo(before.journal)
	m.forgetSince(before)
	m.dead, m.exceeded, m.site = false, nil, site
	return m.cutCall(call, passed.String())
}

// followAllWithin holds all that a function calls to one bound, though some of that leads to the model.
func (m *Machine) followAllWithin(steps *bounds.Bound, call invocation) Value {
	limit, rootLimit, start := m.limit, m.rootLimit, m.steps
	m.limit, m.rootLimit = max(limit, rootLimit), min(rootLimit, start+steps.Limit)
	result := m.followWithin(steps, call)
	m.limit, m.rootLimit = min(limit+m.steps-start, max(limit, rootLimit)), rootLimit
	return result
}

// followWhole runs a function within the bound of the root. What it spends is not charged to a helper that calls it.
func (m *Machine) followWhole(call invocation) Value {
	limit, start := m.limit, m.steps
	m.limit = max(limit, m.rootLimit)
	result := m.enter(call.fn, call.closure, call.types, call.args)
	m.limit = min(limit+m.steps-start, max(limit, m.rootLimit))
	return result
}

// followLeading runs a function that leads to the model, unless callbacks have spent too much on it already.
func (m *Machine) followLeading(call invocation) Value {
	if m.inCallback && m.costs.repeats[call.fn] > bounds.Repeated.Limit {
		return m.cutCall(call, bounds.Repeated.String())
	}
	left := m.stepsLeft()
	result := m.followWhole(call)
	// Many short calls are those of a wrapper, each for another tool.
	if spent := left - m.stepsLeft(); call.closure == nil && spent > bounds.Repeated.Limit/10 {
		m.costs.repeats[call.fn] += spent
	}
	return result
}

// stepsLeft returns how many steps the root may still take.
func (m *Machine) stepsLeft() int { return m.rootLimit - m.steps }

const endlessRecursion = "recursion whose end is not known"

// refusal says why a call is not to be followed at all, or returns "".
func (m *Machine) refusal(fn *ir.Func, args []Value) string {
	if m.frame == nil {
		return ""
	}
	if m.frame.depth >= bounds.Depth.Limit {
		return bounds.Depth.String()
	}
	if m.restartsTooOften(fn) {
		return endlessRecursion
	}
	// These are the calls of the function that are in progress, and that an unknown condition has led on from.
	uncertain, isUsingUpData := 0, true
	for f := m.frame; f != nil && f != m.interrupted; f = f.caller {
		if f.fn == fn && f.open < m.open {
			uncertain++
			isUsingUpData = isUsingUpData && m.hasOtherData(args, f.args)
		}
	}
	switch {
	case uncertain > bounds.Recursion.Limit:
		return bounds.Recursion.String()
	case uncertain > 0 && m.observer != nil && !fn.Unit.Library && (!m.isConcrete || uncertain > 1):
		return endlessRecursion // as a retry does, it has done once all that it does
	case uncertain > 0 && !fn.Unit.Library && !isUsingUpData:
		return endlessRecursion
	}
	return ""
}

// restartsTooOften reports whether a callback is calling a function that it has interrupted, as a retry in a goroutine does.
// That is followed once, for a hook that sets a server up again, unless the root has become costly.
// Only a function that leads to the model matters, since any other has a small bound of its own.
func (m *Machine) restartsTooOften(fn *ir.Func) bool {
	if isHandler := m.detached > 0; isHandler || fn.Unit.Library {
		return false
	}
	inProgress, allowed := 0, 1
	for f := m.interrupted; f != nil; f = f.caller {
		if f.fn == fn {
			inProgress++
		}
	}
	if spent := bounds.Root.Limit - m.stepsLeft(); spent > bounds.Repeated.Limit {
		allowed = 0
	}
	return inProgress > allowed && m.program.Leads(fn)
}

// hasOtherData reports whether a recursive call is given known data that an outer one was not, as a walk of a tree is.
func (m *Machine) hasOtherData(args, outer []Value) bool {
	for i, arg := range args {
		if m.isKnownData(arg) && !same(arg, outer[i]) {
			return true
		}
	}
	return false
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

// mayTeach reports whether to follow a helper may add to what is known: it has data among its results, or can reach known memory.
func (m *Machine) mayTeach(call invocation) bool {
	if call.closure != nil || call.fn.Uses() != nil || slices.ContainsFunc(call.args, m.isKnownData) {
		return true
	}
	return slices.ContainsFunc(call.fn.Code().Signature.Detail().Results, m.isData)
}

// isData reports whether the machine can know the values of a type. It knows no error, and no object of a library that it does not read.
func (m *Machine) isData(t *ir.Type) bool {
	t = t.Deref()
	if t.Package == "" {
		return t.Name != "error"
	}
	isObject := t.Kind == ir.Struct || t.Kind == ir.Interface
	return !isObject || m.program.Has(t.Package)
}
