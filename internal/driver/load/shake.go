package load

import (
	"go/ast"
	"go/token"
	"slices"
)

// everything stands for all the names of a package that is imported with a dot.
const everything = "."

// shake cuts files down to the declarations of the wanted names, and all that those refer to.
//
// It goes by spelling alone, so it may keep more than is needed, but never less.
func shake(files []*ast.File, wanted map[string]bool) []*ast.File {
	units := make(map[string][]ast.Node) // by name, what must stay if the name does
	for _, file := range files {
		for _, decl := range file.Decls {
			index(decl, units)
		}
	}
	kept := make(map[ast.Node]bool)
	var keep func(name string)
	keep = func(name string) {
		list := units[name]
		delete(units, name)
		for _, unit := range list {
			if !kept[unit] {
				kept[unit] = true
				references(unit, keep)
			}
		}
	}
	for name := range units {
		if wanted[name] || wanted[everything] && token.IsExported(name) {
			keep(name)
		}
	}

	return slices.DeleteFunc(files, func(file *ast.File) bool {
		useful := false
		file.Comments, file.Doc = nil, nil // the comments that matter hang from declarations
		file.Decls = slices.DeleteFunc(file.Decls, func(decl ast.Decl) bool {
			if gen, ok := decl.(*ast.GenDecl); ok && gen.Tok == token.IMPORT {
				return false
			} else if ok && gen.Tok != token.CONST {
				if len(gen.Specs) > 1 {
					gen.Doc = nil // or it would pass to the one spec that is left
				}
				gen.Specs = slices.DeleteFunc(gen.Specs, func(spec ast.Spec) bool { return !kept[spec] })
				kept[decl] = len(gen.Specs) > 0
			}
			useful = useful || kept[decl]
			return !kept[decl]
		})
		return !useful
	})
}

func index(decl ast.Decl, units map[string][]ast.Node) {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		name := decl.Name.Name
		if !keepsBody(decl) {
			decl.Body = nil
		}
		decl.Doc = nil
		if decl.Recv.NumFields() > 0 {
			name = receiverName(decl.Recv.List[0].Type)
		}
		units[name] = append(units[name], decl)
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				units[spec.Name.Name] = append(units[spec.Name.Name], spec)
			case *ast.ValueSpec:
				var unit ast.Node = spec
				if decl.Tok == token.CONST {
					unit = decl // iota and repeated expressions tie a group together
				} else if spec.Type != nil {
					spec.Values = nil
				}
				for _, name := range spec.Names {
					units[name.Name] = append(units[name.Name], unit)
				}
			}
		}
	}
}

func receiverName(t ast.Expr) string {
	for n := range ast.Preorder(t) {
		if id, ok := n.(*ast.Ident); ok {
			return id.Name
		}
	}
	return ""
}

// references calls use with each name that a declaration may take from its package.
// On the way, it empties what has no bearing on the declaration's type.
func references(unit ast.Node, use func(name string)) {
	_, isVariable := unit.(*ast.ValueSpec)
	var visit func(ast.Node) bool
	visit = func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Ident:
			use(n.Name)
		case *ast.SelectorExpr:
			ast.Inspect(n.X, visit)
			return false
		case *ast.Field:
			ast.Inspect(n.Type, visit)
			return false
		case *ast.FuncLit:
			n.Body = &ast.BlockStmt{Lbrace: n.Body.Lbrace, Rbrace: n.Body.Rbrace}
		case *ast.CompositeLit:
			if array, ok := n.Type.(*ast.ArrayType); isVariable && n.Type != nil && (!ok || array.Len == nil) {
				n.Elts = nil
			}
		}
		return true
	}
	if fn, ok := unit.(*ast.FuncDecl); ok {
		// Its own name is left out, since a method's may be that of something else.
		ast.Inspect(fn.Type, visit)
		if fn.Recv != nil {
			ast.Inspect(fn.Recv, visit)
		}
		if fn.Body != nil {
			ast.Inspect(fn.Body, visit)
		}
		return
	}
	ast.Inspect(unit, visit)
}

// dropCodeAt removes the function body or the initializer that holds pos.
func dropCodeAt(files []*ast.File, pos token.Pos) {
	for _, file := range files {
		ast.Inspect(file, func(n ast.Node) bool {
			if n == nil || pos < n.Pos() || n.End() < pos {
				return false
			}
			switch n := n.(type) {
			case *ast.FuncDecl:
				n.Body = nil
			case *ast.ValueSpec:
				n.Values = nil
			}
			return true
		})
	}
}

func hasBodies(file *ast.File) bool {
	return slices.ContainsFunc(file.Decls, func(decl ast.Decl) bool {
		fn, ok := decl.(*ast.FuncDecl)
		return ok && fn.Body != nil
	})
}
