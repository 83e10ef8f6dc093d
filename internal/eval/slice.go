package eval

import (
	"math"
	"slices"
	"strconv"

	"github.com/toolvet/toolvet/internal/support/bounds"
)

// A Slice is a slice that is not certainly nil.
//
// Whether append moves the elements depends on a capacity that only the run-time
// system knows. So it always copies them here, and makes the two arrays twins:
// they may be one. A write to either makes the other's elements unknown from there on.
type Slice struct {
	array     *array
	low, high int
	// full says that the capacity is the length, so that append certainly moves the elements.
	full bool
	// shape is nil if the slice certainly has each of its elements once, in this order.
	shape *shape
}

type array struct {
	state  *cell   // Zero, *spoiled or *escaped
	values []Value // the first value of each element
	text   *Const  // stands for values, in bytes that are made from a string
	cells  map[int]*cell
	twins  *twins
	// reshaped, once the array has been sorted in place, holds the shape that replaces that of its slices.
	reshaped *cell
	// shifted says that its indexes are not those of its twins.
	shifted bool
	// used is how much of the memory behind values holds elements, here or in an array that was appended to this.
	used *int
	// from is the slice, or the nil, that it was made from by append.
	from Value
	// alone holds how many twins it had when it last spoiled them all.
	alone *cell
	// note is what a library knows of the bytes in text.
	note any
}

type twins struct {
	arrays  []*array
	longest int
}

// spoiled is the state of an array whose twin has been written to.
type spoiled struct{ from int }

func (*spoiled) value() {}

func (s *Slice) len() int { return s.high - s.low }

func (a *array) len() int {
	if a.text != nil {
		return len(a.text.Text)
	}
	return len(a.values)
}

// lostFrom returns the first index whose element is not known.
func (a *array) lostFrom() int {
	switch state := a.state.value.(type) {
	case Zero:
		return math.MaxInt
	case *spoiled:
		return state.from
	}
	return 0
}

func (c *cell) slotInArray() int {
	i, _ := strconv.Atoi(c.key)
	return i
}

func (m *Machine) lostElement(a *array) *Unknown {
	if state, ok := a.state.value.(*escaped); ok {
		return m.reveal(state).(*Unknown)
	}
	u := m.Unknown("a slice that may share its memory with one that is written to")
	u.reach = []Value{familyContents{a}}
	return u
}

// contents stands, in what an unknown value refers to, for the elements of an array but not the array itself.
type contents struct{ array *array }

// familyContents is the same for the elements of an array and of all its twins.
type familyContents struct{ array *array }

func (contents) value()       {}
func (familyContents) value() {}

func (a *array) family() []*array {
	if a.twins == nil {
		return []*array{a}
	}
	return a.twins.arrays
}

// held returns what each element holds, whatever has become of the array.
func (a *array) held() []Value {
	if a.cells == nil {
		return a.values
	}
	values := slices.Clone(a.values)
	for i, c := range a.cells {
		values[i] = c.value
	}
	return values
}

func (m *Machine) newArray(values []Value) *array {
	a := &array{values: values}
	a.state = m.newCell(stateCell, Zero{})
	return a
}

// NewSlice returns a slice with the given elements, which it keeps.
func (m *Machine) NewSlice(values ...Value) *Slice {
	return &Slice{array: m.newArray(values), high: len(values), full: true}
}

// NewBytes returns the bytes of a string. The note can be had from [Machine.Bytes] while they are unchanged.
func (m *Machine) NewBytes(text *Const, note any) *Slice {
	s := &Slice{array: m.newArray(nil), high: len(text.Text)}
	s.array.text, s.array.note = text, note
	return s
}

// Bytes returns a slice of bytes as a string, with any note on it.
func (m *Machine) Bytes(v Value) (text Value, note any) {
	if s, ok := m.Resolve(v).(*Slice); ok && s.array.text != nil && s.array.cells == nil && s.array.lostFrom() >= s.high && s.len() == s.array.len() {
		m.log(s.array.state, nil, reading)
		return s.array.text, s.array.note
	}
	return m.Map(v, func(v Value) Value {
		if _, isUnknown := v.(*Unknown); isUnknown && m.observer != nil {
			return m.CopyOf(m.Computed(v), v)
		}
		values, exact := m.Items(v).Exact()
		data := make([]byte, len(values))
		for i, v := range values {
			c := AsConst(v)
			if c == nil || !exact {
				return m.Computed(v)
			}
			data[i] = byte(c.Int)
		}
		return m.Inherit(m.Made(string(data)), Data, v)
	}), nil
}

func (a *array) first(i int) Value {
	if a.text != nil {
		return Int(int(a.text.Text[i]))
	}
	return a.values[i]
}

func (m *Machine) element(a *array, i int) Value {
	if a.state.serial <= m.watching {
		m.accesses = append(m.accesses, access{a.state, strconv.Itoa(i), reading})
	}
	switch c := a.cells[i]; {
	case a.lostFrom() <= i:
		return m.lostElement(a)
	case c != nil:
		return m.peek(c, nil)
	case a.text != nil && a.text.Soft():
		return m.softUnknown(a.text)
	}
	return m.Resolve(a.first(i))
}

func (a *array) cell(i int) *cell {
	if a.cells == nil {
		a.cells = make(map[int]*cell)
		if a.text != nil {
			for i := range a.len() {
				a.values = append(a.values, a.first(i))
			}
		}
	}
	if a.cells[i] == nil {
		a.cells[i] = makePart(a.state, strconv.Itoa(i), a.first(i))
		a.cells[i].array = a
	}
	return a.cells[i]
}

// writeElement prepares for a write to an element, and reports whether the array is still known.
func (m *Machine) writeElement(a *array, v Value) bool {
	if _, ok := a.state.value.(*escaped); ok {
		m.Escape(v)
		return false
	}
	m.spoilTwins(a, 0)
	return true
}

// spoilTwins makes the elements of an array's twins unknown from an index on, but for those that are spared.
func (m *Machine) spoilTwins(a *array, from int, spared ...*array) {
	if a.twins == nil || a.twins.longest <= from && !a.shifted {
		return
	}
	if a.alone == nil {
		a.alone = makeCell(factCell, a.state.serial, Zero{})
	}
	if count := AsConst(a.alone.value); count != nil && int(count.Int) == len(a.twins.arrays) {
		return
	}
	if from == 0 && spared == nil {
		m.set(a.alone, Int(len(a.twins.arrays)))
	}
	m.steps += len(a.twins.arrays) / 64
	for _, twin := range a.twins.arrays {
		first := from
		if a.shifted || twin.shifted {
			first = 0
		}
		if twin != a && twin.state.value != nil && first < min(twin.len(), twin.lostFrom()) && !slices.Contains(spared, twin) {
			m.log(twin.state, nil, writing)
			m.set(twin.state, &spoiled{first})
			m.changed(twin.state)
		}
	}
}

// entangle records that a new array may be the memory of some slices.
func (m *Machine) entangle(a *array, with Value) {
	for _, v := range m.Alternatives(with) {
		s, ok := v.(*Slice)
		if !ok {
			continue
		}
		other := s.array
		a.shifted = a.shifted || other.shifted || s.low > 0
		if state, ok := other.state.value.(*escaped); ok {
			m.set(a.state, m.alsoEscaped(state, contents{a}))
		}
		if other.twins == nil {
			other.twins = &twins{arrays: []*array{other}, longest: other.len()}
		}
		if group := other.twins; a.twins != group {
			for _, member := range a.family() {
				group.arrays, group.longest, member.twins = append(group.arrays, member), max(group.longest, member.len()), group
			}
		}
	}
}

func (m *Machine) isSliceOrNil(v Value) bool {
	return !slices.ContainsFunc(m.Alternatives(v), func(v Value) bool {
		_, ok := v.(*Slice)
		return !ok && v != Zero{}
	})
}

func (m *Machine) isSlice(v Value) bool { return m.isSliceOrNil(v) && m.Resolve(v) != Zero{} }

// Append returns append(v, more...).
func (m *Machine) Append(v, more Value) Value { return m.AppendItems(v, m.Items(more)) }

// AppendItems returns a slice with the given items added.
func (m *Machine) AppendItems(v Value, added Items) Value {
	v = m.Resolve(v)
	if len(added.List) == 0 {
		return v
	}
	values, exact := added.Exact()
	if s, ok := v.(*Slice); ok && m.shapeOf(s) == nil && exact && s.high+len(values) <= bounds.Elements.Limit {
		if quick := m.appendExactly(s, values); quick != nil {
			return quick
		}
	}
	known := m.Items(v)
	if len(known.List)+len(added.List) > bounds.Elements.Limit {
		return m.PastBound(bounds.Elements, append(values, v)...)
	}
	// What may be added to may be overwritten there, unless it has no room.
	var shared Value = Zero{}
	for _, leaf := range m.Alternatives(v) {
		switch leaf := leaf.(type) {
		case *Slice:
			if !leaf.full || !slices.ContainsFunc(added.List, func(item Item) bool { return !item.Maybe }) {
				m.spoilTwinsPast(leaf)
				shared = m.Join(shared, leaf)
			}
		case *Unknown:
			if leaf.reach != nil {
				m.Escape(leaf)
			}
		}
	}
	longer := m.withItems(shared, append(known.List, added.List...), known.Shuffled || added.Shuffled)
	longer.array.from = v
	return longer
}

// spoilTwinsPast allows for an append to s that writes to its spare capacity.
func (m *Machine) spoilTwinsPast(s *Slice) {
	end := s.high
	var shorter []*array
	if form := m.shapeOf(s); form != nil {
		// However long it really is, it is no shorter than those that it grew from.
		for _, v := range ancestry(s) {
			if ancestor, ok := v.(*Slice); ok && ancestor.len() == ancestor.array.len() {
				shorter = append(shorter, ancestor.array)
			}
		}
		end = s.low
		for _, maybe := range form.maybe {
			if !maybe {
				end++
			}
		}
	}
	m.spoilTwins(s.array, end, shorter...)
	if a := s.array; s.high < min(a.len(), a.lostFrom()) {
		m.log(a.state, nil, writing)
		m.set(a.state, &spoiled{s.high})
		m.changed(a.state)
	}
}

// appendExactly handles the common cases in constant time, and returns nil for the others.
func (m *Machine) appendExactly(s *Slice, values []Value) Value {
	a := s.array
	switch {
	case s.full || a.text != nil || a.lostFrom() != math.MaxInt:
		return nil
	case s.high+len(values) <= a.len(): // there is certainly room, as in s[:0]
		for i, v := range values {
			m.write(a.cell(s.high+i), nil, v, writing)
		}
		return &Slice{array: a, low: s.low, high: s.high + len(values)}
	case a.cells != nil || s.low > 0 || s.high != a.len():
		return nil
	}
	m.log(a.state, nil, reading)
	m.spoilTwins(a, s.high)
	base := a.values
	if a.used == nil || *a.used != len(base) {
		base, a.used = slices.Clip(base), nil
	}
	longer := m.newArray(append(base, values...))
	longer.used = a.used
	if a.used == nil {
		longer.used = new(int)
	}
	*longer.used, longer.from = longer.len(), s
	m.entangle(longer, s)
	return &Slice{array: longer, high: longer.len()}
}

// Overwrite returns a slice with the elements of another, which may be in the memory of old. What old holds is then unknown.
func (m *Machine) Overwrite(old, with Value) Value {
	items := m.Items(with)
	return m.Each(old, func(old Value) Value {
		switch s := old.(type) {
		case Zero:
			return with
		case *Slice:
			m.spoilTwins(s.array, 0)
			result := m.withItems(s, items.List, items.Shuffled)
			if s.array.lostFrom() > s.low {
				m.log(s.array.state, nil, writing)
				m.set(s.array.state, &spoiled{s.low})
				m.changed(s.array.state)
			}
			return result
		}
		m.Escape(old, with)
		return m.Derived(old)
	})
}
