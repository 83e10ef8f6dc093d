package handler

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/fragment"
)

// stubsIn returns the marked functions that are not written yet: they do nothing, or only return literals.
func stubsIn(pass *analysis.Pass, pkg *fragment.Package) map[*types.Func]bool {
	if !slices.ContainsFunc(pkg.Entries, (*entry.Entry).Marked) {
		return nil
	}
	stubs := make(map[*types.Func]bool)
	for _, file := range pass.Files {
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil && len(fn.Body.List) <= 1 && !doesWork(pass, fn.Body) {
				stubs[pass.TypesInfo.Defs[fn.Name].(*types.Func)] = true
			}
		}
	}
	return stubs
}

// doesWork reports whether some code names a variable or a function.
func doesWork(pass *analysis.Pass, body *ast.BlockStmt) bool {
	for n := range ast.Preorder(body) {
		id, _ := n.(*ast.Ident)
		switch obj := pass.TypesInfo.Uses[id].(type) {
		case *types.Func:
			return true
		case *types.Var:
			if !obj.IsField() {
				return true
			}
		}
	}
	return false
}
