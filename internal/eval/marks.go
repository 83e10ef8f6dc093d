package eval

import "slices"

// This file lets an observer follow unknown values through all that is computed from them.

// A Mark is a label that an observer has put on a value. What it means is the observer's affair.
//
// The observer's own marks are positive. A value that only depends on a marked one, as the outcome of a
// test does, or that may hold it in one part among others, has the negative of its mark.
type Mark int32

// IsDirect reports whether a value with this mark is the marked one, or is made of it.
func (k Mark) IsDirect() bool { return k > 0 }

// Label returns the mark as the observer gave it.
func (k Mark) Label() int { return int(max(k, -k)) }

// Marks is a sorted set. It is never changed in place.
type Marks []Mark

// Union returns the marks that are in either set.
func (a Marks) Union(b Marks) Marks {
	if len(a) == 0 {
		return b
	}
	isNew := func(k Mark) bool { _, found := slices.BinarySearch(a, k); return !found }
	if !slices.ContainsFunc(b, isNew) {
		return a
	}
	both := slices.Concat(a, b)
	slices.Sort(both)
	return slices.Compact(both)
}

// Indirect returns the marks of a value that depends on one with these.
func (a Marks) Indirect() Marks {
	if len(a) == 0 || !a[len(a)-1].IsDirect() {
		return a
	}
	negative := make(Marks, len(a))
	for i, k := range a {
		negative[i] = min(k, -k)
	}
	slices.Sort(negative)
	return slices.Compact(negative)
}

// StartMarking says that the observed call has marked values. Until then, no time is spent on marks.
func (m *Machine) StartMarking() { m.marking = true }

// WithMarks runs an operation in which each unknown value that is made gets exactly the given marks.
func (m *Machine) WithMarks(marks Marks, run func() Value) Value {
	outer := m.imposed
	m.imposed = &marks
	result := run()
	m.imposed = outer
	return result
}

// MarkCondition adds marks to the condition on which a choice depends first.
func (m *Machine) MarkCondition(choice *Choice, marks Marks) { choice.cond.mark(marks) }

// MarkConditions adds marks to the conditions that choose among what a value, or each of several results, may be.
func (m *Machine) MarkConditions(v Value, marks Marks) {
	switch v := m.Resolve(v).(type) {
	case *Choice:
		v.cond.mark(marks)
		m.MarkConditions(v.Yes, marks)
		m.MarkConditions(v.No, marks)
	case Tuple:
		for _, result := range v {
			m.MarkConditions(result, marks)
		}
	}
}

func (c *cell) mark(marks Marks) {
	if len(marks) == 0 {
		return
	}
	if c.marks != nil {
		marks = c.marks.Union(marks)
	}
	c.marks = &marks
}

// MarksOf returns the marks of some values, and of all that they hold.
func (m *Machine) MarksOf(values ...Value) Marks {
	if !m.marking {
		return nil
	}
	g := markGatherer{m: m}
	g.all(values, false)
	return g.marks
}

// marksFor returns the marks of an unknown value that is made from the given ones.
func (m *Machine) marksFor(values []Value) Marks {
	switch {
	case !m.marking:
		return nil
	case m.imposed != nil:
		return *m.imposed
	}
	g := markGatherer{m: m, mergesFields: true}
	g.all(values, false)
	return g.marks
}

// A markGatherer finds the marks in some values.
type markGatherer struct {
	m        *Machine
	marks    Marks
	seen     []*cell
	followed []*Pointer
	// mergesFields says that the fields of a struct, and the entries of a map, will no longer be told apart.
	mergesFields bool
}

func (g *markGatherer) all(values []Value, indirect bool) {
	for _, v := range values {
		g.value(v, indirect)
	}
}

func (g *markGatherer) add(marks Marks, indirect bool) {
	if indirect {
		marks = marks.Indirect()
	}
	g.marks = g.marks.Union(marks)
}

// isNew reports whether a cell may hold marks, and has not been looked into.
func (g *markGatherer) isNew(c *cell) bool {
	if c.value == nil || g.m.isOlder(c) || slices.Contains(g.seen, c) {
		return false
	}
	g.seen = append(g.seen, c)
	return true
}

// leadsToNew is the same for a pointer. Several may lead to different fields in one cell.
func (g *markGatherer) leadsToNew(p *Pointer) bool {
	if len(p.path) == 0 {
		return g.isNew(p.cell)
	}
	if p.cell.value == nil || g.m.isOlder(p.cell) || slices.Contains(g.followed, p) {
		return false
	}
	g.followed = append(g.followed, p)
	return true
}

func (g *markGatherer) value(v Value, indirect bool) {
	switch v := g.m.Resolve(v).(type) {
	case *Unknown:
		g.add(v.Marks, indirect)
	case *Choice:
		if v.cond.marks != nil {
			g.add(*v.cond.marks, true)
		}
		g.value(v.Yes, indirect)
		g.value(v.No, indirect)
	case *Interface:
		g.value(v.Value, indirect)
	case Tuple:
		g.all(v, indirect)
	case *Array:
		g.all(v.Elems, indirect)
	case *Struct:
		g.all(v.Fields, indirect || g.mergesFields)
	case *Closure:
		g.all(v.captured, true)
	case *Func:
		g.value(v.Receiver, true)
	case *Pointer:
		if g.leadsToNew(v) {
			g.value(knownPart(v.cell.value, v.path), indirect)
		}
	case *Slice:
		if g.isNew(v.array.state) {
			g.all(v.array.held(), indirect)
		}
	case *Map:
		if g.isNew(v.state) {
			g.entries(v, indirect || g.mergesFields)
		}
	}
}

func (g *markGatherer) entries(mp *Map, indirect bool) {
	for _, e := range append(slices.Clip(mp.order), mp.others) {
		if e != nil {
			g.value(e.key, indirect)
			g.value(e.cell.value, indirect)
		}
	}
}

// knownPart follows a path into a value for as long as that is a struct.
func knownPart(v Value, path []step) Value {
	for _, s := range path {
		st, isStruct := v.(*Struct)
		if !isStruct {
			break
		}
		v = st.Get(s.field)
	}
	return v
}
