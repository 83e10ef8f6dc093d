package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"

	"github.com/toolvet/toolvet/internal/eval/ir"
)

// This file lowers loops, switches and jumps.

// definedBy returns the variables that some expressions declare.
func (l *lowerer) definedBy(list ...ast.Expr) []*types.Var {
	var vars []*types.Var
	for _, e := range list {
		if name, ok := e.(*ast.Ident); ok {
			if v, ok := l.info.Defs[name].(*types.Var); ok {
				vars = append(vars, v)
			}
		}
	}
	return vars
}

func (l *lowerer) forStmt(s *ast.ForStmt, label string) *ir.Node {
	setup, post := l.stmt(s.Init), block()
	if init, ok := s.Init.(*ast.AssignStmt); ok && !l.sharedLoopVars {
		for _, v := range l.definedBy(init.Lhs...) {
			if l.boxed[v] { // each round has a copy of its own
				post.Args = append(post.Args, l.declare(v, l.variable(v)))
			}
		}
	}
	first := l.code.Slots
	var cond *ir.Node
	if s.Cond != nil {
		cond = l.expr(s.Cond)
	}
	body := l.stmt(s.Body)
	post.Args = append(post.Args, l.stmt(s.Post))
	return block(setup, &ir.Node{Op: ir.OpLoop, Pos: s.Pos(), Text: label, Args: []*ir.Node{cond, body, post}, Extra: &ir.Extra{Slots: [2]int{first, l.code.Slots}}})
}

func (l *lowerer) rangeStmt(s *ast.RangeStmt, label string) *ir.Node {
	over, t := l.container(s.X)
	setup, targets := block(), []ast.Expr{s.Key, s.Value}
	shared := l.definedBy(targets...)
	if !l.sharedLoopVars {
		shared = nil
	}
	for _, v := range shared {
		setup.Args = append(setup.Args, l.declare(v, zero()))
	}
	key := l.newSlot()
	values := []*ir.Node{local(key), local(l.newSlot())}
	var receive *ir.Node
	switch {
	case shared != nil:
		receive = node(ir.OpAssign, nil, nil, values[0], values[1])
		for i, target := range targets {
			for _, v := range l.definedBy(target) {
				receive.Args[i] = l.variable(v)
			}
		}
	case s.Tok == token.ASSIGN:
		for i, given := range rangeTypes(t) {
			if targets[i] != nil {
				values[i] = l.coerce(values[i], given, l.info.TypeOf(targets[i]))
			}
		}
		fallthrough
	default:
		receive = l.assignValues(targets, values)
	}
	n := &ir.Node{Op: ir.OpRange, Pos: s.Pos(), Text: label, Type: l.conv.Type(t), Int: int64(key), Flag: s.Value != nil}
	n.Args = []*ir.Node{over, block(receive, l.stmt(s.Body))}
	n.Extra = &ir.Extra{Slots: [2]int{key, l.code.Slots}}
	return block(setup, n)
}

// rangeTypes returns the types of the values that ranging over t gives.
func rangeTypes(t types.Type) []types.Type {
	switch t := t.(type) {
	case *types.Map:
		return []types.Type{t.Key(), t.Elem()}
	case *types.Chan:
		return []types.Type{t.Elem()}
	case interface{ Elem() types.Type }:
		return []types.Type{types.Typ[types.Int], t.Elem()}
	case *types.Signature:
		var list []types.Type
		for v := range core(t.Params().At(0).Type()).(*types.Signature).Params().Variables() {
			list = append(list, v.Type())
		}
		return list
	case *types.Basic:
		if t.Info()&types.IsString != 0 {
			return []types.Type{types.Typ[types.Int], types.Typ[types.Rune]}
		}
	}
	return []types.Type{t}
}

func breakable(label string, body *ir.Node) *ir.Node {
	return &ir.Node{Op: ir.OpSwitch, Text: label, Args: []*ir.Node{body}}
}

func (l *lowerer) either(a, b *ir.Node) *ir.Node {
	if a == nil {
		return b
	}
	return l.operation(token.LOR, types.Typ[types.Bool], a, b)
}

// switchStmt makes a chain of ifs, with the default clause last.
func (l *lowerer) switchStmt(s *ast.SwitchStmt, label string) *ir.Node {
	n := block(l.stmt(s.Init))
	matches := l.expr
	if s.Tag != nil {
		keep, tag := l.temporary(l.expr(s.Tag))
		n.Args = append(n.Args, keep)
		t := l.info.TypeOf(s.Tag)
		matches = func(e ast.Expr) *ir.Node {
			return l.operation(token.EQL, t, l.coerce(tag, t, l.info.TypeOf(e)), l.exprAs(e, t))
		}
	}
	fallback := block()
	chain, next := fallback, block()
	for _, clause := range slices.Backward(s.Body.List) {
		clause := clause.(*ast.CaseClause)
		body := l.block(clause.Body)
		if len(clause.Body) > 0 {
			if last, ok := clause.Body[len(clause.Body)-1].(*ast.BranchStmt); ok && last.Tok == token.FALLTHROUGH {
				body = block(body, next)
			}
		}
		next = body
		var cond *ir.Node
		for _, e := range clause.List {
			cond = l.either(cond, matches(e))
		}
		if cond == nil {
			fallback.Args = []*ir.Node{body}
		} else {
			chain = node(ir.OpIf, cond, body, chain)
		}
	}
	n.Args = append(n.Args, breakable(label, chain))
	return n
}

func (l *lowerer) typeSwitch(s *ast.TypeSwitchStmt, label string) *ir.Node {
	var guard ast.Expr
	switch assign := s.Assign.(type) {
	case *ast.ExprStmt:
		guard = assign.X
	case *ast.AssignStmt:
		guard = assign.Rhs[0]
	}
	setup := l.stmt(s.Init)
	keep, subject := l.temporary(l.expr(ast.Unparen(guard).(*ast.TypeAssertExpr).X))
	fallback := block()
	chain := fallback
	for _, clause := range slices.Backward(s.Body.List) {
		clause := clause.(*ast.CaseClause)
		var cond *ir.Node
		value := subject
		for _, e := range clause.List {
			if l.info.Types[e].IsNil() {
				cond = l.either(cond, l.operation(token.EQL, types.Universe.Lookup("any").Type(), subject, zero()))
				continue
			}
			try, tried := l.temporary(&ir.Node{Op: ir.OpAssert, Pos: e.Pos(), Flag: true, Type: l.conv.Type(l.info.TypeOf(e)), Args: []*ir.Node{subject}})
			cond = l.either(cond, extract(node(ir.OpSequence, try, tried), 1))
			if len(clause.List) == 1 {
				value = extract(tried, 0)
			}
		}
		body := block()
		if v, ok := l.info.Implicits[clause].(*types.Var); ok {
			body.Args = append(body.Args, l.declare(v, value))
		}
		body.Args = append(body.Args, l.block(clause.Body))
		if cond == nil {
			fallback.Args = []*ir.Node{body}
		} else {
			chain = node(ir.OpIf, cond, body, chain)
		}
	}
	return block(setup, keep, breakable(label, chain))
}

func (l *lowerer) selectStmt(s *ast.SelectStmt, label string) *ir.Node {
	chain := &ir.Node{Op: ir.OpBuiltin, Text: "block"} // with no clauses, it waits for ever
	for i, clause := range s.Body.List {
		clause := clause.(*ast.CommClause)
		body := block(l.stmt(clause.Comm), l.block(clause.Body))
		if i > 0 {
			body = node(ir.OpIf, unknown(clause.Pos(), "a select statement"), body, chain)
		}
		chain = body
	}
	return breakable(label, chain)
}

func (l *lowerer) branch(s *ast.BranchStmt) *ir.Node {
	label := ""
	if s.Label != nil {
		label = s.Label.Name
	}
	switch s.Tok {
	case token.BREAK:
		return &ir.Node{Op: ir.OpBreak, Text: label}
	case token.CONTINUE:
		return &ir.Node{Op: ir.OpContinue, Text: label}
	case token.GOTO:
		to := l.labels[label]
		return block(set(to.slot, integer(to.part)), &ir.Node{Op: ir.OpContinue, Text: to.loop})
	}
	return block() // the switch has dealt with fallthrough
}

// A gotoLabel is a label that a goto leads to. Its block is cut into parts at such labels, and
// run as a loop that skips the parts before the one in slot. A goto sets the slot and goes round again.
type gotoLabel struct {
	loop       string
	slot, part int
}

// gotoTarget returns the label of a statement if a goto in its block leads there, and "" otherwise.
func gotoTarget(s ast.Stmt, block []ast.Stmt) string {
	labeled, ok := s.(*ast.LabeledStmt)
	if !ok {
		return ""
	}
	for n := range ast.Preorder(&ast.BlockStmt{List: block}) {
		if jump, ok := n.(*ast.BranchStmt); ok && jump.Tok == token.GOTO && jump.Label.Name == labeled.Label.Name {
			return labeled.Label.Name
		}
	}
	return ""
}

func (l *lowerer) blockWithGotos(list []ast.Stmt) *ir.Node {
	slot := l.newSlot()
	loop := "goto " + strconv.Itoa(slot)
	outer := l.labels
	defer func() { l.labels = outer }()
	l.labels = make(map[string]gotoLabel)
	maps.Copy(l.labels, outer)
	parts := [][]ast.Stmt{nil}
	for _, s := range list {
		if label := gotoTarget(s, list); label != "" {
			l.labels[label], parts = gotoLabel{loop, slot, len(parts)}, append(parts, nil)
		}
		parts[len(parts)-1] = append(parts[len(parts)-1], s)
	}
	body := block()
	for i, part := range parts {
		statements := block()
		for _, s := range part {
			statements.Args = append(statements.Args, l.stmt(s))
		}
		body.Args = append(body.Args, node(ir.OpIf, l.operation(token.LEQ, types.Typ[types.Int], local(slot), integer(i)), statements, block()))
	}
	body.Args = append(body.Args, &ir.Node{Op: ir.OpBreak, Text: loop})
	// The flag keeps a break or continue with no label from taking this loop for its own.
	return block(set(slot, zero()), &ir.Node{Op: ir.OpLoop, Text: loop, Flag: true, Args: []*ir.Node{nil, body, block()}, Extra: new(ir.Extra)})
}
