package eval

import (
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/support/bounds"
)

// This file has the only ways in which the machine gives up. Each leaves a cause behind: in
// the value that is then not known, and in an event if code that matters to the model was not run.

// Cut is the event that a function which leads to a goal was not followed, so that what it does is not known.
type Cut struct {
	Func *ir.Func
	Why  *Why
}

// cut treats a function that has code as if it had none. The values are those that it can reach. It returns the unknown result.
func (m *Machine) cut(fn *ir.Func, cause string, reach ...Value) *Unknown {
	result := m.Unknown(cause)
	if m.program.LeadsToGoal(fn) && !fn.Unit.Library {
		m.Emit(Cut{fn, result.Why})
	}
	m.skip(fn)
	m.Escape(reach...)
	return result
}

// Cut gives up on a function value that was to be called, for the given cause.
func (m *Machine) Cut(f Value, cause string) {
	for _, f := range m.Alternatives(f) {
		if fn, holds := m.describe(f); fn != nil {
			m.cut(fn, cause, holds...)
		}
	}
}

// PastBound returns the unknown value that stands for what is past a bound, and that may refer to what the given values do.
func (m *Machine) PastBound(b *bounds.Bound, reach ...Value) *Unknown {
	return m.Unknown(b.String(), reach...)
}

// exceed ends the current path because of a bound. The nearest helper is then cut, or else the root.
func (m *Machine) exceed(b *bounds.Bound) {
	if m.exceeded == nil {
		m.exceeded = b
	}
	m.dead = true
}
