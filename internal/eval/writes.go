package eval

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
)

// This file finds, without evaluating anything, the variables that code may write to.

// isWritten reports whether any code in this package writes to a package variable.
func (p *Program) isWritten(id string) bool {
	if p.written == nil {
		p.written = make(map[string]bool)
		for _, d := range p.order {
			for _, v := range p.summaryOf(d).written {
				if isGlobal(v) {
					p.written[p.id(v)] = true
				}
			}
		}
	}
	return p.written[id]
}

// targets returns what a node may write to, now or through an alias that it makes.
func (p *Program) targets(n ast.Node) []ast.Expr {
	switch n := n.(type) {
	case *ast.AssignStmt:
		return slices.Concat(n.Lhs, p.aliased(n.Rhs))
	case *ast.ReturnStmt:
		return p.aliased(n.Results)
	case *ast.IncDecStmt:
		return []ast.Expr{n.X}
	case *ast.RangeStmt:
		return []ast.Expr{n.Key, n.Value}
	case *ast.CallExpr:
		switch callee := typeutil.Callee(p.info, n).(type) {
		case *types.Builtin:
			if name := callee.Name(); name == "delete" || name == "copy" || name == "clear" {
				return n.Args[:1]
			}
		case *types.Func:
			return p.changedArgs(n, callee)
		}
	}
	return nil
}

// aliased returns the expressions that point into a package's variable, such as its
// configuration. Writes through an alias of a tool or a schema are found by evaluation.
func (p *Program) aliased(list []ast.Expr) (pointers []ast.Expr) {
	for _, e := range list {
		if v, t := p.root(e), p.info.TypeOf(e); v != nil && isGlobal(v) && t != nil && isPointer(t) && !p.carriesModel(t, 4) {
			pointers = append(pointers, e)
		}
	}
	return pointers
}

// changedArgs returns the arguments that a call may write through.
func (p *Program) changedArgs(call *ast.CallExpr, callee *types.Func) []ast.Expr {
	id, args := p.id(callee), call.Args
	recv := callee.Signature().Recv()
	if selector, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok && recv != nil {
		args = append([]ast.Expr{selector.X}, args...)
	}
	if id == "maps.Copy" {
		return args[:1]
	}
	d := p.declarations[id]
	var changed []ast.Expr
	for i, arg := range args {
		t := p.info.TypeOf(arg)
		if i == 0 && recv != nil {
			t = recv.Type() // the call may take the address
		}
		var writes bool
		switch kind := kindOf(t); {
		case t == nil, kind >= KindString && kind <= KindFloat, isBytes(t), p.model.Builtins[id] != nil, p.model.readsOnly(id):
		case d != nil && d.body != nil:
			writes = slices.Contains(p.writtenParams(d), min(i, len(paramsOf(d))-1))
		case p.imported(id) != nil:
			writes = slices.Contains(p.imported(id).Writes, min(i, len(p.imported(id).Params)-1))
		case writers.MatchString(id), id == "sort.Strings", id == "sort.Slice":
			writes = true
		default: // code that is not followed is taken to keep the tools that it is given, and to change anything else
			address, _ := ast.Unparen(arg).(*ast.UnaryExpr)
			writes = address != nil && address.Op == token.AND || (isPointer(t) || kind == KindMap) && !p.carriesModel(t, 4)
		}
		if writes {
			changed = append(changed, arg)
		}
	}
	return changed
}

// paramsOf returns the parameters of a function, with any receiver first.
func paramsOf(d *declaration) []*types.Var {
	sig := d.object.(*types.Func).Signature()
	params := slices.Collect(sig.Params().Variables())
	if sig.Recv() != nil {
		params = slices.Insert(params, 0, sig.Recv())
	}
	return params
}

// writtenParams returns the indexes in [paramsOf] of those that a function may write through.
func (p *Program) writtenParams(d *declaration) (indexes []int) {
	for i, param := range paramsOf(d) {
		if slices.Contains(p.summaryOf(d).written, param) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// root returns the variable that an expression is, or is a part of.
func (p *Program) root(e ast.Expr) *types.Var {
	for {
		switch x := e.(type) {
		case *ast.Ident:
			v, _ := p.info.Uses[x].(*types.Var)
			return v
		case *ast.SelectorExpr:
			if e = x.X; p.info.Selections[x] == nil {
				e = x.Sel
			}
		case *ast.IndexExpr:
			e = x.X
		case *ast.SliceExpr:
			e = x.X
		case *ast.StarExpr:
			e = x.X
		case *ast.ParenExpr:
			e = x.X
		case *ast.UnaryExpr:
			e = x.X
		case *ast.TypeAssertExpr:
			e = x.X
		default:
			return nil
		}
	}
}
