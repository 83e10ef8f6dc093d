package eval

import (
	"slices"

	"github.com/toolvet/toolvet/internal/support/bounds"
)

// This file runs code that the program runs an unknown number of times.
//
// It looks for a state that holds at the start of every round. It runs one round
// and sees what that changed. Whatever is both changed and read is replaced by a
// placeholder, which is unknown, and the round is run again, until nothing more
// needs one. Only the last round counts. Since it started from less knowledge than
// any real round does, what it leaves in a place is right for the end of any
// round. So afterwards each place holds either that, or what it held at first.

// A variant is a place that a loop both reads and changes.
type variant struct {
	cell        *cell
	path        []step
	first       Value // what it held before the loop
	placeholder *Unknown
	// grown is set for a slice that the loop only appends to. Its first elements stay known.
	grown *Slice
}

func (m *Machine) isPlaceholder(u *Unknown) bool { return u.position == &placeholderMark }

var placeholderMark position

// Repeat runs code that the program may run any number of times, or never.
func (m *Machine) Repeat(body func()) { m.repeat(body, false) }

// repeat returns the older memory that the body may change, and its accesses in the last round.
// With atMostOnce set, there is no second round to see what the first has changed.
func (m *Machine) repeat(body func(), atMostOnce bool) (changed []*Pointer, accesses []access) {
	if m.dead {
		return nil, nil
	}
	start, mark := m.next(), len(m.journal)
	m.open++
	var variants []*variant
	for round := 0; ; round++ {
		before := m.checkpoint()
		accesses = m.watch(func() {
			body()
			m.followPlaceholders(variants)
		})
		if m.dead { // no round gets to its end, so there is no second one
			m.dead = m.exceeded != nil || m.isStopped
			m.undoTo(mark)
			if round == 0 || m.dead {
				break
			}
			// The placeholders have made it seem so, which says nothing of what the real rounds changed.
			m.exceed(bounds.Widenings)
			break
		}
		changes := m.changesSince(before.journal)
		m.undoTo(before.journal)
		carried := accesses // what the next round would see of this one
		if atMostOnce {
			carried = nil
		}
		stable, places, escapedNow := m.widen(&variants, changes, start, carried)
		changed = append(changed, places...)
		if stable {
			m.apply(changes)
			m.narrow(variants)
			final := slices.DeleteFunc(m.changesSince(mark), func(w write) bool { return w.cell.kind == factCell })
			m.undoTo(mark)
			m.apply(m.combine(m.newCondition(), final, nil))
			m.forgetFirstTexts(variants)
			break
		}
		m.recycle(changes)
		m.forgetSince(before)
		// What the callbacks did about these went with the round, and no later round will change them.
		for _, p := range escapedNow {
			m.notify(p.cell, p.path)
		}
		if round == bounds.Widenings.Limit {
			m.exceed(bounds.Widenings)
			break
		}
	}
	m.open--
	// Loops end from the inside out, so those that this one holds are last in the list.
	for len(m.loops) > 0 && m.loops[len(m.loops)-1][0] > start {
		m.loops = m.loops[:len(m.loops)-1]
	}
	m.loops = append(m.loops, [2]int{start, m.next()})
	return changed, accesses
}

// followPlaceholders makes each placeholder refer to what its place now holds, since in the next round it stands for that.
func (m *Machine) followPlaceholders(variants []*variant) {
	for _, v := range variants {
		if m.dead {
			return
		}
		now := m.rawAt(v.cell.value, v.path)
		v.placeholder.Marks = v.placeholder.Marks.Union(m.MarksOf(now))
		v.placeholder.reach = append(v.placeholder.reach, now)
		if !v.placeholder.escaped {
			continue
		}
		if v.grown == nil || !m.extends(now, v.grown) {
			m.Escape(now)
			continue
		}
		var added []Value
		for _, item := range m.Items(now).List[v.grown.len()-1:] {
			added = append(added, item.Value)
		}
		m.Escape(added...)
	}
}

func (m *Machine) rawAt(v Value, path []step) Value {
	for _, s := range path {
		v = m.part(v, s)
	}
	return v
}

// widen looks at what a round changed, from the state before it. It reports whether that state will do for every round.
// It also returns the older places that the round changed, and those of them that it has had to mark as escaped in that state.
func (m *Machine) widen(variants *[]*variant, changes path, start int, accesses []access) (stable bool, changed, escapedNow []*Pointer) {
	// What the round allocated is kept, since placeholders refer to it.
	mark := len(m.journal)
	for _, w := range changes {
		if w.cell.serial > start && w.cell.kind != factCell {
			m.set(w.cell, w.value)
		}
	}
	isRead := readSet(accesses)
	stable = true
	for _, w := range changes {
		c := w.cell
		if c.serial > start || c.kind == factCell || c.value == nil || w.value == nil {
			continue
		}
		differences(c.value, w.value, nil, func(at []step, old, now Value) {
			if c.kind != stateCell {
				changed = append(changed, &Pointer{c, at})
			}
			if field, home := fieldOf(c, at); isRead(home, field) && m.vary(variants, c, at, old, now) {
				stable = false
				if hasEscaped(now) {
					escapedNow = append(escapedNow, &Pointer{c, at})
				}
			}
		})
	}
	if stable {
		m.undoTo(mark)
	}
	return stable, changed, escapedNow
}

// readSet returns a function that reports whether a round may read what an earlier round left in a place.
func readSet(accesses []access) func(c *cell, field string) bool {
	read, readAny := make(map[access]bool), make(map[*cell]bool)
	for _, a := range accesses {
		if a.kind.reads() {
			read[access{cell: a.cell, field: a.field}], readAny[a.cell] = true, true
		}
	}
	return func(c *cell, field string) bool {
		return field == "" && readAny[c] || read[access{cell: c, field: field}] || read[access{cell: c}]
	}
}

// differences calls visit for each field in which two values differ, or for the values themselves if they are not alike.
func differences(old, now Value, at []step, visit func(at []step, old, now Value)) {
	if same(old, now) {
		return
	}
	a, ok := old.(*Struct)
	b, alike := now.(*Struct)
	if old == (Zero{}) && alike && b.Origin == nil {
		a, ok = new(Struct), true
	}
	if !ok || !alike || a.Origin != b.Origin {
		visit(at, old, now)
		return
	}
	for i, name := range slices.Concat(a.Names, b.Names) {
		if i < len(a.Names) || !slices.Contains(a.Names, name) {
			differences(a.Get(name), b.Get(name), append(slices.Clip(at), step{field: name}), visit)
		}
	}
}

// vary makes the state allow for a change that a round makes, and reports whether it did not already.
func (m *Machine) vary(variants *[]*variant, c *cell, at []step, old, now Value) bool {
	put := func(v Value) { m.set(c, m.replace(c.value, at, v, false, new([]Value))) }
	_, wasEscaped := old.(*escaped)
	if _, isEscaped := now.(*escaped); wasEscaped {
		return false
	} else if isEscaped || c.kind == stateCell {
		put(now)
		return true
	}
	if c.holdsEscaped && hasEscaped(now) { // a placeholder would hide the field that has
		put(m.markEscaped(m.Join(old, now)))
		return true
	}
	for _, v := range *variants {
		if v.cell != c || len(v.path) > len(at) || !slices.Equal(v.path, at[:len(v.path)]) {
			continue
		}
		if v.grown == nil || m.extends(now, v.grown) {
			return false
		}
		v.placeholder.reach, v.grown = append(v.placeholder.reach, v.grown, now), nil
		put(m.orAbsent(c, v.placeholder))
		return true
	}
	v := &variant{cell: c, path: at, first: old, placeholder: m.Unknown("a value that changes in a loop", now)}
	if u := m.firstUnknown(now); u != nil {
		v.placeholder.Why, v.placeholder.Source = u.Why, u.Source
	}
	v.placeholder.position = &placeholderMark
	v.placeholder.Marks = v.placeholder.Marks.Union(m.MarksOf(old))
	m.keepPrefix(v.placeholder, old, now)
	*variants = append(*variants, v)
	if m.isSlice(now) && m.isSliceOrNil(old) && m.extends(now, old) {
		known := m.Items(old)
		v.placeholder.reach = nil
		for _, item := range m.Items(now).List[len(known.List):] {
			v.placeholder.reach = append(v.placeholder.reach, item.Value)
		}
		v.grown = m.withItems(old, append(known.List, Item{Value: v.placeholder, Maybe: true, Many: true}), known.Shuffled)
		v.grown.array.from = old
		put(v.grown)
	} else {
		v.placeholder.reach = append(v.placeholder.reach, old)
		put(m.orAbsent(c, v.placeholder))
	}
	return true
}

func hasEscaped(v Value) bool {
	switch v := v.(type) {
	case *escaped:
		return true
	case *Struct:
		return slices.ContainsFunc(v.Fields, hasEscaped)
	case *Array:
		return slices.ContainsFunc(v.Elems, hasEscaped)
	case *Choice:
		return hasEscaped(v.Yes) || hasEscaped(v.No)
	}
	return false
}

// orAbsent lets a placeholder in a map's entry also stand for there being none.
func (m *Machine) orAbsent(c *cell, placeholder *Unknown) Value {
	if c.container != nil && c.array == nil {
		return m.Join(placeholder, absent{})
	}
	return placeholder
}

// extends reports whether one slice starts with all the elements of another.
func (m *Machine) extends(longer, shorter Value) bool {
	if !m.isSliceOrNil(longer) {
		return false
	}
	a, b := m.Items(longer).List, m.Items(shorter).List
	return len(a) >= len(b) && slices.EqualFunc(a[:len(b)], b, func(a, b Item) bool {
		return a.Maybe == b.Maybe && (a.Value == b.Value || same(a.Value, b.Value))
	})
}

// narrow takes the placeholders out of the places that they were put in. Where one is still there, the round left the place alone.
func (m *Machine) narrow(variants []*variant) {
	for _, v := range variants {
		now := m.rawAt(v.cell.value, v.path)
		if _, ok := now.(*escaped); ok {
			continue
		}
		if v.grown != nil {
			items, known := m.Items(now), v.grown.len()-1
			if len(items.List) <= known { // its memory has been lost, so that there is no placeholder left
				continue
			}
			added := items.List[known+1:]
			for i := range added {
				added[i].Maybe, added[i].Many, added[i].When = true, true, nil
			}
			longer := m.withItems(now, slices.Concat(items.List[:known], added), items.Shuffled || len(added) > 1)
			longer.array.from, now = v.first, longer
		} else {
			leaves := m.Alternatives(now)
			if i := slices.Index(leaves, Value(v.placeholder)); i >= 0 {
				leaves[i] = v.first
			}
			now = m.among(leaves)
		}
		m.set(v.cell, m.replace(v.cell.value, v.path, now, false, new([]Value)))
	}
}

// forgetFirstTexts leaves wholly unknown a string that the rounds build on. What it is after no rounds at all, as a
// name is before its first letter, would otherwise be shown as one that the program uses.
func (m *Machine) forgetFirstTexts(variants []*variant) {
	for _, v := range variants {
		if first := AsConst(v.first); first == nil || first.Int != 0 || first.Float != 0 || v.cell.value == nil {
			continue
		}
		now := m.rawAt(v.cell.value, v.path)
		isOther := func(leaf Value) bool { _, isUnknown := leaf.(*Unknown); return !isUnknown && !same(leaf, v.first) }
		if m.firstUnknown(now) != nil && !slices.ContainsFunc(m.Alternatives(now), isOther) {
			built := m.Derived(now)
			if m.observer != nil {
				m.SetTexts(built, m.TextsOf(now)...)
			}
			m.set(v.cell, m.replace(v.cell.value, v.path, built, false, new([]Value)))
		}
	}
}
