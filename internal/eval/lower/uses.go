package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/toolvet/toolvet/internal/eval/ir"
)

// This file sorts the mentions of package variables into those that certainly
// only read, those that assign, and the rest. Syntax cannot tell what becomes of
// a reference, so package summary looks into the rest.

func (p *pkg) uses(syntax ast.Node) []ir.Use {
	var uses []ir.Use
	ast.PreorderStack(syntax, nil, func(n ast.Node, stack []ast.Node) bool {
		name, ok := n.(*ast.Ident)
		if !ok {
			return true
		}
		if v, ok := p.info.Uses[name].(*types.Var); ok && isGlobal(v) && !p.isStandard(v.Pkg()) {
			reads, assigns := p.classify(name, stack)
			if use := (ir.Use{Variable: ID(v), Assigns: assigns}); !reads && !slices.Contains(uses, use) {
				uses = append(uses, use)
			}
		}
		return true
	})
	return uses
}

// classify climbs from a variable's name to the largest expression that denotes a part of it, and sees what is done with that.
func (p *pkg) classify(e ast.Expr, stack []ast.Node) (onlyReads, assigns bool) {
	for _, parent := range slices.Backward(stack) {
		switch parent := parent.(type) {
		case *ast.ParenExpr, *ast.StarExpr:
			e = parent.(ast.Expr)
			continue
		case *ast.SelectorExpr:
			if selection := p.info.Selections[parent]; selection == nil || selection.Kind() == types.FieldVal {
				e = parent
				continue
			}
			return !HoldsReference(p.info.TypeOf(e)) && !takesAddress(p.info.Selections[parent]), false
		case *ast.IndexExpr:
			if parent.X == e {
				e = parent
				continue
			}
		case *ast.SliceExpr:
			if _, isArray := p.info.TypeOf(e).Underlying().(*types.Array); isArray && parent.X == e {
				return false, false
			}
		case *ast.UnaryExpr:
			if parent.Op == token.AND {
				return false, false
			}
		case *ast.BinaryExpr:
			return true, false
		case *ast.IncDecStmt:
			return false, true
		case *ast.AssignStmt:
			if slices.Contains(parent.Lhs, e) {
				return false, true
			}
		case *ast.RangeStmt:
			if parent.X != e {
				return false, true
			}
			if container, ok := p.info.TypeOf(e).Underlying().(interface{ Elem() types.Type }); ok {
				keys, isMap := container.(*types.Map)
				return (parent.Value == nil || !HoldsReference(container.Elem())) && (!isMap || !HoldsReference(keys.Key())), false
			}
		case *ast.CallExpr:
			if name, ok := parent.Fun.(*ast.Ident); ok && p.info.Types[name].IsBuiltin() && (name.Name == "len" || name.Name == "cap") {
				return true, false
			}
		}
		break
	}
	return !HoldsReference(p.info.TypeOf(e)), false
}

// takesAddress reports whether a method has a pointer receiver.
func takesAddress(selection *types.Selection) bool {
	recv := selection.Obj().(*types.Func).Signature().Recv()
	return recv != nil && isPointer(recv.Type())
}

// HoldsReference reports whether a copy of a value of type t can share memory with the original.
func HoldsReference(t types.Type) bool {
	if t == nil {
		return true
	}
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return u.Kind() == types.UnsafePointer
	case *types.Array:
		return HoldsReference(u.Elem())
	case *types.Struct:
		for field := range u.Fields() {
			if HoldsReference(field.Type()) {
				return true
			}
		}
		return false
	case *types.Tuple:
		for v := range u.Variables() {
			if HoldsReference(v.Type()) {
				return true
			}
		}
		return false
	}
	return true
}
