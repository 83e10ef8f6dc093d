package eval

import (
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/support/bounds"
)

// This file starts evaluations, and undoes them.

// A checkpoint is a state that the machine can go back to.
type checkpoint struct {
	journal, events, skipped, open int
	frame                          *frame
	paths                          []int // of each target of the frame
}

func (m *Machine) checkpoint() checkpoint {
	c := checkpoint{journal: len(m.journal), events: len(m.events), skipped: len(m.skipped), open: m.open, frame: m.frame}
	if m.frame != nil {
		for _, t := range m.frame.targets {
			c.paths = append(c.paths, len(t.paths))
		}
	}
	return c
}

// forgetSince drops the events and the jumps since a checkpoint. It leaves the cells alone.
func (m *Machine) forgetSince(c checkpoint) {
	m.events, m.open, m.frame = m.events[:c.events], c.open, c.frame
	for i, n := range c.paths {
		m.frame.targets[i].paths = m.frame.targets[i].paths[:n]
	}
}

// Try runs some code within a bound on its steps, and then puts everything back as it was.
// It returns the bound that was passed, or nil. What the code spends is not charged to the caller.
func (m *Machine) Try(steps *bounds.Bound, run func()) (exceeded *bounds.Bound) {
	before, outer, start := m.checkpoint(), m.progress, m.steps
	m.open++
	m.limit, m.rootLimit, m.dead, m.exceeded = start+steps.Limit, start+steps.Limit, false, nil
	run()
	exceeded = m.exceeded
	if exceeded == bounds.Root {
		exceeded = steps
	}
	m.undoTo(before.journal)
	m.forgetSince(before)
	m.skipped = m.skipped[:before.skipped]
	outer.journal = m.journal // the same entries, perhaps in a larger array
	m.resume(outer, start)
	return exceeded
}

// resume goes back to a path that was left when the count of steps was start.
func (m *Machine) resume(outer progress, start int) {
	m.progress = outer
	m.limit += m.steps - start
	m.rootLimit += m.steps - start
}

// Run evaluates a function as a root: with unknown arguments, after start-up, and perhaps after any other
// function that its package offers. It calls before, unless that is nil, and finish with the results. Then it
// puts the machine back as start-up left it. The root may be nil.
func (m *Machine) Run(root *ir.Func, steps *bounds.Bound, before func(), finish func(results Value)) {
	m.Try(steps, func() {
		m.root, m.costs = root, newCosts()
		for _, g := range m.globals {
			g.used = false
		}
		if before != nil {
			before()
		}
		var results Value = Zero{}
		if root != nil {
			results = m.CallAlone(root)
		}
		finish(results)
		m.root = nil
	})
}

// CallAlone calls a function with unknown arguments, or gives the value of a variable.
func (m *Machine) CallAlone(fn *ir.Func) Value {
	m.site = Site{Func: fn, Pos: fn.Pos}
	if fn.Role == ir.Variable {
		return m.Load(m.global(fn.ID, false))
	}
	why := &Why{Site: m.site, What: "a parameter of " + fn.Name, Parameter: true}
	args := make([]Value, fn.Code().Params)
	for i := range args {
		args[i] = m.newUnknown(why, nil)
	}
	return m.enter(fn, nil, nil, args)
}

// Revive makes the path go on after the program has ended on it, so that its state can be looked at.
func (m *Machine) Revive() {
	m.dead, m.exceeded = false, nil
	m.limit = max(m.limit, m.steps+bounds.Root.Limit/4)
	m.rootLimit = m.limit
}

// Exceeded returns the bound that has been passed, or nil.
func (m *Machine) Exceeded() *bounds.Bound { return m.exceeded }
