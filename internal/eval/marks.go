package eval

import (
	"cmp"
	"slices"
)

// This file does taint tracking for an observer. The observer puts a mark on the values of each source, such as one
// argument of a tool, and the machine carries the marks through all that is computed from them:
//
//	path := "/books/" + id   // has id's mark, as Data
//	isLong := len(id) > 40   // has id's mark, as Range
//
// Nothing here costs any time unless [Machine.Observe] is in progress.

// A Mark says that a value depends on a source, and how.
type Mark struct {
	// Source is a number that the observer has chosen.
	Source int32
	How    Dependence
}

// A Dependence is a way in which a value can depend on a source.
type Dependence uint8

// The kinds of dependence. All but the first two come from tests.
const (
	Data      Dependence = iota // it is the source, holds it, or is computed from its content
	Length                      // it is computed from its length
	Presence                    // it depends on whether the source is there, or on its type
	Emptiness                   // it depends on whether the source is zero, false or empty
	Range                       // it depends on whether the source's number or length is past a constant
	Control                     // it depends on any other test of the source
)

func compareMarks(a, b Mark) int {
	if a.Source != b.Source {
		return cmp.Compare(a.Source, b.Source)
	}
	return cmp.Compare(a.How, b.How)
}

// Marks is a sorted set. It is never changed in place.
type Marks []Mark

// Union returns the marks that are in either set.
func (a Marks) Union(b Marks) Marks {
	switch {
	case a.includes(b):
		return a
	case b.includes(a):
		return b
	}
	return sorted(slices.Concat(a, b))
}

func (a Marks) includes(b Marks) bool {
	for _, k := range a {
		if len(b) > 0 && b[0] == k {
			b = b[1:]
		}
	}
	return len(b) == 0
}

func sorted(marks Marks) Marks {
	slices.SortFunc(marks, compareMarks)
	return slices.Compact(marks)
}

// As returns the marks of a value that depends in the given way on one with these. A mark that comes from a test stays as it is.
func (a Marks) As(how Dependence) Marks {
	changes := func(k Mark) bool { return k.How <= Length && k.How != how }
	if !slices.ContainsFunc(a, changes) {
		return a
	}
	result := slices.Clone(a)
	for i, k := range result {
		if changes(k) {
			result[i].How = how
		}
	}
	return sorted(result)
}

// Marked returns a copy of a constant that has the given marks too.
func (c *Const) Marked(marks Marks) *Const {
	if len(marks) == 0 {
		return c
	}
	clone := *c
	clone.marks = new(c.Marks().Union(marks))
	return &clone
}

// Marks returns the marks of a constant.
func (c *Const) Marks() Marks {
	if c.marks == nil {
		return nil
	}
	return *c.marks
}

// Inherit returns the result of an operation on constants with the marks of its operands, changed by [Marks.As] unless how is [Data].
// Any other result is returned as it is, since it has its marks already.
func (m *Machine) Inherit(result Value, how Dependence, operands ...Value) Value {
	if !m.isConcrete {
		return result
	}
	switch v := result.(type) {
	case *Const:
		if v.Kind == 0 || v == True {
			return v
		}
		marks := m.MarksOf(operands...)
		if how != Data {
			marks = marks.As(how)
		}
		return v.Marked(marks)
	case Tuple:
		return Tuple(mapValues(v, func(v Value) Value { return m.Inherit(v, how, operands...) }))
	}
	return result
}

// mark adds marks to a condition.
func (c *cell) mark(marks Marks) {
	if !c.allMarks().includes(marks) {
		c.marks = new(c.allMarks().Union(marks))
	}
}

// allMarks returns the marks of the values that a condition is about.
func (c *cell) allMarks() (marks Marks) {
	if c.marks != nil {
		marks = *c.marks
	}
	if c.tested != nil && c.tested.Marks != nil {
		return marks.Union(c.tested.Marks.As(Emptiness))
	}
	return marks
}

// decidedBy runs an operation in which each new condition gets the given marks, as the look-up of a marked key does.
func (m *Machine) decidedBy(marks Marks, run func() Value) Value {
	outer := m.conditionMarks
	m.conditionMarks = marks
	defer func() { m.conditionMarks = outer }()
	return run()
}

// MarksOf returns the marks of some values, and of all that they hold.
func (m *Machine) MarksOf(values ...Value) Marks {
	if m.observer == nil {
		return nil
	}
	g := &m.gatherer
	g.m, g.marks, g.seen, g.followed = m, nil, g.seen[:0], g.followed[:0]
	g.all(values)
	return g.marks
}

// A markGatherer finds the marks in some values.
type markGatherer struct {
	m     *Machine
	marks Marks
	// seen and followed have the cells and the pointers to fields that have been looked into.
	seen     []*cell
	followed []*Pointer
}

func (g *markGatherer) all(values []Value) {
	for _, v := range values {
		g.value(v)
	}
}

// isNew reports whether a cell may hold marks, and has not been looked into. Memory that calls share holds none.
func (g *markGatherer) isNew(c *cell) bool {
	if c.value == nil || c.isShared || slices.Contains(g.seen, c) {
		return false
	}
	g.seen = append(g.seen, c)
	g.m.steps++
	return true
}

// leadsToNew is the same for a pointer. Several may lead to different fields in one cell.
func (g *markGatherer) leadsToNew(p *Pointer) bool {
	if len(p.path) == 0 {
		return g.isNew(p.cell)
	}
	if p.cell.value == nil || p.cell.isShared || slices.Contains(g.followed, p) {
		return false
	}
	g.followed = append(g.followed, p)
	return true
}

func (g *markGatherer) value(v Value) {
	switch v := g.m.Resolve(v).(type) {
	case Zero:
	case *Const:
		g.marks = g.marks.Union(v.Marks())
	case *Unknown:
		g.marks = g.marks.Union(v.Marks)
	case *escaped:
		g.marks = g.marks.Union(v.marks)
	case *Choice:
		g.marks = g.marks.Union(v.cond.allMarks())
		g.value(v.Yes)
		g.value(v.No)
	case *Interface:
		g.value(v.Value)
	case Tuple:
		g.all(v)
	case *Array:
		g.all(v.Elems)
	case *Struct:
		g.all(v.Fields)
	case *Closure:
		g.all(v.captured)
	case *Func:
		g.value(v.Receiver)
	case *Pointer:
		if g.leadsToNew(v) {
			g.value(knownPart(v.cell.value, v.path))
		}
	case *Slice:
		g.slice(v)
	case *Map:
		g.entries(v)
	}
}

func (g *markGatherer) slice(s *Slice) {
	if !g.isNew(s.array.state) {
		return
	}
	if s.array.text != nil {
		g.value(s.array.text)
		return
	}
	g.all(s.array.held())
	if s.shape != nil {
		g.all(s.shape.when)
	}
}

func (g *markGatherer) entries(mp *Map) {
	if !g.isNew(mp.state) {
		return
	}
	g.marks = g.marks.Union(mp.Marks)
	for e := range mp.allEntries {
		if !e.supplied {
			g.value(e.key)
			g.value(e.cell.value)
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

// MarkEscaped adds marks to the memory that some values lead to and that has escaped, since code which is not followed may copy marked data there.
func (m *Machine) MarkEscaped(marks Marks, values ...Value) {
	if marks == nil {
		return
	}
	m.walk(values, nil, func(v Value) {
		if state, hasEscaped := v.(*escaped); hasEscaped {
			state.marks = state.marks.Union(marks)
		}
	})
}
