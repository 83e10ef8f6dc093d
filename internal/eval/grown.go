package eval

import "slices"

// This file joins slices that two paths have appended to.
//
// A loop that keeps some of a hundred elements would otherwise leave a choice among
// more slices than can be counted. So the join is one slice, which has what both began
// with, and then each added element together with the condition under which it is there.

// joinGrown returns nil unless a and b are one slice with different elements appended, and none has been changed since.
func (m *Machine) joinGrown(cond *cell, a, b Value) Value {
	ancestors := ancestry(b)
	for _, base := range ancestry(a) {
		if !slices.ContainsFunc(ancestors, func(other Value) bool { return same(base, other) }) {
			continue
		}
		items := rawItems(base)
		shared := len(items.List)
		for i, side := range []Value{a, b} {
			grown := rawItems(side)
			for _, item := range grown.List[shared:] {
				present := item.When
				if !item.Maybe {
					present = True
				}
				item.Maybe, item.When = true, nil
				if present != nil && i == 0 {
					item.When = m.join(cond, present, Zero{})
				} else if present != nil {
					item.When = m.join(cond, Zero{}, present)
				}
				items.List = append(items.List, item)
			}
			items.Shuffled = items.Shuffled || grown.Shuffled
		}
		values, form := shaped(items.List, items.Shuffled)
		if form != nil && base != (Zero{}) {
			form.mayBeNil = form.mayBeNil && base.(*Slice).shape != nil && base.(*Slice).shape.mayBeNil
		}
		m.steps += len(values) / 8
		joined := &array{values: values, from: base, state: m.newCell(stateCell, Zero{})}
		m.entangle(joined, a)
		m.entangle(joined, b)
		return &Slice{array: joined, high: len(values), shape: form}
	}
	return nil
}

// ancestry returns a slice and those that it was made from by append, as long as all are as they were made.
func ancestry(v Value) (line []Value) {
	const maxAppends = 32
	for v != nil && len(line) < maxAppends {
		s, ok := v.(*Slice)
		if v == (Zero{}) {
			return append(line, v)
		}
		if !ok || s.array.cells != nil || s.array.text != nil || s.array.reshaped != nil || s.array.state.written != 0 {
			break
		}
		line, v = append(line, s), s.array.from
		if s.len() != s.array.len() {
			break
		}
	}
	return line
}

// rawItems returns the elements that a slice was made with, whatever the current path knows of them.
func rawItems(v Value) (items Items) {
	s, ok := v.(*Slice)
	if !ok {
		return items
	}
	for i, value := range s.array.values[s.low:s.high] {
		item := Item{Value: value}
		if s.shape != nil {
			item.Maybe, item.Many, item.When, items.Shuffled = s.shape.maybe[i], s.shape.many[i], s.shape.when[i], s.shape.shuffled
		}
		items.List = append(items.List, item)
	}
	return items
}

// Present returns the elements of a slice, less those that the current path knows not to be there.
func (m *Machine) Present(v Value) Items {
	items := m.Items(v)
	items.List = slices.DeleteFunc(items.List, func(item Item) bool { return item.When != nil && !m.May(item.When, true) })
	for i, item := range items.List {
		if item.When != nil && !m.May(item.When, false) {
			items.List[i].Maybe = false
		}
	}
	return items
}
