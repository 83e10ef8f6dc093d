package lower

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"go/version"
	"slices"

	"github.com/toolvet/toolvet/internal/eval/ir"
)

// A lowerer turns one function, or one function literal, into code.
type lowerer struct {
	*pkg
	*storage

	fn     *ir.Func
	code   *ir.Code
	slots  map[*types.Var]int
	sig    *types.Signature
	label  string               // of the statement that comes next
	labels map[string]gotoLabel // those that a goto may lead to from here
}

// storage says where the variables of one declaration live.
//
// A variable is a slot of its function's frame, and a function literal gets a
// copy of those that it uses. That is wrong for one whose address is taken, or
// that is both captured and assigned to. The slot of such a variable is boxed: it holds an address.
type storage struct {
	boxed map[*types.Var]bool
	// sharedLoopVars says that a loop has one variable for all its rounds, as before Go 1.22.
	sharedLoopVars bool
}

func (p *pkg) newLowerer(fn *ir.Func, file *ast.File, declaration ast.Node) *lowerer {
	release := cmp.Or(file.GoVersion, p.types.GoVersion())
	s := &storage{sharedLoopVars: release != "" && version.Compare(release, "go1.22") < 0}
	s.boxed = p.boxedVariables(declaration, s.sharedLoopVars)
	return &lowerer{pkg: p, storage: s, fn: fn, code: new(ir.Code), slots: make(map[*types.Var]int)}
}

func (p *pkg) boxedVariables(declaration ast.Node, sharedLoopVars bool) map[*types.Var]bool {
	boxed, assigned := make(map[*types.Var]bool), make(map[*types.Var]bool)
	var literals []*ast.FuncLit
	for n := range ast.Preorder(declaration) {
		switch n := n.(type) {
		case *ast.FuncLit:
			literals = append(literals, n)
		case *ast.AssignStmt:
			for _, target := range n.Lhs {
				assigned[p.holder(target)] = true
			}
		case *ast.IncDecStmt:
			assigned[p.holder(n.X)] = true
		case *ast.RangeStmt:
			for _, target := range []ast.Expr{n.Key, n.Value} {
				if name, ok := target.(*ast.Ident); ok && sharedLoopVars {
					v, _ := p.info.Defs[name].(*types.Var)
					assigned[v] = true
				}
				assigned[p.holder(target)] = true
			}
		case *ast.UnaryExpr:
			if n.Op == token.AND {
				boxed[p.holder(n.X)] = true
			}
		case *ast.SliceExpr:
			if _, isArray := core(p.info.TypeOf(n.X)).(*types.Array); isArray {
				boxed[p.holder(n.X)] = true
			}
		case *ast.SelectorExpr:
			if s := p.info.Selections[n]; s != nil && s.Kind() == types.MethodVal && takesAddress(s) && !isPointer(s.Recv()) {
				boxed[p.holder(n.X)] = true
			}
		}
	}
	for _, literal := range literals {
		for _, v := range p.freeVariables(literal) {
			// A return statement assigns to the results.
			if assigned[v] || v.Kind() == types.ResultVar {
				boxed[v] = true
			}
		}
	}
	return boxed
}

// holder returns the variable whose own memory an expression denotes, or nil.
func (p *pkg) holder(e ast.Expr) *types.Var {
	switch e := e.(type) {
	case *ast.Ident:
		v, _ := p.info.Uses[e].(*types.Var)
		return v
	case *ast.ParenExpr:
		return p.holder(e.X)
	case *ast.SelectorExpr:
		if s := p.info.Selections[e]; s != nil && !s.Indirect() {
			return p.holder(e.X)
		}
	case *ast.IndexExpr:
		if _, isArray := core(p.info.TypeOf(e.X)).(*types.Array); isArray {
			return p.holder(e.X)
		}
	}
	return nil
}

// freeVariables returns the variables that a literal uses of the functions around it.
func (p *pkg) freeVariables(literal *ast.FuncLit) []*types.Var {
	var free []*types.Var
	for n := range ast.Preorder(literal.Body) {
		if name, ok := n.(*ast.Ident); ok {
			v, ok := p.info.Uses[name].(*types.Var)
			isOutside := func() bool { return v.Pos() < literal.Pos() || v.Pos() >= literal.End() }
			if ok && isOutside() && !v.IsField() && !isGlobal(v) && !slices.Contains(free, v) {
				free = append(free, v)
			}
		}
	}
	return free
}

// function lowers a body. A literal's captured variables come before its parameters.
func (l *lowerer) function(sig *types.Signature, body *ast.BlockStmt, captured []*types.Var) *ir.Code {
	code := l.code
	l.sig, code.Signature, code.Captures = sig, l.conv.Type(sig), len(captured)
	for _, list := range []*types.TypeParamList{sig.RecvTypeParams(), sig.TypeParams()} {
		for param := range list.TypeParams() {
			code.TypeParams = append(code.TypeParams, param.Obj().Name())
		}
	}
	for _, v := range captured {
		l.slot(v)
	}
	params := slices.Collect(sig.Params().Variables())
	if sig.Recv() != nil {
		params = slices.Insert(params, 0, sig.Recv())
	}
	code.Params, code.Results, code.Body = len(params), sig.Results().Len(), block()
	for _, v := range params {
		code.Blank = append(code.Blank, v.Name() == "" || v.Name() == "_")
		if slot := l.slot(v); l.boxed[v] {
			code.Body.Args = append(code.Body.Args, l.declare(v, local(slot)))
		}
	}
	for v := range sig.Results().Variables() {
		code.Body.Args, code.Boxed = append(code.Body.Args, l.declare(v, zero())), append(code.Boxed, l.boxed[v])
	}
	code.Body.Args = append(code.Body.Args, l.block(body.List))
	return code
}

func (l *lowerer) closure(e *ast.FuncLit) *ir.Node {
	captured := l.freeVariables(e)
	sig, _ := l.info.TypeOf(e).(*types.Signature)
	literal := l.newFunc(l.fn.Name, ir.Literal, e.Pos(), e, func(fn *ir.Func) *ir.Code {
		inner := &lowerer{pkg: l.pkg, storage: l.storage, fn: fn, code: new(ir.Code), slots: make(map[*types.Var]int)}
		return inner.function(sig, e.Body, captured)
	})
	literal.ID = l.fn.ID
	n := &ir.Node{Op: ir.OpClosure, Pos: e.Pos(), Extra: &ir.Extra{Func: literal}}
	for _, v := range captured {
		n.Args = append(n.Args, local(l.slot(v)))
	}
	return n
}

func (l *lowerer) newSlot() int {
	l.code.Slots++
	return l.code.Slots - 1
}

func (l *lowerer) slot(v *types.Var) int {
	slot, ok := l.slots[v]
	if !ok {
		slot = l.newSlot()
		l.slots[v] = slot
	}
	return slot
}

// declare makes a new variable with a value.
func (l *lowerer) declare(v *types.Var, value *ir.Node) *ir.Node {
	if l.boxed[v] {
		value = node(ir.OpNew, value)
	}
	return set(l.slot(v), value)
}

func (l *lowerer) variable(v *types.Var) *ir.Node {
	if l.boxed[v] {
		return node(ir.OpDeref, local(l.slot(v)))
	}
	return local(l.slot(v))
}

// temporary returns a statement that keeps a value, and an expression that gives it.
func (l *lowerer) temporary(value *ir.Node) (keep, kept *ir.Node) {
	slot := l.newSlot()
	return set(slot, value), local(slot)
}

func node(op ir.Op, args ...*ir.Node) *ir.Node { return &ir.Node{Op: op, Args: args} }
func block(statements ...*ir.Node) *ir.Node    { return node(ir.OpBlock, statements...) }
func zero() *ir.Node                           { return node(ir.OpZero) }
func local(slot int) *ir.Node                  { return &ir.Node{Op: ir.OpLocal, Int: int64(slot)} }
func integer(n int) *ir.Node                   { return &ir.Node{Op: ir.OpInt, Int: int64(n)} }

func set(slot int, value *ir.Node) *ir.Node {
	return &ir.Node{Op: ir.OpSet, Int: int64(slot), Args: []*ir.Node{value}}
}

func extract(tuple *ir.Node, i int) *ir.Node {
	return &ir.Node{Op: ir.OpExtract, Int: int64(i), Args: []*ir.Node{tuple}}
}

// extract is like the function of that name, for a tuple whose type is at hand.
func (l *lowerer) extract(tuple *ir.Node, i int, t *types.Tuple) *ir.Node {
	n := extract(tuple, i)
	n.Type = l.conv.Type(t.At(i).Type())
	return n
}

func unknown(pos token.Pos, what string, args ...*ir.Node) *ir.Node {
	return &ir.Node{Op: ir.OpUnknown, Pos: pos, Text: what, Args: args}
}

func isPointer(t types.Type) bool {
	_, ok := core(t).(*types.Pointer)
	return ok
}

// core returns the underlying type. For a type parameter it is the one that all its types share, or nil.
func core(t types.Type) types.Type {
	if t == nil {
		return nil
	}
	param, ok := types.Unalias(t).(*types.TypeParam)
	if !ok {
		return t.Underlying()
	}
	return sharedUnderlying(param.Constraint())
}

func sharedUnderlying(constraint types.Type) types.Type {
	switch u := constraint.Underlying().(type) {
	case *types.Interface:
		for embedded := range u.EmbeddedTypes() {
			if shared := sharedUnderlying(embedded); shared != nil {
				return shared
			}
		}
		return nil
	case *types.Union:
		if u.Len() > 1 {
			return nil
		}
		return sharedUnderlying(u.Term(0).Type())
	default:
		return u
	}
}
