package eval

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

func (l *lowerer) block(list []ast.Stmt) *Node {
	block := node(opBlock)
	for _, s := range list {
		block.Args = append(block.Args, l.stmt(s))
	}
	return block
}

func (l *lowerer) stmt(s ast.Stmt) *Node {
	label := l.label
	l.label = ""
	switch s := s.(type) {
	case *ast.BlockStmt:
		return l.block(s.List)
	case *ast.ExprStmt:
		if call, ok := s.X.(*ast.CallExpr); ok && l.neverReturns(call) {
			return node(opFail, l.exprs(call.Args)...)
		}
		return l.expr(s.X)
	case *ast.DeclStmt:
		return l.declaration(s.Decl.(*ast.GenDecl))
	case *ast.AssignStmt:
		if s.Tok != token.ASSIGN && s.Tok != token.DEFINE {
			combine := operator(s.Tok-token.ADD_ASSIGN+token.ADD, l.expr(s.Lhs[0]), l.expr(s.Rhs[0]))
			return assign([]*Node{l.expr(s.Lhs[0])}, l.place(combine, s.Pos()))
		}
		return l.assignment(s.Lhs, l.values(s.Rhs))
	case *ast.IncDecStmt:
		step := map[token.Token]token.Token{token.INC: token.ADD, token.DEC: token.SUB}[s.Tok]
		return assign([]*Node{l.expr(s.X)}, operator(step, l.expr(s.X), &Node{Op: opConst, Kind: KindInt, Text: "1"}))
	case *ast.ReturnStmt:
		return l.returnStmt(s)
	case *ast.IfStmt:
		return l.ifStmt(s)
	case *ast.ForStmt:
		setup, cond := l.stmt(s.Init), &Node{Op: opConst, Kind: KindBool, Text: "true"}
		if s.Cond != nil {
			cond = l.expr(s.Cond)
		}
		return node(opBlock, setup, &Node{Op: opLoop, Text: label, Args: []*Node{cond, l.stmt(s.Body), l.stmt(s.Post)}})
	case *ast.RangeStmt:
		return l.rangeStmt(s, label)
	case *ast.SwitchStmt:
		return l.switchStmt(s, label)
	case *ast.TypeSwitchStmt:
		return l.typeSwitch(s, label)
	case *ast.SelectStmt:
		chain := node(opFail)
		for _, clause := range s.Body.List {
			clause := clause.(*ast.CommClause)
			chain = node(opIf, node(opUnknown), node(opBlock, l.stmt(clause.Comm), l.block(clause.Body)), chain)
		}
		return &Node{Op: opSwitch, Text: label, Args: []*Node{chain}}
	case *ast.BranchStmt:
		return l.branch(s)
	case *ast.LabeledStmt:
		l.label = s.Label.Name
		return l.stmt(s.Stmt)
	case *ast.GoStmt:
		return l.later(s.Call)
	case *ast.DeferStmt:
		if call := l.expr(s.Call); call.Op == opCall {
			return node(opDefer, call.Args...)
		}
		return l.later(s.Call)
	case *ast.SendStmt:
		return node(opMethod, l.expr(s.Value))
	}
	return node(opBlock)
}

// later lowers a call that runs at some other time, so that its effects are uncertain from here on.
func (l *lowerer) later(call *ast.CallExpr) *Node {
	return node(opIf, node(opUnknown), l.expr(call), node(opBlock))
}

func (l *lowerer) values(list []ast.Expr) *Node {
	if len(list) == 1 {
		return l.expr(list[0])
	}
	return node(opTuple, l.exprs(list)...)
}

func (l *lowerer) declaration(decl *ast.GenDecl) *Node {
	block := node(opBlock)
	for _, spec := range decl.Specs {
		spec, ok := spec.(*ast.ValueSpec)
		if !ok || decl.Tok != token.VAR {
			continue
		}
		var names []ast.Expr
		for _, name := range spec.Names {
			names = append(names, name)
			if spec.Values == nil {
				block.Args = append(block.Args, l.assignment([]ast.Expr{name}, l.newZero(l.info.TypeOf(spec.Type), name.Pos())))
			}
		}
		if spec.Values != nil {
			block.Args = append(block.Args, l.assignment(names, l.values(spec.Values)))
		}
	}
	return block
}

// assignment declares the new variables among the targets, and assigns to all.
func (l *lowerer) assignment(targets []ast.Expr, value *Node) *Node {
	block := node(opBlock)
	var lowered []*Node
	for _, target := range targets {
		id, _ := target.(*ast.Ident)
		if target == nil || id != nil && id.Name == "_" {
			lowered = append(lowered, &Node{Op: opZero, Kind: KindNil})
			continue
		}
		if v, ok := l.info.Defs[id].(*types.Var); ok {
			block.Args = append(block.Args, declare(l.slot(v)))
		}
		lowered = append(lowered, l.expr(target))
	}
	block.Args = append(block.Args, assign(lowered, value))
	return block
}

func (l *lowerer) returnStmt(s *ast.ReturnStmt) *Node {
	if len(s.Results) == 0 {
		return node(opBlock, node(opReturn))
	}
	if l.isFailure(s.Results[len(s.Results)-1]) {
		return node(opFail, l.exprs(s.Results)...)
	}
	var results []*Node
	for _, slot := range l.fn.Results {
		results = append(results, local(slot))
	}
	return node(opBlock, assign(results, l.values(s.Results)), node(opReturn))
}

// isFailure reports whether a result is certainly an error. What is returned beside one is not used.
func (l *lowerer) isFailure(result ast.Expr) bool {
	if last := l.sig.Results().At(l.sig.Results().Len() - 1); !types.Identical(last.Type(), types.Universe.Lookup("error").Type()) {
		return false
	}
	switch result := result.(type) {
	case *ast.Ident:
		return l.failing != nil && l.info.Uses[result] == l.failing
	case *ast.CallExpr:
		id := l.calleeID(result)
		return id == "errors.New" || id == "fmt.Errorf"
	}
	return false
}

func (l *lowerer) ifStmt(s *ast.IfStmt) *Node {
	setup, cond := l.stmt(s.Init), l.expr(s.Cond)
	outer := l.failing
	if test, ok := s.Cond.(*ast.BinaryExpr); ok && test.Op == token.NEQ && l.info.Types[test.Y].IsNil() {
		if id, ok := test.X.(*ast.Ident); ok {
			l.failing, _ = l.info.Uses[id].(*types.Var)
		}
	}
	then := l.stmt(s.Body)
	l.failing = outer
	return node(opBlock, setup, node(opIf, cond, then, l.stmt(s.Else)))
}

func (l *lowerer) rangeStmt(s *ast.RangeStmt, label string) *Node {
	over := l.expr(s.X)
	switch kindOf(l.info.TypeOf(s.X)) {
	case KindInt:
		over = &Node{Op: opBuiltin, Text: "count", Args: []*Node{over}}
	case KindList, KindMap:
	default:
		over = node(opUnknown, over)
	}
	pair := l.newSlot()
	body := node(opBlock, l.assignment([]ast.Expr{s.Key, s.Value}, local(pair)), l.stmt(s.Body))
	return l.place(&Node{Op: opRange, Int: pair, Text: label, Args: []*Node{over, body}}, s.Pos())
}

func (l *lowerer) switchStmt(s *ast.SwitchStmt, label string) *Node {
	setup, tag := l.stmt(s.Init), l.newSlot()
	value := &Node{Op: opConst, Kind: KindBool, Text: "true"}
	if s.Tag != nil {
		value = l.expr(s.Tag)
	}
	fallback := node(opBlock)
	chain, next := fallback, node(opBlock)
	for _, clause := range slices.Backward(s.Body.List) {
		clause := clause.(*ast.CaseClause)
		body := l.block(clause.Body)
		if n := len(clause.Body); n > 0 {
			if last, ok := clause.Body[n-1].(*ast.BranchStmt); ok && last.Tok == token.FALLTHROUGH {
				body.Args[n-1] = next
			}
		}
		if next = body; clause.List == nil {
			fallback.Args = []*Node{body}
			continue
		}
		cond := &Node{Op: opConst, Kind: KindBool, Text: "false"}
		for _, e := range clause.List {
			cond = operator(token.LOR, cond, operator(token.EQL, local(tag), l.expr(e)))
		}
		chain = node(opIf, cond, body, chain)
	}
	return node(opBlock, setup, declare(tag), assign([]*Node{local(tag)}, value), &Node{Op: opSwitch, Text: label, Args: []*Node{chain}})
}

// typeSwitch takes every clause, since values do not carry their dynamic types.
func (l *lowerer) typeSwitch(s *ast.TypeSwitchStmt, label string) *Node {
	setup, subject := l.stmt(s.Init), l.newSlot()
	var value *Node
	for n := range ast.Preorder(s.Assign) {
		if assertion, ok := n.(*ast.TypeAssertExpr); ok && value == nil {
			value = node(opUnknown, l.expr(assertion.X))
		}
	}
	chain := node(opBlock)
	for _, clause := range s.Body.List {
		if v, ok := l.info.Implicits[clause].(*types.Var); ok {
			l.slots[v] = subject
		}
		chain = &Node{Op: opIf, Int: 1, Args: []*Node{node(opUnknown), l.block(clause.(*ast.CaseClause).Body), chain}}
	}
	return node(opBlock, setup, declare(subject), assign([]*Node{local(subject)}, value), &Node{Op: opSwitch, Text: label, Args: []*Node{chain}})
}

func (l *lowerer) branch(s *ast.BranchStmt) *Node {
	n := node(opBreak)
	switch s.Tok {
	case token.CONTINUE:
		n.Op = opContinue
	case token.GOTO: // not followed: it carries on, with no variable known
		n.Op = opForget
		for slot := range l.next {
			n.Args = append(n.Args, node(opAddr, local(slot)))
		}
		return n
	}
	if s.Label != nil {
		n.Text = s.Label.Name
	}
	return n
}
