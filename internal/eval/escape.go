package eval

import (
	"slices"

	"github.com/toolvet/toolvet/internal/eval/ir"
)

// This file deals with code that is not followed. Such code may keep whatever it
// is given, and use it at any later time. So all memory that it can reach is
// unknown for good, and each function that it can reach may be called whenever.

// Escape hands values to code that is not followed.
func (m *Machine) Escape(values ...Value) {
	if m.dead || !slices.ContainsFunc(values, mayRefer) {
		return
	}
	m.lose(values...)
	// The model sees everything before any of it is forgotten.
	var places []*Pointer
	var funcs []Value
	settled := m.Flag().cell
	m.walk(values, isSettled, func(v Value) {
		switch v := v.(type) {
		case *escaped:
			v.settled = settled
		case *Pointer:
			places = append(places, v)
		case *Struct, *Native:
			if m.model.Escaping != nil && m.observer == nil {
				m.model.Escaping(m, v)
			}
			if native, ok := v.(*Native); ok {
				if _, callable := native.Data.(Builtin); callable {
					funcs = append(funcs, v)
				}
			}
		case *Func, *Closure:
			funcs = append(funcs, v)
		case *Interface:
			m.skipMethods(v.Type)
		case *Unknown:
			if v.escaped = true; v.Watcher != nil && m.observer == nil {
				v.Watcher.Lost(m)
			}
			if !m.isPlaceholder(v) { // whose reach may yet grow
				v.settled = settled
			}
		}
	})
	for _, p := range places {
		m.forget(p.cell, p.path, settled)
	}
	m.set(settled, True)
	for _, f := range funcs {
		m.MayCall(f)
	}
}

// isSettled reports whether all that a value can reach has escaped on this path, so that to hand it over again changes nothing.
func isSettled(v Value) bool {
	var flag *cell
	switch v := v.(type) {
	case *escaped:
		flag = v.settled
	case *Unknown:
		flag = v.settled
	}
	return flag != nil && flag.value == True
}

// forget marks a place as escaped. All that it refers to must have escaped already, or will have once settled is set. That may be nil.
func (m *Machine) forget(c *cell, path []step, settled *cell) {
	if c.value == nil {
		return
	}
	if c.array != nil { // a pointer to an element is one into the array's memory
		m.spoilTwins(c.array, 0)
	}
	old := m.rawAt(c.value, path)
	if _, already := old.(*escaped); already {
		return
	}
	m.log(c, path, writing)
	c.holdsEscaped = true
	mark := m.markEscaped(old)
	mark.settled = settled
	if len(path) == 0 {
		m.set(c, mark)
	} else {
		m.set(c, m.replace(c.value, path, mark, false, new([]Value)))
	}
	m.changed(c)
}

func (m *Machine) markEscaped(v Value) *escaped {
	return &escaped{was: v, why: &Why{Site: m.site, What: "code that is not followed, which may change it"}}
}

// alsoEscaped returns the content of a place that has escaped on one path, and holds v on another.
func (m *Machine) alsoEscaped(state *escaped, v Value) *escaped {
	if !mayRefer(v) {
		return state
	}
	return &escaped{was: Tuple{state, v}, why: state.why}
}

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

// decoders only read the text that is their first argument, and keep none of its memory.
var decoders = []string{"encoding/json.Unmarshal", "encoding/json.Valid"}

// exposedArgs returns the arguments that a function may keep or change. Those that it only decodes, as a validator does, are safe.
func exposedArgs(fn *ir.Func, args []Value) (exposed []Value) {
	code := fn.Code()
	takesBytes := code.Signature != nil && slices.ContainsFunc(code.Signature.Detail().Params, (*ir.Type).IsBytes)
	if !takesBytes || len(args) != code.Params {
		return args
	}
	for i, arg := range args {
		isParam := func(n *ir.Node) bool { return n.Op == ir.OpLocal && int(n.Int) == code.Captures+i }
		uses, decodings := 0, 0
		for n := range code.Body.Preorder() {
			if isParam(n) {
				uses++
			} else if n.Op == ir.OpCall && len(n.Args) > 1 && n.Args[0].Op == ir.OpFunc && slices.Contains(decoders, n.Args[0].Text) && isParam(n.Args[1]) {
				decodings++
			}
		}
		if uses == 0 || uses > decodings {
			exposed = append(exposed, arg)
		}
	}
	return exposed
}
