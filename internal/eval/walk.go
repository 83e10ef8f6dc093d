package eval

// This file finds all that some values can reach.

// Reachable calls visit for each value that the given ones are, or may refer to. It does not look inside functions.
func (m *Machine) Reachable(visit func(Value), values ...Value) { m.walk(values, nil, visit) }

// walk visits all that is reachable from some values. The memory of a slice or a map is visited as a pointer to its state.
// It passes over the values for which skip, unless that is nil, returns true.
func (m *Machine) walk(values []Value, skip func(Value) bool, visit func(Value)) {
	// A visit may start another walk, so the walker is taken from the machine meanwhile.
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

// maxRemembered bounds the values that a walker keeps from being collected.
const maxRemembered = 1 << 14

// A walker makes one walk after another. Its maps hold the number of the walk that last met each key,
// so that they need be neither cleared nor grown again.
type walker struct {
	m      *Machine
	number int
	skip   func(Value) bool
	visit  func(Value)

	seen     map[Value]int
	places   map[field]int
	families map[*array]int
}

// A field is a cell, or a part of one that is one step away.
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
			for _, twin := range family {
				w.value(contents{twin})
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
	at := field{cell: p.cell}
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

func (w *walker) slice(s *Slice) {
	if s.shape != nil {
		w.all(s.shape.when)
	}
	family := s.array.family()
	if !isFirst(w.families, family[0], w.number) { // each of many slices would go through all its twins again
		family = []*array{s.array}
	}
	for _, twin := range family {
		if (twin == s.array || twin.state.value != nil) && w.seen[contents{twin}] != w.number {
			w.state(twin.state)
			w.value(contents{twin})
		}
	}
}
