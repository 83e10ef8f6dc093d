package eval

import (
	"slices"

	"github.com/toolvet/toolvet/internal/eval/ir"
)

// This file decides what code that runs at some later time, such as a handler, may rely on.

// A Reliance is the older memory that some observed calls have taken to stay as it was.
type Reliance struct {
	// OnParameter says that some of it was unknown, and that a caller of the root may know it.
	OnParameter bool
	// IsSecond says that the calls have been made before, and that what they relied on then has changed.
	IsSecond bool

	places []relied
}

type relied struct {
	cell  *cell
	path  []step
	value Value
}

// Relying runs some code that makes observed calls, and returns what they relied on.
func (m *Machine) Relying(run func()) *Reliance {
	outer, r := m.relied, new(Reliance)
	m.relied = r
	run()
	m.relied = outer
	return r
}

func (r *Reliance) add(c *cell, path []step, v Value) {
	isKnown := func(other relied) bool { return other.cell == c && slices.Equal(other.path, path) }
	if r != nil && !slices.ContainsFunc(r.places, isKnown) {
		r.places = append(r.places, relied{c, path, v})
	}
}

// Holds reports whether all of that memory is still as it was, on the current path.
// A place that is found changed for the second time keeps changing, and no later call relies on it.
func (m *Machine) Holds(r *Reliance) bool {
	holds := true
	for _, p := range r.places {
		if p.cell.value != nil && !same(m.Resolve(m.rawAt(p.cell.value, p.path)), p.value) {
			holds = false
			if r.IsSecond {
				m.unstable[firstField(p.cell, p.path)] = true
			}
		}
	}
	return holds
}

func firstField(c *cell, path []step) field {
	if len(path) == 0 {
		return field{cell: c}
	}
	return field{c, path[0]}
}

func (m *Machine) mayChangeLater(c *cell) bool { return c.global == nil }

// later returns what a value that is read from older memory is in [Machine.Later] and [Machine.Observe].
func (m *Machine) later(c *cell, path []step, v Value) Value {
	if !m.mayChangeLater(c) {
		return v
	}
	isFixed := true
	switch v := v.(type) {
	case Zero:
		isFixed = false
	case *Struct, *Slice, *Choice:
		isFixed = m.observer == nil
	case *Const:
		isFixed = v.Kind == ir.String && v.Text != ""
	case *Unknown:
		if m.relied != nil && v.Why.Parameter {
			m.relied.OnParameter = true
		}
		return v
	}
	if !isFixed || m.observer != nil && m.unstable[firstField(c, path)] {
		return m.sharedState()
	}
	m.relied.add(c, path, v)
	return v
}

// Later runs code as it would run at some later time, such as a handler.
//
// Whatever exists by now may have changed by then. Functions, addresses and text are taken to stay as they are; what is
// zero, a number or a flag is unknown, and so are the package variables that anything writes to.
func (m *Machine) Later(run func()) {
	outer, interrupted := m.detached, m.interrupted
	m.detached, m.interrupted = m.next(), m.frame
	run()
	m.detached, m.interrupted = outer, interrupted
}
