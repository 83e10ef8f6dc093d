package summary

import (
	"slices"

	"github.com/toolvet/toolvet/internal/eval/ir"
)

// A graph shows where the references of one declaration go. It ignores the order of statements.
type graph struct {
	top *body
	// globals has a vertex for each package variable that the code reads.
	globals map[string]*vertex
	// funcs has those of the declared functions that it takes as values.
	funcs map[string][]*vertex
	calls []*call
}

// A body holds the slots of a function or of a function literal.
type body struct {
	code  *ir.Code
	slots []vertex
}

func (b *body) parameters() []vertex { return b.slots[b.code.Captures:][:b.code.Params] }
func (b *body) results() []vertex    { return b.slots[b.code.Captures+b.code.Params:][:b.code.Results] }

// A vertex is a variable, or the value of an expression. A nil vertex holds no reference.
type vertex struct {
	typ   *ir.Type // nil if it is not known
	edges []edge
	// aliases are the vertices whose memory this one may point into. What is stored through it is then in theirs too.
	aliases []*vertex
	// stores has the type of the memory that each assignment through it changes, or nil where that is not known.
	stores []*ir.Type
	// argumentOf lists the calls that it is given to.
	argumentOf []*call
	// literal is the function literal that it is, if there is one.
	literal *body
	// global says that it is a package variable.
	global bool
}

// origin returns the vertex that a variable is a plain copy of, by way of any others, or else the vertex itself.
func (v *vertex) origin() *vertex {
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

type edgeKind uint8

const (
	copied  edgeKind = iota // the same references
	wrapped                 // new memory that holds them
	loaded                  // what they point to
	stored                  // they are put in the memory that the other points to
)

// A call names its callee by one of id, method and callee.
type call struct {
	id, method string
	callee     *vertex
	args       []*vertex // with any receiver first
	result     *vertex
}

type builder struct {
	*graph

	body    *body
	appends bool
	// shortened has the slices that are cut short, whose later elements an append would overwrite.
	shortened []*vertex
}

func newGraph(fn *ir.Func) *graph {
	b := &builder{graph: &graph{globals: make(map[string]*vertex), funcs: make(map[string][]*vertex)}}
	b.top = b.function(fn.Code())
	for i := range fn.Code().Captures { // what a literal stores there outlives it
		b.top.slots[i].global = true
	}
	if b.appends {
		for _, v := range b.shortened {
			v.stores = append(v.stores, nil)
		}
	}
	return b.graph
}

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

// alias records that one vertex is a copy of another, or is loaded from it.
func alias(from, to *vertex, kind edgeKind) {
	if from != nil && to != nil {
		link(from, to, kind)
		to.aliases = append(to.aliases, from)
	}
}

// derive returns a new vertex that is a part or a copy of another.
func derive(from *vertex, kind edgeKind, t *ir.Type) *vertex {
	if from == nil || t != nil && t.IsBasic() {
		return nil
	}
	v := &vertex{typ: t}
	alias(from, v, kind)
	return v
}

// gather returns a new vertex that holds the values of some expressions.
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

func (b *builder) setLocal(slot, v *vertex) {
	if v != nil && slot.aliases == nil {
		slot.literal = v.literal
	} else {
		slot.literal = nil
	}
	alias(v, slot, copied)
}

// address returns the vertex of a pointer to a place.
func (b *builder) address(place *ir.Node) *vertex {
	base, _ := b.base(place)
	return derive(base, copied, nil)
}

// base returns the vertex of the pointer, slice or map through which a place is reached, with the type of the memory there.
// For a part of a local variable, it is the variable's own vertex.
func (b *builder) base(place *ir.Node) (*vertex, *ir.Type) {
	switch place.Op {
	case ir.OpGlobal:
		if b.globals[place.Text] == nil {
			b.globals[place.Text] = &vertex{global: true}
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

// rootOf returns the variable or the indirection that a place is a part of.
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
	// A function holds what it returns.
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
