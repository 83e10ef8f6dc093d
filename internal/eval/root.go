package eval

import (
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/support/bounds"
)

// This file starts the evaluation of a root, and rolls the machine back afterwards. Package initialization is evaluated
// once, by [Program.Start]. Each root then runs from that state, and the journal undoes its writes, so one machine
// serves for all the roots of a package. Loops and bounded calls use the same checkpoints to abandon an attempt.

// A checkpoint records a state that the machine can roll back to. [Machine.undoTo] restores the cells from its journal
// length, and [Machine.rollBackControl] restores the control state and the events.
type checkpoint struct {
	// These are the lengths of the machine's lists of the same names, and its count of open forks.
	journal, events, skipped, open int
	frame                          *frame
	// paths holds, for each jump target of the frame, how many paths had reached it.
	paths []int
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

// rollBackControl drops the events and the pending jumps since a checkpoint, and returns to its frame. It does not restore
// cells.
func (m *Machine) rollBackControl(c checkpoint) {
	m.events, m.open, m.frame = m.events[:c.events], c.open, c.frame
	for i, n := range c.paths {
		m.frame.targets[i].paths = m.frame.targets[i].paths[:n]
	}
}

// Try calls run within a bound on its steps, and then rolls back its writes and events. It returns the bound that was
// exceeded, or nil. The steps do not count against the caller's bounds.
func (m *Machine) Try(steps *bounds.Bound, run func()) (exceeded *bounds.Bound) {
	before, outer, start := m.checkpoint(), m.progress, m.steps
	m.open++
	m.limit, m.rootLimit, m.dead, m.exceeded = start+steps.Limit, start+steps.Limit, false, nil
	run()
	exceeded = m.exceeded
	// [Machine.exec] reports any limit on steps as bounds.Root.
	if exceeded == bounds.Root {
		exceeded = steps
	}
	m.undoTo(before.journal)
	m.rollBackControl(before)
	m.skipped = m.skipped[:before.skipped]
	outer.journal = m.journal // the same entries, perhaps in a larger array
	m.resume(outer, start)
	return exceeded
}

// resume continues a path that was suspended in the state outer, when m.steps was start. It raises the limits by the
// steps that have been taken since, so that the path is not charged for them.
func (m *Machine) resume(outer progress, start int) {
	m.progress = outer
	m.limit += m.steps - start
	m.rootLimit += m.steps - start
}

// Run evaluates a function as a root, within a bound on steps. The arguments are unknown. Unless the root is a
// command's main, other exported functions may have run before it, so the package variables that they may write are
// unknown too.
//
// Run calls before, unless that is nil, then the root, and then finish with the root's results. It then rolls the
// machine back to its state after package initialization. If root is nil, only before and finish are called.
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
			results = m.CallWithUnknownArgs(root)
		}
		finish(results)
		m.root = nil
	})
}

// CallWithUnknownArgs calls a function with unknown arguments and returns its results. If fn is a package variable, it returns
// its value.
func (m *Machine) CallWithUnknownArgs(fn *ir.Func) Value {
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

// Revive continues the current path after it has ended by an exit, a panic or an exceeded bound, so that the caller can
// inspect its state. It leaves at least a quarter of [bounds.Root] in steps for that.
func (m *Machine) Revive() {
	m.dead, m.exceeded = false, nil
	m.limit = max(m.limit, m.steps+bounds.Root.Limit/4)
	m.rootLimit = m.limit
}

// Exceeded returns the bound that has been passed, or nil.
func (m *Machine) Exceeded() *bounds.Bound { return m.exceeded }
