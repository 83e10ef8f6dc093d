package eval

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/toolvet/toolvet/internal/gosrc/source"
	"github.com/toolvet/toolvet/internal/gosrc/typeref"
)

// A lowerer turns one declaration into a [Func].
type lowerer struct {
	*Program

	slots   map[*types.Var]int
	next    int // the first free slot
	fn      *Func
	sig     *types.Signature
	label   string     // of the statement that comes next
	failing *types.Var // the error that the enclosing if has found not to be nil
}

func (p *Program) lower(d *declaration) *Func {
	if d.fn != nil {
		return d.fn
	}
	d.fn = &Func{
		ID: d.id, Package: p.pass.Pkg.Path(), Name: d.name, File: source.FileName(p.pass.Fset, d.object.Pos()),
		Local: source.Local(p.pass), Relevant: p.relevant(d), Defines: d.defines || d.relevant && d.body == nil, Wrapper: d.wrapper, owner: p.pass.Pkg,
	}
	l := &lowerer{Program: p, slots: make(map[*types.Var]int), fn: d.fn}
	switch {
	case d.wrapper != nil:
		d.fn.Body = node(opBlock)
	case d.body != nil:
		sig := d.object.(*types.Func).Signature()
		for _, list := range []*types.TypeParamList{sig.RecvTypeParams(), sig.TypeParams()} {
			for param := range list.TypeParams() {
				d.fn.TypeParams = append(d.fn.TypeParams, param.Obj().Name())
			}
		}
		d.fn.Writes, d.fn.ByPointer = p.writtenParams(d), sig.Recv() != nil && isPointer(sig.Recv().Type())
		l.function(sig, d.body)
	default:
		d.fn.Mutable = p.isWritten(d.id)
		d.fn.Results = []int{l.newSlot()}
		d.fn.Body = node(opBlock, assign([]*Node{local(0)}, l.initializer(d)))
	}
	l.place(d.fn.Body, d.object.Pos())
	d.fn.Slots = l.next
	return d.fn
}

func (l *lowerer) initializer(d *declaration) *Node {
	if d.embedded != nil {
		return l.marked(l.place(&Node{Op: opConst, Kind: KindString, Text: *d.embedded}, d.object.Pos()), d.object.Type())
	}
	value := l.expr(d.value)
	if d.valueCount <= 1 {
		return value
	}
	// var a, b = f()
	block := node(opBlock)
	var targets []*Node
	for range d.valueCount {
		slot := l.newSlot()
		block.Args, targets = append(block.Args, declare(slot)), append(targets, local(slot))
	}
	literal := &Func{Relevant: l.fn.Relevant, Results: []int{l.newSlot()}, Body: block}
	block.Args = append(block.Args, assign(targets, value), assign([]*Node{local(literal.Results[0])}, targets[d.valueIndex]))
	return node(opCall, &Node{Op: opClosure, Func: literal})
}

// function fills in the parameters, results and body of l.fn.
func (l *lowerer) function(sig *types.Signature, body *ast.BlockStmt) {
	l.sig = sig
	if sig.Recv() != nil {
		l.fn.Params = append(l.fn.Params, l.slot(sig.Recv()))
	}
	for param := range sig.Params().Variables() {
		l.fn.Params = append(l.fn.Params, l.slot(param))
	}
	block := node(opBlock)
	for result := range sig.Results().Variables() {
		l.fn.Results = append(l.fn.Results, l.slot(result))
		if result.Name() != "" {
			block.Args = append(block.Args, assign([]*Node{local(l.slot(result))}, l.newZero(result.Type(), result.Pos())))
		}
	}
	block.Args = append(block.Args, l.block(body.List).Args...)
	// A final return need not jump, which saves copying the state.
	if last := len(block.Args) - 1; last >= 0 && block.Args[last].Op == opBlock {
		if inner := block.Args[last].Args; len(inner) > 0 && inner[len(inner)-1].Op == opReturn {
			block.Args[last].Args = inner[:len(inner)-1]
		}
	}
	l.fn.Body = block
}

func (l *lowerer) newSlot() int {
	l.next++
	return l.next - 1
}

func (l *lowerer) slot(v *types.Var) int {
	if _, ok := l.slots[v]; !ok {
		l.slots[v] = l.newSlot()
	}
	return l.slots[v]
}

func (l *lowerer) place(n *Node, pos token.Pos) *Node {
	position := l.pass.Fset.Position(pos)
	n.pos, n.Line, n.Col = pos, position.Line, position.Column
	return n
}

func local(slot int) *Node   { return &Node{Op: opLocal, Int: slot} }
func declare(slot int) *Node { return &Node{Op: opDeclare, Int: slot} }

func assign(targets []*Node, value *Node) *Node {
	addresses := node(opTuple)
	for _, target := range targets {
		addresses.Args = append(addresses.Args, node(opAddr, target))
	}
	return node(opAssign, addresses, value)
}

func operator(t token.Token, args ...*Node) *Node {
	return &Node{Op: opOperator, Int: int(t), Args: args}
}

func kindOf(t types.Type) Kind {
	if _, generic := types.Unalias(t).(*types.TypeParam); generic || t == nil {
		return KindOther
	}
	switch u := t.Underlying().(type) {
	case *types.Basic:
		switch info := u.Info(); {
		case info&types.IsString != 0:
			return KindString
		case info&types.IsBoolean != 0:
			return KindBool
		case info&types.IsInteger != 0:
			return KindInt
		case info&types.IsFloat != 0:
			return KindFloat
		}
		return KindOther
	case *types.Struct:
		return KindStruct
	case *types.Slice, *types.Array:
		return KindList
	case *types.Map:
		return KindMap
	}
	return KindNil
}

func zero(t types.Type) *Node {
	n := &Node{Op: opZero, Kind: kindOf(t)}
	switch _, array := t.Underlying().(*types.Array); {
	case array:
		n.Kind = KindOther
	case n.Kind == KindList, n.Kind == KindMap:
		n.Kind = KindNil
	case n.Kind == KindStruct:
		n.Text = typeref.Name(t)
	}
	return n
}

// newZero is the value of a new variable, which may be a tool that is then filled in.
func (l *lowerer) newZero(t types.Type, pos token.Pos) *Node {
	if l.model.Tracked[typeref.Name(t)] != nil {
		return l.place(&Node{Op: opStruct, Text: typeref.Name(t)}, pos)
	}
	return zero(t)
}
