package eval

import (
	"iter"
	"slices"

	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/support/bounds"
)

// This file runs one call as it would run while the program serves, for an observer that asks what the call may do.
//
// Each such call has a machine of its own, so calls can run in parallel. What existed before the call comes from
// a [Snapshot] (snapshot.go). The observer follows its values by marks (marks.go), and sees the constant parts of
// strings that are only partly known (text.go).

// An Observer watches one call, and chooses which of the calls inside it are worth following.
type Observer interface {
	// Calling makes a call. Its code is nil if a builtin or nothing stands for the function, and the call has no ID
	// if that is a closure or is not known. The observer may leave it to proceed, which follows any code whatever it costs.
	Calling(c *Call, code *ir.Func, proceed func() Value) Value
	// Operating is told of an operation or a statement, with the node's type as it is in this call. It returns a result to
	// use instead, or nil. A field's selection has no operands, and a branch or a loop has its test. It must not keep the list.
	Operating(n *ir.Node, t *ir.Type, operands []Value) Value
	// Assigning is told of an assignment to a field or to a map's entry. The map and the key are nil for a field.
	Assigning(target *ir.Node, t *ir.Type, mp, key, v Value)
	// Returning is told of a return statement. It reports whether the results are a failure, although they hold no error.
	Returning(results []Value) (isFailure bool)
	// Losing is told of values whose further use the machine will not see.
	Losing(how Loss, values []Value)
	// Refused is told that a call which it has left to proceed would pass a bound, and is not followed after all.
	Refused(passed *bounds.Bound)
	// Panicking is told that the current path ends in a panic that nothing recovers from.
	Panicking()
}

// A Loss is a way in which the machine loses sight of a value.
type Loss uint8

// The kinds of loss.
const (
	Escaped Loss = iota // it has reached code that is not followed, or memory that is not known
	Stored              // it has been put in memory that outlives the call
)

// An observation is the state of a machine that an observer watches.
type observation struct {
	observer Observer
	// isConcrete says that the marked values are constants, as the arguments of one particular call are.
	isConcrete bool
	// conditionMarks goes on each condition that is made while it is set. See [Machine.decidedBy].
	conditionMarks Marks
	// conditions has each condition that the call has made about a marked value or a setting.
	// answers has each that is about any other unknown value, such as the error of an outside call.
	conditions, answers []*cell
	// recovered counts the panics that a deferred function has recovered from.
	recovered int
	// memos has the values that are made once in a call, such as the addresses of variables.
	memos map[string]Value

	// gatherer is scratch space for [Machine.MarksOf].
	gatherer markGatherer
	thawer
	holes
}

// Observe runs some code on a new machine, within a bound on its steps. It returns the bound that was passed, or nil.
// With isConcrete set, marks are carried through constants too. Several calls may run at once on one program.
func (p *Program) Observe(o Observer, isConcrete bool, steps *bounds.Bound, run func(*Machine)) (exceeded *bounds.Bound) {
	m := p.Idle()
	m.observer, m.isConcrete = o, isConcrete
	return m.Try(steps, func() { run(m) })
}

// Observing reports whether an observer watches the machine.
func (m *Machine) Observing() bool { return m.observer != nil }

func (m *Machine) callObserved(f Value, args []Value) Value {
	c := &Call{Machine: m, Args: args}
	var code *ir.Func
	var builtin Builtin
	switch f := f.(type) {
	case *Func:
		c.ID, c.Types, c.Signature = f.ID, f.Types, f.Signature
		if f.Receiver != nil {
			c.Args = append([]Value{f.Receiver}, args...)
		}
		callee := m.program.callee(f.ID)
		builtin = callee.builtin
		if builtin == nil {
			code = callee.fn
		}
	case *Closure:
		code, c.Closure = f.Func, f
	default:
		c.Args = append([]Value{f}, args...) // what it has captured is as much at its disposal as its arguments
	}
	return m.observer.Calling(c, code, func() Value {
		switch {
		case builtin != nil:
			return m.callBuiltin(builtin, c)
		case code != nil && code.Code().Params == len(c.Args):
			if m.refusal(code, c.Args) == "" {
				return m.enter(code, c.Closure, c.Types, c.Args)
			}
			// A function that only calls itself has been read once by now.
			if m.frame.depth >= bounds.Depth.Limit {
				m.observer.Refused(bounds.Depth)
			}
		}
		return c.Unfollowed()
	})
}

// tell tells any observer of an operation, and returns the result that it puts in its place, or nil.
func (m *Machine) tell(n *ir.Node, operands ...Value) Value {
	if m.observer == nil || m.dead {
		return nil
	}
	// A copy keeps the caller's operands off the heap.
	start := len(m.operands)
	m.operands = append(m.operands, operands...)
	result := m.observer.Operating(n, m.typeOf(n.Type), slices.Clip(m.operands[start:]))
	m.operands = m.operands[:start]
	return result
}

// lose tells any observer of values that pass out of sight.
func (m *Machine) lose(how Loss, values ...Value) {
	if m.observer != nil {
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

// HasForked reports whether the current function has taken both ways at some test, so that the current path is one of several.
func (m *Machine) HasForked() bool { return m.open > m.frame.open }

// Steps returns the work that the machine has done so far.
func (m *Machine) Steps() int { return m.steps }

// Stop ends every path at once, because the observer has seen what it was waiting for.
func (m *Machine) Stop() { m.isStopped, m.dead = true, true }

// CallAtOnce runs a goroutine of an observed call to its end, which is one of the orders that the scheduler may choose.
// One that never ends is taken to have done nothing yet.
func (m *Machine) CallAtOnce(f Value, args ...Value) {
	if m.dead {
		return
	}
	before, site := m.checkpoint(), m.site
	m.open++
	m.Call(f, args...)
	m.open--
	if m.dead && m.exceeded == nil && !m.isStopped {
		m.undoTo(before.journal)
		m.forgetSince(before)
		m.dead, m.site = false, site
	}
}

// IsShared reports whether a map or a pointer is one that other calls than the observed one can reach.
func (m *Machine) IsShared(v Value) bool {
	switch v := m.Resolve(v).(type) {
	case *Map, *Pointer:
		return refersToShared(v)
	case *Unknown:
		return !v.Why.observed
	case *Choice:
		return m.IsShared(v.Yes) && m.IsShared(v.No)
	}
	return false
}

// refersToShared reports whether a value is a reference to memory that was there before the observed call.
func refersToShared(v Value) bool {
	switch v := v.(type) {
	case *Pointer:
		return v.cell.isShared
	case *Slice:
		return v.array.state.isShared
	case *Map:
		return v.state.isShared
	}
	return false
}

// Either returns the value that is a or b, by a new condition with the given marks, and the boolean that says that it is a.
func (m *Machine) Either(marks Marks, a, b Value) (v, isFirst Value) {
	cond := m.newCondition()
	cond.mark(marks)
	m.conditions = append(m.conditions, cond)
	return m.join(cond, a, b), newChoice(cond, True, Zero{}, 2)
}

// A Condition is a test whose outcome the machine does not know, and that the current path has taken one way.
type Condition struct {
	// ID is the same for each path that has taken this test.
	ID int
	// Holds says which way the path has taken. For a test of a value, it says that the value is not zero, false or empty.
	Holds bool
	// Tested is the unknown value that was tested. It is nil if the test combines others, or was made by [Machine.Either].
	Tested *Unknown
	// IsSwitch says that the tested value is a boolean, such as the outcome of a comparison.
	IsSwitch bool
	// IsSetting says that the test is about something that someone chooses, and not about what a call happened to give.
	IsSetting bool

	cond *cell
}

// listCondition notes a new condition of an observed call.
func (m *Machine) listCondition(cond *cell) {
	switch {
	case m.observer == nil:
	case cond.setting || cond.allMarks() != nil:
		m.conditions = append(m.conditions, cond)
	case cond.tested != nil:
		m.answers = append(m.answers, cond)
	}
}

// NeedsAnswer reports whether the current path has found the result of some outside call not to be zero, as an error or a flag.
func (m *Machine) NeedsAnswer() bool {
	m.steps += len(m.answers) / 16
	return slices.ContainsFunc(m.answers, func(cond *cell) bool { isZero, known := m.decided(cond); return known && !isZero })
}

// Conditions yields the tests of marked values and of settings that the current path of an observed call has taken one way,
// in the order in which they were made.
func (m *Machine) Conditions() iter.Seq[Condition] {
	return func(yield func(Condition) bool) {
		m.steps += len(m.conditions) / 16
		for _, cond := range m.conditions {
			if cond.value == undecided {
				continue
			}
			truth, known := m.decided(cond)
			c := Condition{ID: cond.serial, Holds: truth != (cond.tested != nil), Tested: cond.tested, IsSwitch: cond.isSwitch, IsSetting: cond.setting, cond: cond}
			if known && !yield(c) {
				return
			}
		}
	}
}

// Marks returns those of the values that were tested.
func (c Condition) Marks() Marks { return c.cond.allMarks() }

// ByChance reports whether a boolean depends only on what calls happened to give, such as an error, and on no setting.
func (m *Machine) ByChance(v Value) bool {
	choice, ok := m.Resolve(v).(*Choice)
	return !ok || choice.cond.incidental && m.ByChance(choice.Yes) && m.ByChance(choice.No)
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

// Memo returns the value of the given name in an observed call, which build makes on first need.
func (m *Machine) Memo(name string, build func() Value) Value {
	if m.memos == nil {
		m.memos = make(map[string]Value)
	}
	if m.memos[name] == nil {
		m.memos[name] = build()
	}
	return m.memos[name]
}

// Peek returns what a pointer points to, without counting as a read by the program.
func (m *Machine) Peek(p *Pointer) Value { return m.peek(p.cell, p.path) }

// Target returns a value that is the same for all pointers into one variable, and that can be the key of a map.
func (p *Pointer) Target() Value { return variableID{p.cell} }

type variableID struct{ cell *cell }

func (variableID) value() {}
