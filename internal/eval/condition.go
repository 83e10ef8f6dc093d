package eval

// This file has conditions: what the current path knows of each, and how code branches on them.

// undecided is the content of a condition about which the current path knows nothing.
var undecided = &Native{}

func (m *Machine) newCondition() *cell {
	cond := makeCell(factCell, m.next(), undecided)
	if m.observer == nil { // an observer never asks for the cause of a choice
		cond.details().site = m.site
	}
	if m.conditionMarks != nil {
		cond.mark(m.conditionMarks)
		m.conditions = append(m.conditions, cond)
	}
	return cond
}

// anotherLike returns a new condition in place of one that a loop has made, and that so stands for many.
func (m *Machine) anotherLike(cond *cell) *cell {
	another := m.newCondition()
	another.mark(cond.allMarks())
	return another
}

// decided returns the truth of a condition, and whether the current path knows it.
// One condition may be known by way of another, on which the paths that knew it were told apart.
func (m *Machine) decided(cond *cell) (truth, known bool) {
	v := cond.value
	for range 8 {
		choice, ok := v.(*Choice)
		if !ok {
			break
		}
		switch choice.cond.value {
		case True:
			v = choice.Yes
		case Zero{}:
			v = choice.No
		default:
			if _, chained := choice.cond.value.(*Choice); !chained || cond.slot < 0 {
				return false, false
			}
			cond.slot = -1 // two conditions may each be known by the other
			truth, known := m.decided(choice.cond)
			cond.slot = 0
			if !known {
				return false, false
			}
			v = choice.No
			if truth {
				v = choice.Yes
			}
		}
	}
	return v == True, v == True || v == Zero{}
}

func (m *Machine) decide(cond *cell, truth bool) {
	if !m.isMany(cond.serial) {
		m.set(cond, Bool(truth))
	}
}

// IsZeroValue returns the boolean that says whether v is nil, false, 0 or "".
func (m *Machine) IsZeroValue(v Value) Value {
	return m.Map(v, func(v Value) Value {
		switch v := v.(type) {
		case *Unknown:
			if v.NonZero {
				return Zero{}
			}
			if v.isZero == nil {
				v.isZero = makeCell(factCell, v.serial, undecided)
				v.isZero.tested, v.isZero.incidental, v.isZero.setting = v, v.Why.Outcome, !v.Why.Outcome
				m.listCondition(v.isZero)
			}
			if truth, known := m.decided(v.isZero); known {
				return Bool(truth)
			}
			return newChoice(v.isZero, True, Zero{}, 2)
		case *Const:
			if v.Soft() && !m.inLibrary() {
				return m.softUnknown(v)
			}
			return Bool(v.Int == 0 && v.Float == 0 && v.Text == "")
		case *Slice:
			if v.shape != nil && v.shape.mayBeNil {
				return m.Unknown("a condition that is decided at run time")
			}
		}
		return Bool(v == Zero{})
	})
}

// softUnknown returns the result of a test on a string that the running program may have replaced.
func (m *Machine) softUnknown(c *Const) *Unknown {
	if c.Linkable {
		return m.Unknown("a variable that the linker can set")
	}
	return m.Unknown("a default that can be replaced at run time")
}

// inLibrary reports whether a library's code is running, whose tests on a default are not the program's own choices.
func (m *Machine) inLibrary() bool { return m.frame != nil && m.frame.inFramework }

// Not returns the opposite of a boolean.
func (m *Machine) Not(v Value) Value {
	opposite := m.IsZeroValue(v)
	if u, ok := m.Resolve(v).(*Unknown); ok && u.isZero != nil {
		u.isZero.isSwitch = true
	}
	return opposite
}

// May reports whether a boolean may have the given truth on the current path.
func (m *Machine) May(v Value, truth bool) bool {
	switch v := m.Resolve(v).(type) {
	case *Choice:
		return m.May(v.Yes, truth) || m.May(v.No, truth)
	case *Unknown:
		if v.isZero != nil {
			if zero, known := m.decided(v.isZero); known {
				return zero != truth
			}
		}
		return true
	default:
		return IsZero(v) != truth
	}
}

// Assume records what follows from a boolean's having the given truth.
func (m *Machine) Assume(v Value, truth bool) {
	switch v := m.Resolve(v).(type) {
	case *Choice:
		if yes, no := m.May(v.Yes, truth), m.May(v.No, truth); yes != no {
			m.decide(v.cond, yes)
			if yes {
				m.Assume(v.Yes, truth)
			} else {
				m.Assume(v.No, truth)
			}
		}
	case *Unknown:
		m.IsZeroValue(v)
		if v.isZero != nil {
			m.decide(v.isZero, !truth)
		}
	}
}

// If takes one way or the other, or both if the condition is not known, and joins their results.
func (m *Machine) If(cond Value, yes, no func() Value) Value {
	if m.dead {
		return Zero{}
	}
	cond = m.Resolve(cond)
	switch {
	case !m.May(cond, false):
		return yes()
	case !m.May(cond, true):
		return no()
	}
	if _, unknown := cond.(*Unknown); unknown {
		cond = m.Not(m.Not(cond))
	}
	if choice, ok := cond.(*Choice); ok && choice.leafCount == 2 && AsConst(choice.Yes) != nil && AsConst(choice.No) != nil {
		choice.cond.branch = choice.cond.branch || m.ownCode() && !choice.cond.incidental
		if IsZero(choice.Yes) {
			return m.forkInOrder(choice.cond, false, yes, no)
		}
		return m.fork(choice.cond, yes, no)
	}
	way := func(truth bool, run func() Value) func() Value {
		return func() Value {
			m.Assume(cond, truth)
			return run()
		}
	}
	test := m.newCondition()
	test.mark(m.MarksOf(cond))
	test.incidental = isIncidental(cond)
	test.branch = m.ownCode() && !test.incidental
	if m.observer != nil {
		test.setting = m.BySetting(cond) && test.marks == nil
		m.listCondition(test)
	}
	return m.fork(test, way(true, yes), way(false, no))
}

// Maybe runs code that the program may skip.
func (m *Machine) Maybe(run func()) {
	if !m.dead {
		m.fork(m.newCondition(), func() Value { run(); return nil }, nothing)
	}
}

func nothing() Value { return nil }

func isIncidental(cond Value) bool {
	switch cond := cond.(type) {
	case *Unknown:
		return cond.Why.Outcome
	case *Choice:
		return cond.cond.incidental || isIncidental(cond.Yes) || isIncidental(cond.No)
	}
	return false
}

func (m *Machine) ownCode() bool { return m.frame != nil && !m.frame.fn.Unit.Library }

// ByBranches reports whether each of the values that a choice is among comes from one way through the program's own tests of its settings.
func (m *Machine) ByBranches(v Value) bool {
	choice, ok := m.Resolve(v).(*Choice)
	if !ok {
		return true
	}
	return choice.cond.branch && !m.isMany(choice.cond.serial) && m.ByBranches(choice.Yes) && m.ByBranches(choice.No)
}
