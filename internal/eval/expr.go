package eval

import (
	"go/constant"
	"go/token"
	"slices"
	"strconv"
)

func (m *machine) evalAll(nodes []*Node) []Value {
	values := make([]Value, len(nodes))
	for i, n := range nodes {
		values[i] = m.eval(n)
	}
	return values
}

// at notes the place of a node, if it has one.
func (m *machine) at(n *Node) {
	if n.Line > 0 {
		m.site = Site{m.frame.fn, n, m.frame.depth}
	}
}

func (m *machine) eval(n *Node) Value {
	m.steps++
	m.at(n)
	switch n.Op {
	case opConst:
		return &Const{Kind: n.Kind, Text: n.Text, Site: m.site}
	case opZero:
		return m.zero(n)
	case opLocal, opGlobal:
		return m.load(m.address(n))
	case opAddr:
		return m.address(n.Args[0])
	case opDeref:
		if v := m.load(m.eval(n.Args[0])); v != nil {
			return v
		}
		return m.unknown()
	case opSelect:
		return m.evalSelect(n)
	case opOperator:
		return m.evalOperator(n)
	case opClosure:
		c := &closure{literal: n.Func, frame: *m.frame}
		c.frame.slots = slices.Clone(c.frame.slots)
		m.closures = append(m.closures, c)
		return c
	}
	args := m.evalAll(n.Args)
	m.at(n)
	switch n.Op {
	case opFunc:
		f := &function{id: n.Text, types: m.typeArgs(n.Types)}
		if len(args) > 0 {
			f.receiver = args[0]
		}
		return f
	case opStruct:
		return m.track(&Compound{Kind: KindStruct, Type: n.Text, Keys: n.Keys, Elems: args, types: m.typeArgs(n.Types)})
	case opList:
		list := m.alloc(List(args...))
		list.cell.array = n.Int == 1
		return list
	case opMap:
		return m.newMap(args)
	case opTuple:
		return &Tuple{args}
	case opConvert:
		return m.convert(args[0], n.Kind)
	case opMark:
		return m.mark(args[0], Form(n.Int))
	case opDefault:
		if c, ok := args[0].(*Const); ok {
			return &Const{Kind: KindString, Text: c.Text, Defaulted: true, Site: c.Site}
		}
	case opCall:
		return m.apply(args[0], spread(args[1:]))
	case opMethod:
		return m.applyMethod(n.Text, args)
	case opBuiltin:
		return m.builtin(n.Text, args)
	}
	return m.unknown(args...)
}

// spread handles f(g()), where g has several results.
func spread(args []Value) []Value {
	if len(args) == 1 {
		if tuple, ok := args[0].(*Tuple); ok {
			return tuple.Elems
		}
	}
	return args
}

func (m *machine) zero(n *Node) Value {
	switch n.Kind {
	case KindNil:
		return Nil{}
	case KindString:
		return &Const{Kind: KindString, Site: m.site}
	case KindBool:
		return Bool(false)
	case KindInt, KindFloat:
		return &Const{Kind: n.Kind, Text: "0"}
	case KindStruct:
		return Struct(n.Text)
	}
	return m.unknown()
}

func (m *machine) newMap(pairs []Value) Value {
	content := Map()
	for pair := range slices.Chunk(pairs, 2) {
		key, ok := pair[0].(*Const)
		if !ok || key.Kind != KindString {
			return m.alloc(m.unknown(pairs...))
		}
		content = content.With(key.Text, pair[1])
	}
	return m.alloc(content)
}

// address returns a pointer to a variable, field or element, or to a new cell that holds any other value.
func (m *machine) address(n *Node) Value {
	switch n.Op {
	case opLocal:
		if slot := m.frame.slots[n.Int]; slot != nil {
			return slot
		}
		return m.unknown()
	case opGlobal:
		return m.global(n.Text)
	case opDeref:
		return m.eval(n.Args[0])
	case opMark:
		return m.address(n.Args[0])
	case opSelect:
		return m.extend(m.address(n.Args[0]), m.eval(n.Args[1]))
	}
	return m.alloc(m.eval(n))
}

func (m *machine) evalSelect(n *Node) Value {
	base, key := m.address(n.Args[0]), m.eval(n.Args[1])
	var v Value
	if base != (Nil{}) { // a nil map has no elements
		v = m.load(m.extend(base, key))
	}
	if u, ok := v.(*Unknown); ok && dependsOnParam(key) {
		v = &Unknown{Param: true, Site: u.Site, reach: u.reach}
	}
	var present Value = Bool(v != nil)
	if v == nil {
		v = m.eval(n.Args[2])
	} else if _, known := m.load(base).(*Compound); !known || isUnknown(key) {
		present = m.unknown(v)
	}
	if n.Int == 1 {
		return &Tuple{[]Value{v, present}}
	}
	return v
}

func (m *machine) convert(v Value, to Kind) Value {
	c, ok := v.(*Const)
	if !ok {
		if v == (Nil{}) && to == KindString {
			return m.unknown() // nil bytes, or the empty string
		}
		if _, isList := v.(*pointer); isList && to == KindString {
			return m.unknown(v)
		}
		return v
	}
	converted := *c
	converted.Form = Plain
	if _, err := strconv.Atoi(c.Text); to != c.Kind && (err != nil || to != KindInt && to != KindFloat) {
		return m.unknown()
	}
	converted.Kind = to
	return &converted
}

func (m *machine) mark(v Value, form Form) Value {
	switch v := v.(type) {
	case *Const:
		marked := *v
		marked.Form = form
		return &marked
	case *pointer: // a slice or map that is not encoded as its content
		return m.unknown(v)
	}
	return v
}

func (m *machine) evalOperator(n *Node) Value {
	operator, x := token.Token(n.Int), m.eval(n.Args[0])
	value, known := truth(x)
	switch {
	case operator == token.NOT && known:
		return Bool(!value)
	case len(n.Args) == 1:
		return m.unknown(x)
	case operator != token.LAND && operator != token.LOR:
		return m.binary(x, operator, m.eval(n.Args[1]))
	case known && value == (operator == token.LOR):
		return x
	case known:
		return m.eval(n.Args[1])
	}
	var y Value
	m.maybe(x, func() bool { y = m.eval(n.Args[1]); return true })
	if value, known := truth(y); known && value == (operator == token.LOR) {
		return y
	}
	return m.unknown(x, y)
}

func (m *machine) binary(x Value, operator token.Token, y Value) Value {
	if isUnknown(x) || isUnknown(y) {
		return &Unknown{Param: dependsOnParam(x, y), Site: m.site}
	}
	a, ok := x.(*Const)
	b, ok2 := y.(*Const)
	switch {
	case (x == Nil{} || y == Nil{}) && (operator == token.EQL || operator == token.NEQ):
		return Bool((x == y) == (operator == token.EQL))
	case !ok || !ok2 || a.Kind != b.Kind || a.Kind == KindFloat:
		return m.unknown()
	case a.Kind == KindString && operator == token.ADD:
		return m.text(a.Text+b.Text, a, b)
	}
	left, right := constant.MakeString(a.Text), constant.MakeString(b.Text)
	if a.Kind == KindInt {
		left, right = constant.MakeFromLiteral(a.Text, token.INT, 0), constant.MakeFromLiteral(b.Text, token.INT, 0)
	}
	switch operator {
	case token.EQL, token.NEQ, token.LSS, token.LEQ, token.GTR, token.GEQ:
		return Bool(constant.Compare(left, operator, right))
	case token.ADD, token.SUB, token.MUL:
		// The bound keeps clear of overflow in all but the smallest types.
		if n, exact := constant.Int64Val(constant.BinaryOp(left, operator, right)); exact && n == int64(int32(n)) {
			return integer(int(n))
		}
	}
	return m.unknown()
}

// text returns a string that was made from the given ones. It is placed where
// the outermost of them was written, which is where a reader would look for it.
func (m *machine) text(text string, from ...*Const) Value {
	if m.steps += len(text) / 64; len(text) > maxString || m.shuffles > 0 {
		return m.unknown()
	}
	c := &Const{Kind: KindString, Text: text, Site: m.site}
	for _, part := range from {
		c.Defaulted = c.Defaulted || part.Defaulted
		if part.Site.Func != nil && part.Site.depth < c.Site.depth {
			c.Site = part.Site
		}
	}
	return c
}

func (m *machine) builtin(name string, args []Value) Value {
	switch name {
	case "append":
		return m.appended(args[0], args[1])
	case "value":
		return args[0]
	case "count":
		return m.count(args[0])
	case "len":
		if c, ok := args[0].(*Const); ok {
			return integer(len(c.Text))
		}
		if c, ok := m.content(args[0], KindList).(*Compound); ok {
			return integer(len(c.Elems))
		}
		return &Unknown{Param: dependsOnParam(args[0]), Site: m.site}
	case "make": // a length, and the zero element
		if list, ok := m.content(m.count(args[0]), KindList).(*Compound); ok {
			return m.alloc(List(slices.Repeat(args[1:], len(list.Elems))...))
		}
		return m.alloc(m.unknown(args[0]))
	case "delete":
		content, ok := m.content(args[0], KindMap).(*Compound)
		if key, known := args[1].(*Const); ok && known {
			m.store(args[0], content.With(key.Text, nil))
			return Nil{}
		}
	}
	m.patch(args[0]) // delete, copy, clear, and a literal that is not followed
	return m.unknown()
}

func (m *machine) appended(slice, more Value) Value {
	head, tail := m.content(slice, KindList), m.content(more, KindList)
	a, ok := head.(*Compound)
	b, ok2 := tail.(*Compound)
	if ok && ok2 && len(a.Elems)+len(b.Elems) <= maxList {
		m.steps += (len(a.Elems) + len(b.Elems)) / 16
		list := List(slices.Concat(a.Elems, b.Elems)...)
		list.Shuffled = a.Shuffled || b.Shuffled || m.shuffles > 0
		return m.alloc(list)
	}
	u := m.unknown(head, tail)
	for _, part := range []Value{slice, more} {
		elems := candidates(part, nil)
		if elems == nil {
			elems = []Value{m.unknown(part)}
		}
		u.elems, u.sure = append(u.elems, elems...), append(u.sure, certainties(part, elems)...)
	}
	if len(u.elems) > maxList {
		u.elems = nil
	}
	return u
}
