package eval

import (
	"slices"

	"github.com/toolvet/toolvet/internal/bounds"
	"github.com/toolvet/toolvet/internal/eval/ir"
)

// This file runs code as it would run while the program serves, for an observer that asks what it may do.

// An Observer watches one call, and chooses which of the calls inside it are worth following.
type Observer interface {
	// Calling makes a call. Its code is nil if a builtin or nothing stands for the function, and the call has no ID
	// if that is a closure or is not known. The observer may leave it to proceed, which follows any code whatever it costs.
	Calling(c *Call, code *ir.Func, proceed func() Value) Value
	// Operating is told of an operation or a statement, with the node's type as it is in this call. It returns a result to
	// use instead, or nil. A field's selection has no operands. A branch or a loop has its test, and a return its results.
	Operating(n *ir.Node, t *ir.Type, operands []Value) Value
	// Assigning is told of an assignment to a field or to a map's entry. The map and the key are nil for a field.
	Assigning(target *ir.Node, t *ir.Type, mp, key, v Value)
	// Losing is told of values whose further use the machine will not see.
	Losing(how Loss, values []Value)
	// Refused is told that a call which it has left to proceed is not followed after all.
	Refused(cause string)
	// Panicking is told that the current path ends in a panic that nothing recovers from.
	Panicking()
}

// A Loss is a way in which the machine loses sight of a value.
type Loss uint8

// The kinds of loss.
const (
	Merged  Loss = iota // it has become part of an unknown value
	Escaped             // it has reached code that is not followed, or memory that is not known
	Stored              // it has been put in memory that outlives the call
)

// Observe runs code as it would run at some later time, and then puts everything back. It returns the bound that was passed, or nil.
//
// Whatever exists by now may have changed by then. Functions, addresses and text are taken as they are, which
// [Machine.Relying] keeps track of. All else is unknown, and so is any package variable that a function may change.
// The model is told of nothing.
func (m *Machine) Observe(o Observer, steps *bounds.Bound, run func()) (exceeded *bounds.Bound) {
	outer, costs := m.mode, m.costs
	m.mode = mode{observer: o, detached: m.next(), relied: outer.relied}
	exceeded = m.Try(steps, run)
	m.mode, m.costs = outer, costs
	return exceeded
}

// Observing reports whether [Machine.Observe] is in progress.
func (m *Machine) Observing() bool { return m.observer != nil }

// isOlder reports whether a cell was made before the observed call. It is unknown already, so it need not escape.
func (m *Machine) isOlder(c *cell) bool { return m.observer != nil && c.serial < m.detached }

func (m *Machine) callObserved(f Value, args []Value) Value {
	c := &Call{Machine: m, Args: args}
	var code *ir.Func
	var builtin Builtin
	closure, isClosure := f.(*Closure)
	if declared, ok := f.(*Func); ok {
		c.ID, c.Types, c.Signature = declared.ID, declared.Types, declared.Signature
		if declared.Receiver != nil {
			c.Args = append([]Value{declared.Receiver}, args...)
		}
		callee := m.program.callee(declared.ID)
		builtin = callee.builtin
		if builtin == nil {
			code = callee.fn
		}
	} else if isClosure {
		code = closure.Func
	} else {
		c.Args = append([]Value{f}, args...) // what it has captured is as much at its disposal as its arguments
	}
	imposed := m.imposed
	m.imposed = nil // the call may be a callback of the operation that imposed them
	defer func() { m.imposed = imposed }()
	return m.observer.Calling(c, code, func() Value {
		switch {
		case builtin != nil:
			return m.callBuiltin(builtin, c)
		case code != nil && code.Code().Params == len(c.Args):
			cause := m.refusal(code, c.Args)
			if cause == "" {
				return m.enter(code, closure, c.Types, c.Args)
			}
			m.observer.Refused(cause)
		}
		if closure != nil {
			m.Escape(closure.captured...)
		}
		return c.Unfollowed()
	})
}

// tell tells any observer of an operation, and returns the result that it puts in its place, or nil.
func (m *Machine) tell(n *ir.Node, operands ...Value) Value {
	if m.observer == nil || m.dead {
		return nil
	}
	return m.observer.Operating(n, m.typeOf(n.Type), slices.Clone(operands))
}

// lose tells any observer of values that go into an unknown one, or out of sight.
func (m *Machine) lose(how Loss, values ...Value) {
	if m.observer == nil {
		return
	}
	if mayBeMarked := m.marking && how != Merged; mayBeMarked || slices.ContainsFunc(values, mayRefer) {
		m.observer.Losing(how, slices.Clone(values))
	}
}

// Attempt runs a part of an observed call within a number of steps, which the rest of the call is not charged for.
// If that is too few, or another bound is passed, it undoes the part and gives nil.
func (m *Machine) Attempt(steps int, run func() Value) (result Value, spent int) {
	before, outer, start := m.checkpoint(), m.progress, m.steps
	m.limit, m.rootLimit = start+steps, start+steps
	result = run()
	if m.exceeded != nil {
		m.undoTo(before.journal)
		m.forgetSince(before)
		result, m.dead, m.exceeded, m.site = nil, false, nil, outer.site
	}
	spent = m.steps - start
	m.limit, m.rootLimit = outer.limit+spent, outer.rootLimit+spent
	return result, spent
}

// Outlives reports whether a map is one that other calls than the observed one can reach.
func (m *Machine) Outlives(v Value) bool {
	switch v := m.Resolve(v).(type) {
	case *Map:
		return m.isOlder(v.state)
	case *Unknown:
		return !v.Why.observed
	case *Choice:
		return m.Outlives(v.Yes) && m.Outlives(v.No)
	}
	return false
}

// sharedState returns the unknown value of memory that was there before the observed call.
func (m *Machine) sharedState() *Unknown {
	u := m.Unknown("state that may change while the program serves")
	u.Why.observed = false
	return u
}

// mayChange reports whether any function, in sight or in a package that imports this one, may change a package's variable.
func (p *Program) mayChange(variable *ir.Func) bool {
	if variable.Exported && !p.closed && !variable.Unit.Library {
		return true
	}
	return len(p.writersOf(variable).direct) > 0
}

// isOpen reports whether a map may have entries that the machine does not hold.
func (m *Machine) isOpen(mp *Map) bool {
	return mp.Watcher != nil || m.isOlder(mp.state) && m.mayChangeLater(mp.state)
}

// Reaching returns the given IDs, and those of all the functions and variables that mention one, directly or not.
func (p *Program) Reaching(ids []string) map[string]bool { return p.reaching(ids, false) }

// ByChance reports whether a boolean depends only on what calls happened to give, such as an error, and on no setting.
func (m *Machine) ByChance(v Value) bool {
	choice, ok := m.Resolve(v).(*Choice)
	return !ok || choice.cond.incidental && m.ByChance(choice.Yes) && m.ByChance(choice.No)
}

// refersToOlder reports whether a value is a reference to such a cell.
func (m *Machine) refersToOlder(v Value) bool {
	switch v := v.(type) {
	case *Pointer:
		return m.isOlder(v.cell)
	case *Slice:
		return m.isOlder(v.array.state)
	case *Map:
		return m.isOlder(v.state)
	case *Unknown:
		return v.serial < m.detached
	}
	return false
}

// BySetting reports whether a boolean may depend on something that someone chooses, such as a flag.
func (m *Machine) BySetting(v Value) bool {
	switch v := m.Resolve(v).(type) {
	case *Unknown:
		return !v.Why.Outcome
	case *Choice:
		return v.cond.setting || m.BySetting(v.Yes) || m.BySetting(v.No)
	}
	return false
}

// observedVariable returns a package's variable if an observed call reads it, and else nil.
func (m *Machine) observedVariable(id string) *ir.Func {
	if m.observer == nil {
		return nil
	}
	return m.program.Func(id)
}
