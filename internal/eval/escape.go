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
	if m.dead {
		return
	}
	m.lose(Escaped, values...)
	if !slices.ContainsFunc(values, mayRefer) {
		return
	}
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
		case *Struct, *Native, *Map:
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
			v.escaped = true
			if v.Watcher != nil && m.observer == nil {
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

// Forget makes unknown all the memory that some values lead to. Unlike [Machine.Escape], it calls none of the functions there.
func (m *Machine) Forget(values ...Value) {
	var places []*Pointer
	m.walk(values, isSettled, func(v Value) {
		if p, ok := v.(*Pointer); ok {
			places = append(places, p)
		}
	})
	for _, p := range places {
		m.forget(p.cell, p.path, nil)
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
	m.changed(c, path...)
}

func (m *Machine) markEscaped(v Value) *escaped {
	return &escaped{was: v, marks: m.MarksOf(v), why: &Why{Site: m.site, What: "code that is not followed, which may change it", observed: m.observer != nil}}
}

// alsoEscaped returns the content of a place that has escaped on one path, and holds v on another.
func (m *Machine) alsoEscaped(state *escaped, v Value) *escaped {
	if !mayRefer(v) {
		return state
	}
	return &escaped{was: Tuple{state, v}, why: state.why, marks: state.marks.Union(m.MarksOf(v))}
}

// decoders only read the text that is their first argument, and keep none of its memory.
var decoders = []string{"encoding/json.Unmarshal", "encoding/json.Valid"}

// exposedArgs returns the arguments that a function may keep or change. Those that it only decodes, as a validator does, are safe.
func exposedArgs(fn *ir.Func, args []Value) (exposed []Value) {
	code := fn.Code()
	takesBytes := slices.ContainsFunc(code.Signature.Detail().Params, (*ir.Type).IsBytes)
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
