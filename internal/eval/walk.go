package eval

import "slices"

// This file finds all that some values can reach.

// Reachable calls visit for each value that the given ones are, or may refer to. It does not look inside functions.
func (m *Machine) Reachable(visit func(Value), values ...Value) { m.walk(values, nil, visit) }

// walk visits all that is reachable from some values. The memory of a slice or a map is visited as a pointer to its state.
// It passes over the values for which skip, unless that is nil, returns true.
func (m *Machine) walk(values []Value, skip func(Value) bool, visit func(Value)) {
	type place struct {
		cell  *cell
		field step
	}
	seen, seenPlaces, families := make(map[Value]bool), make(map[place]bool), make(map[*array]bool)
	var walk func(Value)
	all := func(values []Value) {
		for _, v := range values {
			walk(v)
		}
	}
	walk = func(v Value) {
		if !mayRefer(v) {
			return
		}
		if tuple, ok := v.(Tuple); ok {
			all(tuple)
			return
		}
		if v = m.resolve(v); seen[v] || skip != nil && skip(v) || m.observer != nil && m.refersToOlder(v) {
			return
		}
		seen[v] = true
		m.steps++
		visit(v)
		switch v := v.(type) {
		case *Pointer:
			at := place{cell: v.cell}
			if len(v.path) == 1 {
				at.field = v.path[0]
			}
			if v.cell.value != nil && (len(v.path) > 1 || !seenPlaces[at]) {
				seenPlaces[at] = seenPlaces[at] || len(v.path) <= 1
				m.log(v.cell, v.path, reading)
				walk(m.rawAt(v.cell.value, v.path))
			}
		case *Slice:
			if v.shape != nil {
				all(v.shape.when)
			}
			family := v.array.family()
			if families[family[0]] { // each of many slices would go through all its twins again
				family = []*array{v.array}
			}
			families[family[0]] = true
			for _, twin := range family {
				if (twin == v.array || twin.state.value != nil) && !seen[contents{twin}] {
					walk(&Pointer{cell: twin.state})
					walk(contents{twin})
				}
			}
		case contents:
			all(v.array.held())
		case *Map:
			walk(&Pointer{cell: v.state})
			for _, e := range append(slices.Clip(v.order), v.others) {
				if e != nil {
					walk(e.key)
					walk(e.cell.value)
				}
			}
		case *Struct:
			all(v.Fields)
		case *Array:
			all(v.Elems)
		case *Interface:
			walk(v.Value)
		case *Choice:
			walk(v.Yes)
			walk(v.No)
		case *Unknown:
			all(v.reach)
		case *escaped:
			walk(v.was)
		}
	}
	all(values)
}
