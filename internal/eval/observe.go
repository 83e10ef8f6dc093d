package eval

import (
	"slices"

	"github.com/toolvet/toolvet/internal/bounds"
	"github.com/toolvet/toolvet/internal/eval/ir"
)

// This file runs code as it would run while the program serves, for an observer that asks what it may do.

// An Observer watches one call, and chooses which of the calls inside it are worth following.
type Observer interface {
	// Calling makes a call of a declared function or a closure. Its code is nil if a builtin or nothing stands for it.
	// The observer may leave it to proceed, which follows any code whatever it costs.
	Calling(c *Call, code *ir.Func, proceed func() Value) Value
	// Operating is told of an operation, with the node's type as it is in this call. It returns a result to use instead, or nil.
	// A field's selection has no operands.
	Operating(n *ir.Node, t *ir.Type, operands []Value) Value
	// Losing is told of values whose further use the machine will not see.
	Losing(values []Value)
	// Refused is told that a call which it has left to proceed is not followed after all.
	Refused(cause string)
	// Panicking is told that the current path ends in a panic that nothing recovers from.
	Panicking()
}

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
		if p.cell.value != nil && !same(m.resolve(m.rawAt(p.cell.value, p.path)), p.value) {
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

// Observing reports whether [Machine.Observe] is in progress.
func (m *Machine) Observing() bool { return m.observer != nil }

// isOlder reports whether a cell was made before the observed call. It is unknown already, so it need not escape.
func (m *Machine) isOlder(c *cell) bool { return m.observer != nil && c.serial < m.detached }

func (m *Machine) callObserved(f Value, args []Value) Value {
	c := &Call{Machine: m, Args: args}
	var code *ir.Func
	var builtin Builtin
	closure, _ := f.(*Closure)
	if declared, ok := f.(*Func); ok {
		c.ID, c.Types, c.Signature = declared.ID, declared.Types, declared.Signature
		if declared.Receiver != nil {
			c.Args = append([]Value{declared.Receiver}, args...)
		}
		callee := m.program.callee(declared.ID)
		if builtin = callee.builtin; builtin == nil {
			code = callee.fn
		}
	} else {
		code = closure.Func
	}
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
func (m *Machine) lose(values ...Value) {
	if m.observer != nil && slices.ContainsFunc(values, mayRefer) {
		m.observer.Losing(slices.Clone(values))
	}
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
	choice, ok := m.resolve(v).(*Choice)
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
	switch v := m.resolve(v).(type) {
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
		return m.Unknown("state that may change while the program serves")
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
