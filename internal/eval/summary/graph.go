package summary

import (
	"slices"

	"github.com/toolvet/toolvet/internal/eval/ir"
)

// This file builds the reference graph of a function. There is a vertex for each variable and for each expression that
// may hold a reference, and an edge for each way in which a reference can move:
//
//	q := p          // p to q: copied
//	s := []*T{p}    // p to the literal: wrapped
//	r := s[0]       // s to s[0]: loaded
//	m[key] = p      // p to m: stored
//
// The graph is flow-insensitive and field-insensitive: it ignores the order of statements, and treats a struct as a
// whole. It does not depend on the variable that is being analysed, so each function's graph is built once.

// A graph is the reference graph of one function, including the function literals inside it.
type graph struct {
	// top holds the local variables of the function itself.
	top *body
	// globals holds, by ID, a vertex for the address of each package variable that the code mentions.
	globals map[string]*vertex
	// funcs holds, by ID, a vertex for each use of a declared function as a value, as opposed to a call of it.
	funcs map[string][]*vertex
	calls []*call
}

// A body holds a vertex for each slot of a function or function literal: its captured variables, parameters, results
// and local variables, in the order of [ir.Code].
type body struct {
	code  *ir.Code
	slots []vertex
}

func (b *body) parameters() []vertex { return b.slots[b.code.Captures:][:b.code.Params] }
func (b *body) results() []vertex    { return b.slots[b.code.Captures+b.code.Params:][:b.code.Results] }

// A vertex is a variable, or the value of an expression. A nil vertex holds no reference.
type vertex struct {
	typ *ir.Type // nil if it is not known
	// edges lead to the vertices that this one's references flow to.
	edges []edge
	// aliases lists the vertices whose memory this one may point into. What is stored through this one is reachable
	// from them too.
	aliases []*vertex
	// stores has an element for each assignment through this vertex: the type of the memory that it changes, or nil if
	// that is not known.
	stores []*ir.Type
	// argumentOf lists the calls that take this vertex as an argument.
	argumentOf []*call
	// literal is set if the vertex is a function literal, or a variable whose only assignment is one.
	literal *body
	// outlivesCall says that the vertex outlives the function: it is a package variable or, if the graph is that of a
	// function literal, a captured variable.
	outlivesCall bool
}

// copySource follows a chain of plain copies, such as g := f, back from v, to find out which function a called value is. It
// stops at a vertex that has a known type, is a function literal, or is not a copy of exactly one other.
func (v *vertex) copySource() *vertex {
	seen := make(map[*vertex]bool)
	for v != nil && v.typ == nil && v.literal == nil && len(v.aliases) == 1 && !seen[v] && slices.Contains(v.aliases[0].edges, edge{v, copied}) {
		seen[v], v = true, v.aliases[0]
	}
	return v
}

type edge struct {
	to   *vertex
	kind edgeKind
}

// An edgeKind says how the value at the end of an edge is related to the value at its start.
type edgeKind uint8

const (
	copied  edgeKind = iota // the end has the same references as the start
	wrapped                 // the end points to new memory that contains the start
	loaded                  // the end is what the start points to
	stored                  // the start is stored in the memory that the end points to
)

// A call is a call site. One of three fields describes what is called: id for a declared function, method for
// the name of an interface's method, and callee for a function value.
type call struct {
	id, method string
	callee     *vertex
	args       []*vertex // with any receiver first
	result     *vertex
}

// A builder builds the graph of one function.
type builder struct {
	*graph

	// body is the function or literal whose code is being added.
	body *body
	// appends says that the code calls append somewhere.
	appends bool
	// shortened lists the slice expressions such as s[:n], which keep their capacity. An append to one overwrites the
	// elements after n, so if the code appends to anything, each of them counts as stored through.
	shortened []*vertex
}

func newGraph(fn *ir.Func) *graph {
	b := &builder{graph: &graph{globals: make(map[string]*vertex), funcs: make(map[string][]*vertex)}}
	b.top = b.function(fn.Code())
	for i := range fn.Code().Captures { // what a literal stores in a captured variable outlives its call
		b.top.slots[i].outlivesCall = true
	}
	if b.appends {
		for _, v := range b.shortened {
			v.stores = append(v.stores, nil)
		}
	}
	return b.graph
}

// function adds the code of a function or literal to the graph, and returns its slots.
func (b *builder) function(code *ir.Code) *body {
	outer, inner := b.body, &body{code: code, slots: make([]vertex, code.Slots)}
	b.body = inner
	b.value(code.Body)
	b.body = outer
	return inner
}

func link(from, to *vertex, kind edgeKind) {
	if from != nil && to != nil {
		from.edges = append(from.edges, edge{to, kind})
	}
}

// alias adds an edge like link, and also records that to may point into the memory of from.
func alias(from, to *vertex, kind edgeKind) {
	if from != nil && to != nil {
		link(from, to, kind)
		to.aliases = append(to.aliases, from)
	}
}

// derive returns a new vertex of type t, which may be nil, that is copied or loaded from another and aliases it. It
// returns nil if the value can hold no reference.
func derive(from *vertex, kind edgeKind, t *ir.Type) *vertex {
	if from == nil || t != nil && t.IsBasic() {
		return nil
	}
	v := &vertex{typ: t}
	alias(from, v, kind)
	return v
}

// gather adds some expressions to the graph, and returns a new vertex with an edge of the given kind from each of them.
func (b *builder) gather(parts []*ir.Node, kind edgeKind) *vertex {
	v := new(vertex)
	for _, part := range parts {
		link(b.value(part), v, kind)
	}
	return v
}

// value adds an expression or a statement to the graph, and returns the vertex of its value.
func (b *builder) value(n *ir.Node) *vertex {
	if n == nil {
		return nil
	}
	switch n.Op {
	case ir.OpLocal:
		return &b.body.slots[n.Int]
	case ir.OpGlobal:
		variable, _ := b.base(n)
		return derive(variable, loaded, n.Type)
	case ir.OpAddress:
		return b.address(n.Args[0])
	case ir.OpField:
		var t *ir.Type
		if field := n.Type.Field(n.Text); field != nil {
			t = field.Type
		}
		return derive(b.value(n.Args[0]), copied, t)
	case ir.OpIndex, ir.OpLookup:
		b.value(n.Args[1])
		return derive(b.value(n.Args[0]), loaded, n.Type.Elem())
	case ir.OpDeref:
		return derive(b.value(n.Args[0]), loaded, nil)
	case ir.OpAssert, ir.OpConvert, ir.OpBox, ir.OpExtract:
		return derive(b.value(n.Args[0]), copied, n.Type)
	case ir.OpSlice:
		return b.slice(n)
	case ir.OpStruct:
		v := b.gather(n.Args, copied)
		v.typ = n.Type
		return v
	case ir.OpTuple, ir.OpUnknown:
		return b.gather(n.Args, copied)
	case ir.OpFunc:
		v := b.gather(n.Args, wrapped)
		b.funcs[n.Text] = append(b.funcs[n.Text], v)
		return v
	case ir.OpNew, ir.OpMap, ir.OpMethod:
		return b.gather(n.Args, wrapped)
	case ir.OpList:
		if n.Type.Kind == ir.Array {
			return b.gather(n.Args, copied)
		}
		return b.gather(n.Args, wrapped)
	case ir.OpClosure:
		return b.closure(n)
	case ir.OpCall, ir.OpDefer, ir.OpGo:
		return b.call(n)
	case ir.OpBuiltin:
		return b.builtin(n)
	case ir.OpSequence:
		b.gather(n.Args[:len(n.Args)-1], copied)
		return b.value(n.Args[len(n.Args)-1])
	}
	b.statement(n)
	return nil
}

func (b *builder) statement(n *ir.Node) {
	switch n.Op {
	case ir.OpSet:
		b.setLocal(&b.body.slots[n.Int], b.value(n.Args[0]))
	case ir.OpAssign:
		places, values := n.Args[:len(n.Args)/2], n.Args[len(n.Args)/2:]
		for i, place := range places {
			b.assign(place, b.value(values[i]))
		}
	case ir.OpAppendTo:
		b.assign(n.Args[0], b.appended(n.Args[0], n.Args[1]))
	case ir.OpRange:
		b.rangeOver(n)
	default:
		for _, arg := range n.Args {
			b.value(arg)
		}
	}
}

// setLocal adds an assignment of v to a local variable. The variable is known to be a function literal only as long as
// that is its one assignment.
func (b *builder) setLocal(slot, v *vertex) {
	if v != nil && slot.aliases == nil {
		slot.literal = v.literal
	} else {
		slot.literal = nil
	}
	alias(v, slot, copied)
}

// address returns the vertex for &place.
func (b *builder) address(place *ir.Node) *vertex {
	base, _ := b.base(place)
	return derive(base, copied, nil)
}

// base returns the vertex of the pointer, slice or map through which the addressable expression place is reached: p for
// p.a.b, and s for s[i].a. For a part of a local variable, that is the variable's own vertex. It also returns the type
// of the memory that an assignment to place changes, or nil if that is not known.
func (b *builder) base(place *ir.Node) (*vertex, *ir.Type) {
	switch place.Op {
	case ir.OpGlobal:
		if b.globals[place.Text] == nil {
			b.globals[place.Text] = &vertex{outlivesCall: true}
		}
		return b.globals[place.Text], place.Type
	case ir.OpField:
		base, t := b.base(place.Args[0])
		if t == nil {
			t = place.Type
		}
		return base, t
	case ir.OpIndex, ir.OpLookup:
		b.value(place.Args[1])
		if place.Type.Kind == ir.Array {
			return b.base(place.Args[0])
		}
		return b.value(place.Args[0]), place.Type
	case ir.OpDeref:
		return b.value(place.Args[0]), nil
	}
	return b.value(place), nil
}

// assign adds the assignment place = v. Assigning to a local variable, or to a part of one, is a copy. Any other
// assignment is a store through the base of place.
func (b *builder) assign(place *ir.Node, v *vertex) {
	if place == nil {
		return
	}
	base, t := b.base(place)
	switch root := rootOf(place); {
	case base == nil:
	case place.Op == ir.OpLocal:
		b.setLocal(base, v)
	case root.Op == ir.OpLocal:
		link(v, base, copied)
	default:
		base.stores = append(base.stores, t)
		link(v, base, stored)
	}
}

// rootOf strips the field selections and array indexes from an expression, and returns the variable or indirection that
// remains.
func rootOf(place *ir.Node) *ir.Node {
	for place.Op == ir.OpField || place.Op == ir.OpIndex && place.Type.Kind == ir.Array {
		place = place.Args[0]
	}
	return place
}

func (b *builder) slice(n *ir.Node) *vertex {
	b.gather(n.Args[1:], copied)
	if n.Type.Kind == ir.String {
		b.value(n.Args[0])
		return nil
	}
	v := derive(b.value(n.Args[0]), copied, nil)
	if high, limit := n.Args[2], n.Args[3]; v != nil && high != nil && limit == nil {
		b.shortened = append(b.shortened, v)
	}
	return v
}

// appended returns the vertex for append(to, more...), which may alias to and contains the elements of more.
func (b *builder) appended(to, more *ir.Node) *vertex {
	b.appends = true
	v := new(vertex)
	alias(b.value(to), v, copied)
	link(derive(b.value(more), loaded, elementType(more)), v, wrapped)
	return v
}

// elementType returns the type of the elements of a slice, if its expression shows that.
func elementType(slice *ir.Node) *ir.Type {
	switch slice.Op {
	case ir.OpList, ir.OpGlobal:
		return slice.Type.Elem()
	case ir.OpField:
		if field := slice.Type.Field(slice.Text); field != nil {
			return field.Type.Elem()
		}
	default:
	}
	return nil
}

func (b *builder) builtin(n *ir.Node) *vertex {
	switch n.Text {
	case "append":
		return b.appended(n.Args[0], n.Args[1])
	case "copy", "delete", "clear":
		target := b.value(n.Args[0])
		if target != nil {
			target.stores = append(target.stores, n.Type)
		}
		if rest := b.gather(n.Args[1:], copied); n.Text == "copy" {
			link(derive(rest, loaded, n.Type.Elem()), target, stored)
		}
		return nil
	}
	if operands := b.gather(n.Args, copied); n.Text == "make" {
		return operands
	}
	return nil
}

func (b *builder) rangeOver(n *ir.Node) {
	over := b.value(n.Args[0])
	key, element := &b.body.slots[n.Int], &b.body.slots[n.Int+1]
	switch n.Type.Kind {
	case ir.Map:
		alias(derive(over, loaded, n.Type.Detail().Key), key, copied)
	case ir.Signature, ir.Chan, ir.Param:
		alias(over, key, loaded)
	default:
	}
	alias(derive(over, loaded, n.Type.Elem()), element, copied)
	b.value(n.Args[1])
}

func (b *builder) closure(n *ir.Node) *vertex {
	v := &vertex{literal: b.function(n.Func.Code())}
	for i, captured := range n.Args {
		alias(b.value(captured), &v.literal.slots[i], copied)
	}
	// A caller can get whatever the literal returns, so the function value counts as containing its results.
	for i := range v.literal.results() {
		link(&v.literal.results()[i], v, wrapped)
	}
	return v
}

func (b *builder) call(n *ir.Node) *vertex {
	c := &call{result: new(vertex)}
	callee, operands := n.Args[0], n.Args[1:]
	switch callee.Op {
	case ir.OpFunc:
		c.id, operands = callee.Text, slices.Concat(callee.Args, operands)
	case ir.OpMethod:
		c.method, operands = callee.Text, slices.Concat(callee.Args, operands)
	default:
		c.callee = b.value(callee)
		link(c.callee, c.result, loaded)
	}
	for _, operand := range operands {
		arg := b.value(operand)
		c.args = append(c.args, arg)
		if arg != nil {
			arg.argumentOf = append(arg.argumentOf, c)
			// The result may be a part of any argument, as that of a getter is.
			c.result.aliases = append(c.result.aliases, arg)
		}
	}
	b.calls = append(b.calls, c)
	if !n.Flag {
		return nil
	}
	return derive(c.result, copied, n.Type)
}
