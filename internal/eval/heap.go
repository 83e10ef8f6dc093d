package eval

import (
	"slices"
	"sort"
	"strconv"
)

// A cell is a piece of memory: a variable, an allocation, an element, an entry, or the truth of a condition.
type cell struct {
	value Value // nil on a path where it was never made
	// serial tells its age. written is the serial at the last store to it, on whichever path.
	serial, written int
	// stamp and slot are scratch space for the merging of paths.
	stamp int
	slot  int32
	kind  cellKind
	// holdsEscaped says that a field of it has escaped, on some path.
	holdsEscaped bool
	// branch says that it is a condition that the program itself has tested, and not only a doubt of the machine's.
	branch bool
	// incidental says that it is about what some call happened to give, such as an error, and not about a setting.
	incidental bool
	// setting says that it is whether an unknown value is zero, and that the value is not what a call happened to give.
	setting bool
	// isSwitch says that it is whether an unknown boolean is false.
	isSwitch bool
	// isShared says that it was there before the observed call, and outlives it.
	isShared bool

	// marks has those of the values that a condition is about.
	marks *Marks
	// tested is the value of which a condition says whether it is zero, or nil.
	tested *Unknown

	// Most cells are local variables and conditions, and need none of the details. They all share [noDetails].
	*cellDetails
}

// cellDetails has the fields that few cells need. To change one, get it from [cell.details].
type cellDetails struct {
	// container is the state of the array or the map that has the cell as an element or an entry, under the given key.
	container *cell
	key       string
	// array is set if the cell is an element.
	array *array
	// global is the package variable whose initializer made the cell, or nil.
	global *global
	// site is where a condition was made.
	site Site
	// frozen is the content that the cell has yet to copy from a snapshot, or nil.
	frozen *frozenCell
	// watchers has the callbacks that have read the cell.
	watchers []watcher
}

var noDetails = new(cellDetails)

// details returns details that belong to this cell alone.
func (c *cell) details() *cellDetails {
	if c.cellDetails == noDetails {
		c.cellDetails = new(cellDetails)
	}
	return c.cellDetails
}

// makeCell returns a cell that holds its first value on every path.
func makeCell(kind cellKind, serial int, v Value) *cell {
	return &cell{value: v, serial: serial, kind: kind, cellDetails: noDetails}
}

// makePart returns the cell for an element or an entry.
func makePart(container *cell, key string, v Value) *cell {
	return &cell{value: v, serial: container.serial, cellDetails: &cellDetails{container: container, key: key, global: container.global}}
}

// ownedCell is like [makeCell], for memory that belongs to any variable whose initializer is running.
func (m *Machine) ownedCell(kind cellKind, v Value) *cell {
	c := makeCell(kind, m.next(), v)
	if m.owner != nil {
		c.details().global = m.owner
	}
	return c
}

type cellKind uint8

const (
	plainCell cellKind = iota
	localCell          // a slot of a frame
	factCell           // a condition: True, Zero, or undecided
	flagCell           // one of a model's, which the program cannot reach
	stateCell          // what has become of an array or a map as a whole
)

// A write is an entry of the journal, which holds the old value, or of a path, which holds the new one.
type write struct {
	cell  *cell
	value Value
}

// An access is a load or a store, as loops and callbacks need to know of them.
type access struct {
	cell  *cell
	field string // "" for the whole cell
	kind  accessKind
}

type accessKind uint8

const (
	reading accessKind = iota
	writing
	appending
	rewriting // a store of the value that is there already
)

func (k accessKind) reads() bool { return k == reading || k == appending }

func (m *Machine) newCell(kind cellKind, v Value) *cell {
	c := m.ownedCell(kind, nil)
	m.set(c, v)
	return c
}

// New returns a pointer to a new variable with the given value.
func (m *Machine) New(v Value) *Pointer { return &Pointer{cell: m.newCell(plainCell, v)} }

// Flag returns a pointer to a boolean that is false on every path but those that set it.
func (m *Machine) Flag() *Pointer {
	return &Pointer{cell: makeCell(flagCell, m.next(), Zero{})}
}

// set is the only way to change a cell, so that any path can be undone.
func (m *Machine) set(c *cell, v Value) {
	m.journal = append(m.journal, write{c, c.value})
	c.value = v
}

func (m *Machine) undoTo(mark int) {
	for _, w := range slices.Backward(m.journal[mark:]) {
		w.cell.value = w.value
	}
	m.journal = m.journal[:mark]
}

// isMany reports whether what has the given serial was made in a loop that is over, and so stands for many things.
func (m *Machine) isMany(serial int) bool {
	i := sort.Search(len(m.loops), func(i int) bool { return m.loops[i][1] >= serial })
	return i < len(m.loops) && m.loops[i][0] < serial
}

func (m *Machine) log(c *cell, path []step, kind accessKind) {
	if c.serial > m.watching {
		return
	}
	if field, home := fieldOf(c, path); home != nil {
		m.accesses = append(m.accesses, access{home, field, kind})
	}
}

// fieldOf returns the place that an access is logged under.
func fieldOf(c *cell, path []step) (string, *cell) {
	switch {
	case c.container != nil:
		return c.key, c.container
	case len(path) == 0:
		return "", c
	case path[0].field == "":
		return strconv.Itoa(path[0].index), c
	}
	return path[0].field, c
}

// Load returns what a pointer points to. Loading through nil ends the path.
func (m *Machine) Load(p Value) Value {
	switch p := p.(type) {
	case *Pointer:
		return m.read(p.cell, p.path)
	case *Choice:
		return m.Each(p, m.Load)
	case Zero:
		m.panicked()
		return p
	}
	return m.CopyOf(m.Derived(p), p)
}

func (m *Machine) read(c *cell, path []step) Value {
	m.log(c, path, reading)
	return m.peek(c, path)
}

// peek is like read, but nobody learns of it.
func (m *Machine) peek(c *cell, path []step) Value {
	m.thawCell(c)
	v := c.value
	switch {
	case v == nil:
		return m.Unknown("memory that is made on another path")
	case c.array != nil && c.array.lostFrom() <= c.slotInArray():
		return m.lostElement(c.array)
	}
	for _, s := range path {
		v = m.part(v, s)
	}
	if c.holdsEscaped {
		v = m.reveal(v)
	}
	if c.serial < m.detached && c.kind != localCell {
		v = m.later(c, v)
	}
	return m.Resolve(v)
}

// part returns a field of a struct, or an element of an array.
func (m *Machine) part(v Value, s step) Value {
	switch v := v.(type) {
	case *Struct:
		return v.Get(s.field)
	case *Array:
		return v.get(s.index)
	case Zero, *escaped:
		return v
	case *Choice:
		return m.Map(v, func(v Value) Value { return m.part(v, s) })
	}
	return m.fieldOfUnknown(v, s.field)
}

// reveal replaces all that has escaped within a value by unknown values. They are new each time, since it may have changed.
func (m *Machine) reveal(v Value) Value {
	switch v := v.(type) {
	case *escaped:
		return m.newUnknown(v.why, []Value{v})
	case *Struct:
		return &Struct{Origin: v.Origin, Names: v.Names, Fields: mapValues(v.Fields, m.reveal)}
	case *Array:
		return &Array{mapValues(v.Elems, m.reveal)}
	case *Choice:
		return newChoice(v.cond, m.reveal(v.Yes), m.reveal(v.No), v.leafCount)
	}
	return v
}

func mapValues(list []Value, f func(Value) Value) []Value {
	result := make([]Value, len(list))
	for i, v := range list {
		result[i] = f(v)
	}
	return result
}

// Store assigns to what a pointer points to.
func (m *Machine) Store(p, v Value) {
	if m.dead {
		return
	}
	switch p := p.(type) {
	case *Pointer:
		m.write(p.cell, p.path, v, writing)
	case *Choice:
		m.Each(p, func(p Value) Value { m.Store(p, v); return nil })
	case Zero:
		m.panicked()
	default:
		m.storeOutOfSight(p, v)
	}
}

// storeOutOfSight puts values into an unknown container, or behind an unknown pointer.
func (m *Machine) storeOutOfSight(container Value, values ...Value) {
	if m.observer != nil && m.IsShared(container) {
		m.lose(Stored, values...)
		return
	}
	m.Escape(append(values, container)...)
}

func (m *Machine) write(c *cell, path []step, v Value, kind accessKind) {
	m.thawCell(c)
	if c.value == nil {
		m.Escape(v)
		return
	}
	if kind == writing && len(path) == 0 && c.serial <= m.watching && same(c.value, v) {
		kind = rewriting
	}
	m.log(c, path, kind)
	if c.isShared || c.container != nil && c.container.isShared {
		m.lose(Stored, v)
	}
	if c.array != nil && !m.writeElement(c.array, v) {
		return
	}
	if m.isMany(c.serial) { // only one of those that it stands for changes
		v = m.Join(m.peek(c, path), v)
	}
	var lost []Value
	wasEscaped := c.holdsEscaped && isEscapedAt(c.value, path)
	m.set(c, m.replace(c.value, path, v, c.holdsEscaped, &lost))
	if !wasEscaped {
		m.changed(c, path...)
	}
	m.Escape(lost...)
}

// isEscapedAt reports whether a part of a value has certainly escaped, so that a write to it changes nothing that is known.
func isEscapedAt(v Value, path []step) bool {
	for _, s := range path {
		if st, ok := v.(*Struct); ok {
			v = st.Get(s.field)
		}
	}
	_, isEscaped := v.(*escaped)
	return isEscaped
}

// changed tells those who need to know that the program has written to a cell.
func (m *Machine) changed(c *cell, path ...step) {
	c.written = m.next()
	if c.container != nil {
		c.container.written = c.written
	}
	if m.recovery != nil {
		*m.recovery = append(*m.recovery, write{c, c.value})
	}
	m.notify(c, path)
}

// replace returns a value with a part of it replaced. What has escaped stays so, and what is stored there is added to lost.
func (m *Machine) replace(old Value, path []step, v Value, holdsEscaped bool, lost *[]Value) Value {
	if was, ok := old.(*escaped); ok {
		*lost = append(*lost, v)
		return was
	}
	if len(path) == 0 {
		if holdsEscaped {
			return m.keepEscaped(old, v, lost)
		}
		return v
	}
	s := path[0]
	switch old := old.(type) {
	case *Choice:
		return m.Map(old, func(old Value) Value { return m.replace(old, path, v, holdsEscaped, lost) })
	case *Array:
		m.steps += len(old.Elems) / 16
		return old.with(s.index, m.replace(old.get(s.index), path[1:], v, holdsEscaped, lost))
	case *Struct:
		changed := old.With(s.field, m.replace(old.Get(s.field), path[1:], v, holdsEscaped, lost))
		if changed.Origin != nil {
			changed.Origin.Latest = changed
		}
		return changed
	case Zero:
		if s.field == "" {
			return m.replace(new(Array), path, v, holdsEscaped, lost)
		}
		return m.replace(new(Struct), path, v, holdsEscaped, lost)
	}
	if _, escapes := v.(*escaped); escapes { // no part of an unknown struct can be marked, so all of it is
		return m.markEscaped(old)
	}
	return m.Derived(old, v)
}

// keepEscaped returns v, less the fields that have escaped in the value that it overwrites.
func (m *Machine) keepEscaped(old, v Value, lost *[]Value) Value {
	var visit func(old Value, path []step)
	visit = func(old Value, path []step) {
		switch old := old.(type) {
		case *escaped:
			part := v
			for _, s := range path {
				part = m.part(part, s)
			}
			*lost = append(*lost, part)
			v = m.replace(v, path, old, false, lost)
		case *Struct:
			for i, name := range old.Names {
				visit(old.Fields[i], append(slices.Clip(path), step{field: name}))
			}
		case *Array:
			for i, elem := range old.Elems {
				visit(elem, append(slices.Clip(path), step{index: i}))
			}
		case *Choice:
			visit(old.Yes, path)
			visit(old.No, path)
		}
	}
	visit(old, nil)
	return v
}

// Address returns a pointer to a field of what p points to.
func (m *Machine) Address(p Value, fields ...string) Value {
	for _, name := range fields {
		p = m.extend(p, step{field: name})
	}
	return p
}

func (m *Machine) extend(p Value, s step) Value {
	switch p := p.(type) {
	case *Pointer:
		return &Pointer{p.cell, append(slices.Clip(p.path), s)}
	case *Choice:
		return m.Each(p, func(p Value) Value { return m.extend(p, s) })
	case Zero:
		m.panicked()
		return p
	}
	u := m.fieldOfUnknown(p, s.field)
	u.NonZero = true
	return u
}

// Field returns a field of a struct.
func (m *Machine) Field(v Value, names ...string) Value {
	for _, name := range names {
		v = m.Resolve(m.part(v, step{field: name}))
	}
	return v
}

// Reads runs some code, and returns a function that reports whether what it read has been written to since.
func (m *Machine) Reads(run func()) (changed func() bool) {
	var cells []*cell
	since := m.next()
	for _, a := range m.watch(run) {
		if a.kind == reading && a.cell.kind != localCell {
			cells = append(cells, a.cell)
		}
	}
	return func() bool { return slices.ContainsFunc(cells, func(c *cell) bool { return c.written > since }) }
}

// watch runs some code, and returns its accesses to memory that was there before. They are valid until the next call.
func (m *Machine) watch(run func()) []access {
	outer, from := m.watching, len(m.accesses)
	m.watching = m.next()
	own := m.watching
	run()
	list := slices.DeleteFunc(m.accesses[from:], func(a access) bool { return a.cell.serial > own })
	m.watching, m.accesses = outer, m.accesses[:from+len(list)]
	if outer == 0 {
		m.accesses = m.accesses[:0]
	}
	return list
}
