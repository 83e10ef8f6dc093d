package summary

import (
	"slices"

	"github.com/toolvet/toolvet/internal/eval/ir"
)

// A memory describes, by their types, what the variables of one type can refer to.
// A value whose type cannot point there holds none of a variable's references, wherever it came from.
type memory struct {
	types map[string]bool
	// open says that an interface may hide a value of any type.
	open bool
	// refers says that there is more of it than the variable itself, so that a copy of the variable shares some.
	refers bool

	reached   map[*ir.Type]bool
	summaries map[parameter]*outcome
}

func newMemory(t *ir.Type) *memory {
	m := &memory{types: make(map[string]bool), reached: make(map[*ir.Type]bool), summaries: make(map[parameter]*outcome)}
	m.add(t)
	return m
}

func (m *memory) add(t *ir.Type) {
	if m.types[shape(t)] {
		return
	}
	m.types[shape(t)] = true
	if t.Kind == ir.Signature { // what a function has captured comes out only by way of its results
		for _, result := range t.Detail().Results {
			m.add(result)
		}
		return
	}
	m.open = m.open || isOpaque(t)
	m.refers = m.refers || m.open || slices.Contains([]ir.Kind{ir.Pointer, ir.Slice, ir.Map, ir.Chan}, t.Kind)
	if t.Kind == ir.Array { // it can be sliced
		m.types[shape(ir.SliceOf(t.Elem()))] = true
	}
	for _, part := range partsOf(t) {
		m.add(part)
	}
}

// shape spells a type so that a slice or a map and its conversions are alike.
func shape(t *ir.Type) string {
	switch t.Kind {
	case ir.Slice:
		return "[]" + t.Elem().ID()
	case ir.Map:
		return "map " + t.Elem().ID()
	}
	return t.ID()
}

func isOpaque(t *ir.Type) bool {
	return !isError(t) && slices.Contains([]ir.Kind{ir.Interface, ir.Signature, ir.Param, ir.Opaque}, t.Kind)
}

// isError reports whether t is the type error, through whose one method nothing is changed.
func isError(t *ir.Type) bool { return t.Package == "" && t.Name == "error" }

func partsOf(t *ir.Type) (parts []*ir.Type) {
	d := t.Detail()
	for _, part := range []*ir.Type{d.Key, d.Elem} {
		if part != nil {
			parts = append(parts, part)
		}
	}
	for _, field := range d.Fields {
		parts = append(parts, field.Type)
	}
	return parts
}

// has reports whether a piece of memory of the given type, which may be nil, can be a part of this one.
func (m *memory) has(t *ir.Type) bool {
	return t == nil || m.open || t.Generic() || m.types[shape(t)]
}

// isReachableFrom reports whether a value of the given type, which may be nil, can hold a reference into the memory.
func (m *memory) isReachableFrom(t *ir.Type) bool {
	if t == nil {
		return true
	}
	reached, known := m.reached[t]
	if !known {
		reached = m.search(t, make(map[string]bool))
		m.reached[t] = reached
	}
	return reached
}

func (m *memory) search(t *ir.Type, seen map[string]bool) bool {
	if t.IsBasic() || seen[t.ID()] {
		return false
	}
	seen[t.ID()] = true
	switch {
	case isOpaque(t):
		return true
	case t.Kind == ir.Pointer && m.has(t.Elem()):
		return true
	case (t.Kind == ir.Slice || t.Kind == ir.Map) && m.has(t):
		return true
	}
	return slices.ContainsFunc(partsOf(t), func(part *ir.Type) bool { return m.search(part, seen) })
}
