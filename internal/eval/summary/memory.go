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

	program Program
	// boxed, unless it is nil, has all the types that its interfaces hold.
	boxed     []*ir.Type
	reached   map[*ir.Type]bool
	summaries map[parameter]*outcome
}

func newMemory(t *ir.Type, boxed []*ir.Type, program Program) *memory {
	m := &memory{boxed: boxed, program: program, types: make(map[string]bool), reached: make(map[*ir.Type]bool), summaries: make(map[parameter]*outcome)}
	m.add(t)
	return m
}

func (m *memory) add(t *ir.Type) {
	if m.types[shape(t)] {
		return
	}
	m.types[shape(t)] = true
	if t.Kind == ir.Pointer && m.program.IsImmutable(t.Elem()) {
		return
	}
	if t.Kind == ir.Signature { // what a function has captured comes out only by way of its results
		for _, result := range t.Detail().Results {
			m.add(result)
		}
		return
	}
	if t.Kind == ir.Interface && m.boxed != nil {
		for _, dynamic := range m.boxed {
			m.add(dynamic)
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

// boxedAtFirst returns the types that the interfaces in a variable start with, or nil unless its initializer is a plain literal.
func boxedAtFirst(variable *ir.Func) (boxed []*ir.Type) {
	for n := range variable.Code().Body.Preorder() {
		switch {
		case n.Op == ir.OpCall || n.Op == ir.OpGlobal || n.Op == ir.OpUnknown:
			return nil
		case n.Op == ir.OpBox && !slices.ContainsFunc(boxed, func(t *ir.Type) bool { return t.ID() == n.Type.ID() }):
			boxed = append(boxed, n.Type)
		}
	}
	return boxed
}

// contactAs returns the contact of a value once it is known to be of a type, which may be nil.
func (m *memory) contactAs(t *ir.Type, c contact) contact {
	switch {
	case t == nil || c == apart:
		return c
	case m.program.IsDefinition(t.Deref()) && !m.types[shape(t.Deref())]:
		return enclosed
	case c == enclosed && !isOpaque(t) && t.Kind != ir.Struct && m.types[shape(t.Deref())]: // it has been taken out again
		return touches
	case m.isPointedIntoBy(t):
		return c
	}
	return min(c, holds)
}

// isPointedIntoBy reports whether a value of the given type, which may be nil, can point straight into the memory.
func (m *memory) isPointedIntoBy(t *ir.Type) bool {
	switch {
	case t == nil || isOpaque(t):
		return true
	case t.Kind == ir.Pointer:
		return m.has(t.Elem())
	case t.Kind == ir.Struct || t.Kind == ir.Array:
		return slices.ContainsFunc(partsOf(t), m.isPointedIntoBy)
	}
	return m.has(t)
}
