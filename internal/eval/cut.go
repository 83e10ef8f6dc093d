package eval

import (
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/support/bounds"
)

// This file has the ways in which the machine gives up: it cuts a function, replaces a value that is too large by an
// unknown one, or ends a path at a bound.
//
// None of them is silent. The unknown value has the cause in its [Why], and a [Cut] event is emitted if the code that
// was not run leads to one of the model's goals.

// Cut is the event that a function which leads to a goal was not followed, so that what it does is not known.
type Cut struct {
	Func *ir.Func
	Why  *Why
}

// cut treats a function that has code as if it had none, and returns its unknown result. The values in reach, which
// are those that the function has access to, escape. So do the package variables that it may write (globals.go).
func (m *Machine) cut(fn *ir.Func, cause string, reach ...Value) *Unknown {
	result := m.Unknown(cause)
	if m.program.LeadsToGoal(fn) && !fn.Unit.Library {
		m.Emit(Cut{fn, result.Why})
	}
	m.skip(fn)
	m.Escape(reach...)
	return result
}

// Cut gives up on a function value that was to be called, for the given cause. Each function with code that f may be
// is cut, and what it has captured escapes.
func (m *Machine) Cut(f Value, cause string) {
	for _, f := range m.Alternatives(f) {
		if fn, holds := m.codeAndCaptures(f); fn != nil {
			m.cut(fn, cause, holds...)
		}
	}
}

// PastBound returns an unknown value to use in place of one that would pass the bound b. It may alias the values in
// reach.
func (m *Machine) PastBound(b *bounds.Bound, reach ...Value) *Unknown {
	return m.Unknown(b.String(), reach...)
}

// exceed ends the current path because a bound has been passed. Evaluation then unwinds to the innermost call that has
// a bound of its own, which is cut (see [Machine.followWithin]), or else to the root.
func (m *Machine) exceed(b *bounds.Bound) {
	if m.exceeded == nil {
		m.exceeded = b
	}
	m.dead = true
}
