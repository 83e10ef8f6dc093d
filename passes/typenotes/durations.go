package typenotes

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/analysis"
)

// isScaled reports whether the package multiplies a duration by a unit, as in in.Step * time.Second.
// The variable then counts those units, and not nanoseconds.
func isScaled(pass *analysis.Pass, duration *types.Var) bool {
	objectOf := func(e ast.Expr) types.Object {
		if selector, ok := ast.Unparen(e).(*ast.SelectorExpr); ok {
			e = selector.Sel
		}
		name, _ := ast.Unparen(e).(*ast.Ident)
		return pass.TypesInfo.Uses[name]
	}
	scales := func(count, unit ast.Expr) bool {
		constant, isConstant := objectOf(unit).(*types.Const)
		return objectOf(count) == duration && isConstant && types.Identical(constant.Type(), duration.Type())
	}
	for _, file := range pass.Files {
		for n := range ast.Preorder(file) {
			if product, ok := n.(*ast.BinaryExpr); ok && product.Op == token.MUL && (scales(product.X, product.Y) || scales(product.Y, product.X)) {
				return true
			}
		}
	}
	return false
}
