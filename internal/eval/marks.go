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

// A Mark is a taint label. It says that a value depends on a source, and how.
type Mark struct {
	// Source identifies the source. The observer chooses the numbers, and the machine only compares them.
	Source int32
	How    Dependence
}

// A Dependence is a way in which a value can depend on a source.
type Dependence uint8

// The kinds of dependence. Data and Length are data dependences. The others are control dependences: they label the
// result of a test of the source, and whatever that test selects.
const (
	Data      Dependence = iota // the value is the source, contains it, or is computed from its content
	Length                      // the value is computed from the source's length
	Presence                    // the value depends on whether the source is present, or on its dynamic type
	Emptiness                   // the value depends on whether the source is zero, false or empty
	Range                       // the value depends on an ordered comparison of the source, or its length, with a constant
	Control                     // the value depends on any other test of the source
)

func compareMarks(a, b Mark) int {
	if a.Source != b.Source {
		return cmp.Compare(a.Source, b.Source)
	}
	return cmp.Compare(a.How, b.How)
}

// Marks is a set of marks, sorted by source and then by dependence. Values share these sets, so none is changed in
// place.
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

// includes reports whether b is a subset of a.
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

// As returns the marks for a value that depends, in the given way, on a value with the marks a. It changes each Data or
// Length mark to how, and keeps the control dependences as they are. For example, len(id) has id's marks As(Length).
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

// Inherit propagates marks through constant folding. It returns result with the marks of the operands added, after
// [Marks.As] has changed them to how, unless how is [Data]. A tuple is marked element by element.
//
// Only constants in a concrete call need this, since an unknown result gets its marks when it is created. Any other
// result is returned unchanged, and so are booleans and [Zero], which cannot carry marks.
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

// mark adds marks to the condition c.
func (c *cell) mark(marks Marks) {
	if !c.allMarks().includes(marks) {
		c.marks = new(c.allMarks().Union(marks))
	}
}

// allMarks returns the marks of the condition c: those added by [cell.mark] and, if c tests whether an unknown value is
// zero, the marks of that value as [Emptiness].
func (c *cell) allMarks() (marks Marks) {
	if c.marks != nil {
		marks = *c.marks
	}
	if c.tested != nil && c.tested.Marks != nil {
		return marks.Union(c.tested.Marks.As(Emptiness))
	}
	return marks
}

// withConditionMarks calls run, and puts the given marks on each condition that is created meanwhile. For example, whether a map
// has an entry depends on the key, so [Machine.Lookup] passes the marks of the key.
func (m *Machine) withConditionMarks(marks Marks, run func() Value) Value {
	outer := m.conditionMarks
	m.conditionMarks = marks
	defer func() { m.conditionMarks = outer }()
	return run()
}

// MarksOf returns the union of the marks on the given values and on everything reachable from them: fields, elements,
// map entries, captured variables, the targets of pointers, and the conditions of choices. It returns nil if the
// machine has no observer.
func (m *Machine) MarksOf(values ...Value) Marks {
	if m.observer == nil {
		return nil
	}
	g := &m.gatherer
	g.m, g.marks, g.seen, g.followed = m, nil, g.seen[:0], g.followed[:0]
	g.all(values)
	return g.marks
}

// A markGatherer holds the state of the traversal that [Machine.MarksOf] makes.
type markGatherer struct {
	m     *Machine
	marks Marks
	// seen holds the cells that have been visited whole, and followed the pointers to a part of a cell that have been
	// dereferenced. They keep the traversal from looping on cyclic data.
	seen     []*cell
	followed []*Pointer
}

func (g *markGatherer) all(values []Value) {
	for _, v := range values {
		g.value(v)
	}
}

// isNew reports whether the traversal should enter a cell, and if so records the visit. It skips a cell that has been
// visited, one that does not exist on this path, and memory that is shared between calls, which is taken to be
// unmarked.
func (g *markGatherer) isNew(c *cell) bool {
	if c.value == nil || c.isShared || slices.Contains(g.seen, c) {
		return false
	}
	g.seen = append(g.seen, c)
	g.m.steps++
	return true
}

// leadsToNew is like isNew, for the target of a pointer. Pointers to different fields can share a cell, so a pointer to
// a field is remembered by itself and not by its cell.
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

// knownPart returns the field of v that path selects. If it meets a value that is not a [Struct] on the way, such as an
// unknown value or an array, it returns the whole of that value.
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

// MarkEscaped adds marks to all the escaped memory that is reachable from the given values. An observer calls it after
// an outside call, which may have copied data from one argument into the memory of another.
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
