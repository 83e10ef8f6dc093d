package handler

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/catalog/rule"
)

// This file has the rules for marked functions that go by their syntax.

// unusedParameters finds the arguments of marked tools that their bodies never name.
func unusedParameters(pass *analysis.Pass, pkg *fragment.Package, stubs map[types.Object]bool) []finding.Finding {
	var findings []finding.Finding
	var used map[types.Object]bool
	for _, e := range pkg.Entries {
		if !e.Marked() || e.Input == nil || e.Handling == nil || !e.Handling.Succeeds || stubs[e.Func] {
			continue
		}
		if used == nil {
			used = make(map[types.Object]bool)
			for _, obj := range pass.TypesInfo.Uses {
				used[obj] = true
			}
		}
		for _, f := range e.Input.Fields {
			if f.IsParam() && !used[f.Var] && f.Var.Name() != "_" {
				findings = append(findings, finding.AboutField(rule.HandlerUnread, e, f, neverRead))
			}
		}
	}
	return findings
}

// stubsIn returns the functions that are not written yet: they do nothing, or only return literals.
func stubsIn(pass *analysis.Pass, pkg *fragment.Package) map[types.Object]bool {
	if !slices.ContainsFunc(pkg.Entries, (*entry.Entry).Marked) {
		return nil
	}
	stubs := make(map[types.Object]bool)
	for _, file := range pass.Files {
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil && len(fn.Body.List) <= 1 && !doesWork(pass, fn.Body) {
				stubs[pass.TypesInfo.Defs[fn.Name]] = true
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
