package eval

import "slices"

// This file has slices whose elements may be missing, repeated or in an unknown order.

type shape struct {
	maybe, many        []bool
	when               []Value // see [Item]
	shuffled, mayBeNil bool
}

// A position marks an unknown integer as the length of a slice of some shape, or as the index of one of its elements.
type position struct {
	shape *shape
	index int // -1 for the length
}

// An Item is an element of a slice.
type Item struct {
	Value Value
	// Maybe says that it may not be there, and Many that it may be there several times.
	Maybe, Many bool
	// When, if not nil, is the boolean that says whether it is there.
	When Value
}

// Items are the elements of a slice. One that is unknown and Many stands for all that is not known.
type Items struct {
	List []Item
	// Shuffled says that their order is not known.
	Shuffled bool
}

// Exact returns the values, and whether they are certainly all there, in this order.
func (items Items) Exact() ([]Value, bool) {
	values, exact := make([]Value, len(items.List)), !items.Shuffled
	for i, item := range items.List {
		values[i], exact = item.Value, exact && !item.Maybe
	}
	return values, exact
}

// NewList returns a slice with the given items.
func (m *Machine) NewList(items Items) *Slice { return m.withItems(Zero{}, items.List, items.Shuffled) }

// Items returns the elements of a slice.
func (m *Machine) Items(v Value) Items {
	switch v := m.Resolve(v).(type) {
	case Zero:
		return Items{}
	case *Choice:
		return m.mergeItems(v.cond, m.Items(v.Yes), m.Items(v.No))
	case *Slice:
		items := Items{List: make([]Item, v.len())}
		m.steps += v.len() / 8
		form := m.shapeOf(v)
		if form == lostShape {
			return Items{List: []Item{{Value: m.lostElement(v.array), Maybe: true, Many: true}}}
		}
		for i := range items.List {
			items.List[i].Value = m.element(v.array, v.low+i)
			if form != nil {
				items.List[i].Maybe, items.List[i].Many, items.List[i].When, items.Shuffled = form.maybe[i], form.many[i], form.when[i], form.shuffled
			}
		}
		return items
	default:
		return Items{List: []Item{{Value: m.Derived(v), Maybe: true, Many: true}}}
	}
}

// mergeItems returns the elements of a slice that is one of two. Those that both have in the same order stay certain.
func (m *Machine) mergeItems(cond *cell, a, b Items) Items {
	if m.isMany(cond.serial) {
		cond = m.anotherLike(cond)
	}
	merged := Items{List: make([]Item, 0, max(len(a.List), len(b.List))), Shuffled: a.Shuffled || b.Shuffled}
	maybe := func(items []Item) {
		for _, item := range items {
			item.Maybe, item.When = true, nil
			merged.List = append(merged.List, item)
		}
	}
	rest := b.List
	for _, x := range a.List {
		j := slices.IndexFunc(rest, func(y Item) bool { return related(x.Value, y.Value) })
		if j < 0 {
			m.steps += len(rest) / 8
			maybe([]Item{x})
			continue
		}
		maybe(rest[:j])
		y := rest[j]
		merged.List, rest = append(merged.List, Item{Value: m.join(cond, x.Value, y.Value), Maybe: x.Maybe || y.Maybe, Many: x.Many || y.Many}), rest[j+1:]
	}
	maybe(rest)
	return merged
}

// related reports whether two values are one, or are copies of one struct. A choice goes by its first value, so that an
// element which one merge has joined is found again by the next, and a list does not double with each.
func related(a, b Value) bool {
	if choice, ok := a.(*Choice); ok {
		return related(choice.Yes, b)
	}
	if choice, ok := b.(*Choice); ok {
		return related(a, choice.Yes)
	}
	x, ok := a.(*Struct)
	y, alike := b.(*Struct)
	_, unknownA := a.(*Unknown)
	_, unknownB := b.(*Unknown)
	fromOneLiteral := ok && alike && x.Origin == y.Origin && x.Origin != nil
	bothUnknown := unknownA && unknownB
	return fromOneLiteral || bothUnknown || same(a, b)
}

// withItems returns a slice with the given elements that may be the memory of an older one.
func (m *Machine) withItems(older Value, items []Item, shuffled bool) *Slice {
	values, form := shaped(items, shuffled)
	s := &Slice{array: m.newArray(values), high: len(values), shape: form}
	m.entangle(s.array, older)
	return s
}

func shaped(items []Item, shuffled bool) ([]Value, *shape) {
	values := make([]Value, len(items))
	form := &shape{maybe: make([]bool, len(items)), many: make([]bool, len(items)), when: make([]Value, len(items)), shuffled: shuffled && len(items) > 1}
	certain := 0
	for i, item := range items {
		values[i], form.maybe[i], form.many[i] = item.Value, item.Maybe, item.Many
		if !item.Maybe {
			certain++
		} else if !item.Many {
			form.when[i] = item.When
		}
	}
	if certain == len(items) && !form.shuffled {
		return values, nil
	}
	form.mayBeNil = certain == 0
	return values, form
}

// lostShape is that of a slice whose memory has been sorted on some paths only, or by way of another slice.
var lostShape = new(shape)

func (m *Machine) shapeOf(s *Slice) *shape {
	if s.array.reshaped == nil {
		return s.shape
	}
	switch now := m.read(s.array.reshaped, nil).(type) {
	case Zero:
		return s.shape
	case *Native:
		if s.len() == s.array.len() {
			return now.Data.(*shape)
		}
	}
	return lostShape
}

// Rearrange gives a slice the same elements in another order, in place, as sorting does. It must come from [Machine.Single].
func (m *Machine) Rearrange(v Value, items Items) {
	s, ok := v.(*Slice)
	values, form := shaped(items.List, items.Shuffled)
	if !ok || len(values) != s.len() || form != nil && s.len() < s.array.len() {
		m.Escape(v)
		return
	}
	a := s.array
	if form != m.shapeOf(s) {
		if a.reshaped == nil {
			a.reshaped = makePart(a.state, "", Zero{})
		}
		m.log(a.state, nil, writing)
		m.set(a.reshaped, &Native{form})
	}
	for i, value := range values {
		m.write(a.cell(s.low+i), nil, value, writing)
	}
}

// Single returns one slice for a choice among several, and any other value as it is.
func (m *Machine) Single(v Value) Value {
	choice, ok := m.Resolve(v).(*Choice)
	if !ok {
		return m.Resolve(v)
	}
	if !m.isSliceOrNil(choice) {
		// An unknown slice among them may be the memory of anything.
		m.Escape(choice)
		return m.Derived(choice)
	}
	items := m.Items(choice)
	s := m.withItems(choice, items.List, items.Shuffled)
	if s.shape == nil && s.len() == 0 {
		s.shape = &shape{mayBeNil: true}
	}
	// Whoever else holds the choice now holds this slice, so that they see what is written to it.
	choice.merged = makeCell(factCell, s.array.state.serial, undecided)
	m.set(choice.merged, s)
	return s
}

// ItemsOf returns items that are certainly the given values.
func ItemsOf(values ...Value) Items {
	items := Items{List: make([]Item, len(values))}
	for i, v := range values {
		items.List[i].Value = v
	}
	return items
}

// IfThere runs some code on the paths on which a slice has an item.
func (m *Machine) IfThere(item Item, run func()) {
	switch {
	case !item.Maybe:
		run()
	case item.When != nil:
		m.If(item.When, func() Value { run(); return nil }, nothing)
	default:
		m.Maybe(run)
	}
}

// IndexOf returns the index of one of the items of a slice. It is not known as a number, but it selects that item.
func (m *Machine) IndexOf(v Value, item int) Value {
	index := m.Unknown("a condition that is decided at run time")
	if s, ok := v.(*Slice); ok && m.shapeOf(s) != nil && m.shapeOf(s) != lostShape {
		index.position = &position{m.shapeOf(s), item}
	}
	return index
}
