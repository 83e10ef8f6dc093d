package eval

import "slices"

// This file makes the values that are not known, each with its cause.

// Unknown returns an unknown value that is lost here, for the given cause, and that may refer to what the given values do.
func (m *Machine) Unknown(what string, reach ...Value) *Unknown {
	return m.newUnknown(&Why{Site: m.site, What: what, observed: m.observer != nil}, reach)
}

func (m *Machine) newUnknown(why *Why, reach []Value) *Unknown {
	u := &Unknown{Why: why, Marks: m.MarksOf(reach...), serial: m.next()}
	for _, v := range reach {
		if mayRefer(v) {
			u.reach = append(u.reach, v)
		}
	}
	return u
}

func mayRefer(v Value) bool {
	switch v := v.(type) {
	case nil, Zero, *Const, absent:
		return false
	case *Unknown:
		return v.reach != nil || v.Watcher != nil
	}
	return true
}

// Computed returns the unknown result of an operation on values that are not all known. It refers to nothing.
func (m *Machine) Computed(operands ...Value) *Unknown {
	for _, v := range operands {
		if u := m.firstUnknown(v); u != nil {
			return &Unknown{Why: u.Why, Source: u.Source, Marks: m.MarksOf(operands...), serial: m.next()}
		}
	}
	cause := "an operation that toolvet does not follow"
	if slices.ContainsFunc(operands, func(v Value) bool { _, ok := v.(*Choice); return ok }) {
		cause = "a condition that is decided at run time"
	}
	u := m.Unknown(cause)
	u.Marks = m.MarksOf(operands...)
	return u
}

// Derived is like [Machine.Computed], for a result that may be, or refer to, any of the operands.
func (m *Machine) Derived(operands ...Value) *Unknown {
	u := m.Computed(operands...)
	for _, v := range operands {
		if mayRefer(v) {
			u.reach = append(u.reach, v)
		}
	}
	return u
}

func (m *Machine) firstUnknown(v Value) *Unknown {
	switch v := v.(type) {
	case *Unknown:
		return v
	case *Interface:
		return m.firstUnknown(v.Value)
	case *Choice:
		if u := m.firstUnknown(v.Yes); u != nil {
			return u
		}
		return m.firstUnknown(v.No)
	}
	return nil
}

// Cause returns why a value is not known.
func (m *Machine) Cause(v Value) *Why {
	if choice, ok := v.(*Choice); ok && m.firstUnknown(v) == nil {
		why := &Why{Site: choice.cond.site, What: "a condition that is decided at run time"}
		if choice.cond.tested != nil {
			why.Site = choice.cond.tested.Why.Site
		}
		return why
	}
	why := m.Computed(v).Why
	if quotes := m.QuotesOf(v); quotes != nil {
		quoting := *why
		quoting.Quotes = quotes
		return &quoting
	}
	return why
}

// QuotesOf returns the environment variables whose whole values may be a part of any of some strings.
func (m *Machine) QuotesOf(values ...Value) (names []string) {
	for _, v := range values {
		switch v := m.Resolve(v).(type) {
		case *Unknown:
			names = append(names, v.Quotes...)
		case *Interface:
			names = append(names, m.QuotesOf(v.Value)...)
		case *Choice:
			names = append(names, m.QuotesOf(v.Yes, v.No)...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// compared returns the unknown outcome of a comparison, which depends in the given way on its operands.
func (m *Machine) compared(how Dependence, x, y Value) *Unknown {
	u := m.Computed(x, y)
	u.Marks = u.Marks.As(how)
	return u
}
