package load

import (
	"bytes"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/discover/marker/directive"
)

// This file does without cgo, which compiles all the C code of a program, and may take minutes.
//
// A name from C then has no type, and nor has what is made of one. A function that
// has such an expression is dropped, and counts as code that is not followed.

// needsCgo reports whether a package that uses C may also declare a tool, whose types must all be known.
func (n *node) needsCgo(sources [][]byte) bool {
	hasDirective := func(source []byte) bool { return bytes.Contains(source, []byte(directive.Prefix)) }
	return n.Module != nil && n.strict && (n.reachesAPI || slices.ContainsFunc(sources, hasDirective))
}

// isForWantOfC reports whether a type error may only be for want of a name from C.
func isForWantOfC(err types.Error, files []*ast.File) bool {
	importsC := func(spec *ast.ImportSpec) bool { return spec.Path.Value == `"C"` }
	return strings.Contains(err.Msg, "invalid type") || slices.ContainsFunc(files, func(file *ast.File) bool { return slices.ContainsFunc(file.Imports, importsC) })
}

// untyped returns, for each declaration that has an expression with no type, the position of one.
func untyped(files []*ast.File, info *types.Info) (list []token.Pos) {
	isUntyped := func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Ident:
			v, ok := info.ObjectOf(n).(*types.Var)
			return ok && v.Type() != nil && v.Type().Underlying() == types.Typ[types.Invalid]
		case *ast.CallExpr, *ast.SelectorExpr, *ast.IndexExpr, *ast.CompositeLit:
			tv, recorded := info.Types[n.(ast.Expr)]
			return !recorded || !tv.IsBuiltin() && tv.Type.Underlying() == types.Typ[types.Invalid]
		}
		return false
	}
	for _, file := range files {
		ast.Inspect(file, func(decl ast.Node) bool {
			switch decl.(type) {
			case *ast.FuncDecl, *ast.ValueSpec:
				for n := range ast.Preorder(decl) {
					if isUntyped(n) {
						list = append(list, n.Pos())
						break
					}
				}
				return false
			}
			return true
		})
	}
	return list
}
