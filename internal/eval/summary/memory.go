package summary

import (
	"slices"

	"github.com/toolvet/toolvet/internal/eval/ir"
)

// This file uses types to rule out aliases. The memory of a variable is the variable itself and all that is reachable
// from it, and the variable's type limits the types that can occur there:
//
//	var names []string   // its memory consists of a []string and strings
//
// A *Config whose struct has only numbers cannot point into that memory, wherever it came from. So flow.go does not
// propagate references to it, and a store through it is no write to names.

// A memoryTypes describes, by types, the memory that is reachable from a package variable. Variables of the same type share
// one.
type memoryTypes struct {
	// types holds the types that occur in the memory, as [typeKey] spells them.
	types map[string]bool
	// mayHoldAnyType says that the memory contains an interface or another opaque type, so that any type may occur in it.
	mayHoldAnyType bool
	// hasReferences says that the variable's type contains references, so that a copy of its value shares memory with it.
	hasReferences bool

	program Program
	// boxed, unless it is nil, lists all the dynamic types that the interfaces in the memory are assumed to hold. See
	// [initialDynamicTypes].
	boxed []*ir.Type
	// reached caches the results of [memory.isReachableFrom].
	reached map[*ir.Type]bool
	// summaries caches the results of [Analysis.summary], which depend on the types in the memory.
	summaries map[summaryKey]*outcome
}

func newMemory(t *ir.Type, boxed []*ir.Type, program Program) *memoryTypes {
	m := &memoryTypes{boxed: boxed, program: program, types: make(map[string]bool), reached: make(map[*ir.Type]bool), summaries: make(map[summaryKey]*outcome)}
	m.add(t)
	return m
}

// add adds t, and the types that are reachable from it, to the memory. It does not follow a pointer to an immutable
// type.
func (m *memoryTypes) add(t *ir.Type) {
	if m.types[typeKey(t)] {
		return
	}
	m.types[typeKey(t)] = true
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
	m.mayHoldAnyType = m.mayHoldAnyType || isOpaque(t)
	m.hasReferences = m.hasReferences || m.mayHoldAnyType || slices.Contains([]ir.Kind{ir.Pointer, ir.Slice, ir.Map, ir.Chan}, t.Kind)
	if t.Kind == ir.Array { // it can be sliced
		m.types[typeKey(ir.SliceOf(t.Elem()))] = true
	}
	for _, part := range partsOf(t) {
		m.add(part)
	}
}

// typeKey returns the key of t in memory.types. Slices and maps are keyed by their element type alone, because a
// conversion between a named and an unnamed type gives an alias of the same memory.
func typeKey(t *ir.Type) string {
	switch t.Kind {
	case ir.Slice:
		return "[]" + t.Elem().ID()
	case ir.Map:
		return "map " + t.Elem().ID()
	}
	return t.ID()
}

// isOpaque reports whether a value of type t may refer to memory of any type, as an interface or a closure may.
func isOpaque(t *ir.Type) bool {
	return !isError(t) && slices.Contains([]ir.Kind{ir.Interface, ir.Signature, ir.Param, ir.Opaque}, t.Kind)
}

// isError reports whether t is the type error. Its only method is assumed to change nothing, so it does not count as
// opaque.
func isError(t *ir.Type) bool { return t.Package == "" && t.Name == "error" }

// partsOf returns the key, element and field types of t.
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

// mayContain reports whether a value of type t can be a part of the memory. A nil t is an unknown type, which can.
func (m *memoryTypes) mayContain(t *ir.Type) bool {
	return t == nil || m.mayHoldAnyType || t.Generic() || m.types[typeKey(t)]
}

// isReachableFrom reports whether a value of type t can lead to the memory, through any number of references. A nil t
// is an unknown type, which can.
func (m *memoryTypes) isReachableFrom(t *ir.Type) bool {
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

func (m *memoryTypes) search(t *ir.Type, seen map[string]bool) bool {
	if t.IsBasic() || seen[t.ID()] {
		return false
	}
	seen[t.ID()] = true
	switch {
	case isOpaque(t):
		return true
	case t.Kind == ir.Pointer && m.mayContain(t.Elem()):
		return true
	case (t.Kind == ir.Slice || t.Kind == ir.Map) && m.mayContain(t):
		return true
	}
	return slices.ContainsFunc(partsOf(t), func(part *ir.Type) bool { return m.search(part, seen) })
}

// initialDynamicTypes returns the dynamic types of the interface values in a variable's initializer, such as string and int
// for map[string]any{"a": "x", "b": 1}. It returns nil if there are none, or if they cannot be listed because the
// initializer has a call, another package variable or an unknown expression.
func initialDynamicTypes(variable *ir.Func) (boxed []*ir.Type) {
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

// contactAs adjusts the contact c for a value of type t, where nil is an unknown type. A tool or a schema that is not
// itself a part of the memory only encloses its references. A value that cannot point directly into the memory at most
// holds them.
func (m *memoryTypes) contactAs(t *ir.Type, c aliasLevel) aliasLevel {
	switch {
	case t == nil || c == noReference:
		return c
	case m.program.IsDefinition(t.Deref()) && !m.types[typeKey(t.Deref())]:
		return insideDefinition
	// The value has one of the memory's own types, so it may be the reference, read back out of the tool or schema.
	case c == insideDefinition && !isOpaque(t) && t.Kind != ir.Struct && m.types[typeKey(t.Deref())]:
		return pointsInto
	case m.isPointedIntoBy(t):
		return c
	}
	return min(c, containsReference)
}

// isPointedIntoBy reports whether a value of type t can point directly into the memory. A nil t is an unknown type,
// which can.
func (m *memoryTypes) isPointedIntoBy(t *ir.Type) bool {
	switch {
	case t == nil || isOpaque(t):
		return true
	case t.Kind == ir.Pointer:
		return m.mayContain(t.Elem())
	case t.Kind == ir.Struct || t.Kind == ir.Array:
		return slices.ContainsFunc(partsOf(t), m.isPointedIntoBy)
	}
	return m.mayContain(t)
}
