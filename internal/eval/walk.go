package eval

// This file traverses the abstract heap, as the mark phase of a garbage collector does. Starting from some values, it
// follows pointers, fields, elements, map entries, both sides of each choice, the aliases of each slice, and all that an
// unknown value may alias. [Machine.Escape] uses it to find the memory that code which is not followed can reach.

// Reachable calls visit for the given values and for each value that is reachable from them, except for those that can
// refer to nothing, such as constants. It does not enter what a function value has captured, nor, in an observed call,
// memory that is shared between calls.
func (m *Machine) Reachable(visit func(Value), values ...Value) { m.walk(values, nil, visit) }

// walk implements [Machine.Reachable]. The memory of a slice or a map is visited as a pointer to its state cell. If
// skip is not nil, the values for which it returns true are neither visited nor entered.
func (m *Machine) walk(values []Value, skip func(Value) bool, visit func(Value)) {
	// The machine keeps one walker for reuse. visit may start another walk, so take the walker away while it is in use.
	w := m.idleWalker
	m.idleWalker = nil
	if w == nil || len(w.seen) > maxRemembered {
		w = &walker{m: m, seen: make(map[Value]int), places: make(map[field]int), families: make(map[*array]int)}
	}
	w.number++
	w.skip, w.visit = skip, visit
	w.all(values)
	m.idleWalker = w
}

// maxRemembered is how many values a walker may have seen and still be reused. Its maps keep those values from being
// garbage collected.
const maxRemembered = 1 << 14

// A walker holds the state of a traversal, and is reused for the next. Its maps give, for each key, the number of the
// last walk that met it, so that they need not be cleared or allocated again.
type walker struct {
	m      *Machine
	number int // the number of the current walk
	skip   func(Value) bool
	visit  func(Value)

	seen     map[Value]int  // the values that have been visited
	places   map[field]int  // the cells and fields that pointers have led to
	families map[*array]int // the sets of aliases that have been entered, each by its first array
}

// A field identifies the target of a pointer: a whole cell, or a direct field or element of one.
type field struct {
	cell *cell
	step step
}

// isFirst notes that a walk has met a key, and reports whether that is new.
func isFirst[K comparable](met map[K]int, key K, walk int) bool {
	if met[key] == walk {
		return false
	}
	met[key] = walk
	return true
}

func (w *walker) all(values []Value) {
	for _, v := range values {
		w.value(v)
	}
}

func (w *walker) value(v Value) {
	if !mayRefer(v) {
		return
	}
	if tuple, ok := v.(Tuple); ok {
		w.all(tuple)
		return
	}
	m := w.m
	v = m.Resolve(v)
	if w.skip != nil && w.skip(v) {
		return
	}
	if m.observer != nil && refersToShared(v) {
		return
	}
	if !isFirst(w.seen, v, w.number) {
		return
	}
	m.steps++
	w.visit(v)
	switch v := v.(type) {
	case *Pointer:
		w.pointer(v)
	case *Slice:
		w.slice(v)
	case contents:
		w.all(v.array.held())
	case familyContents:
		if family := v.array.family(); v.array != family[0] {
			w.value(familyContents{family[0]})
		} else {
			for _, alias := range family {
				w.value(contents{alias})
			}
		}
	case *Map:
		w.state(v.state)
		for e := range v.allEntries {
			w.value(e.key)
			w.value(e.cell.value)
		}
	case *Struct:
		w.all(v.Fields)
	case *Array:
		w.all(v.Elems)
	case *Interface:
		w.value(v.Value)
	case *Choice:
		w.value(v.Yes)
		w.value(v.No)
	case *Unknown:
		w.all(v.reach)
	case *escaped:
		w.value(v.was)
	}
}

func (w *walker) pointer(p *Pointer) {
	w.m.thawCell(p.cell)
	at := field{cell: p.cell, step: step{index: -1}} // the whole cell, which is not its element 0
	if len(p.path) == 1 {
		at.step = p.path[0]
	}
	if p.cell.value != nil && (len(p.path) > 1 || isFirst(w.places, at, w.number)) {
		w.m.log(p.cell, p.path, reading)
		w.value(w.m.rawAt(p.cell.value, p.path))
	}
}

// state visits the cell that stands for the memory of a slice or a map.
func (w *walker) state(c *cell) { w.value(&Pointer{cell: c}) }

// slice visits the array of a slice and all its aliases, since the slice may share memory with any of them.
func (w *walker) slice(s *Slice) {
	if s.shape != nil {
		w.all(s.shape.when)
	}
	family := s.array.family()
	// Go through a set of aliases only once in a walk. To do so for each of its slices would take quadratic time.
	if !isFirst(w.families, family[0], w.number) {
		family = []*array{s.array}
	}
	for _, alias := range family {
		if (alias == s.array || alias.state.value != nil) && w.seen[contents{alias}] != w.number {
			w.state(alias.state)
			w.value(contents{alias})
		}
	}
}
