package load

import (
	"go/ast"
	"go/token"
	"slices"
)

// everything stands for all the names of a package that is imported with a dot.
const everything = "."

// A shaker finds the declarations that some names need. It goes by spelling alone, so it may keep more than is needed, but never less.
type shaker struct {
	// units has, by name, what must stay if the name does.
	units map[string][]ast.Node
	kept  map[ast.Node]bool
}

func newShaker(files []*ast.File) *shaker {
	s := &shaker{units: make(map[string][]ast.Node), kept: make(map[ast.Node]bool)}
	for _, file := range files {
		file.Comments, file.Doc = nil, nil // the comments that matter hang from declarations
		for _, decl := range file.Decls {
			s.index(decl)
		}
	}
	return s
}

// keep marks the declarations of a name, and calls visit with each that is new.
func (s *shaker) keep(name string, visit func(unit ast.Node)) {
	list := s.units[name]
	delete(s.units, name)
	for _, unit := range list {
		if !s.kept[unit] {
			s.kept[unit] = true
			visit(unit)
		}
	}
}

func (s *shaker) keepWanted(wanted map[string]bool, visit func(unit ast.Node)) {
	for name := range s.units {
		if wanted[name] || wanted[everything] && token.IsExported(name) {
			s.keep(name, visit)
		}
	}
}

// prune removes from a file the declarations that are not kept, and reports whether any is left but its imports.
func (s *shaker) prune(file *ast.File) (isUseful bool) {
	file.Decls = slices.DeleteFunc(file.Decls, func(decl ast.Decl) bool {
		if gen, ok := decl.(*ast.GenDecl); ok && gen.Tok == token.IMPORT {
			return false
		} else if ok && gen.Tok != token.CONST {
			if len(gen.Specs) > 1 {
				gen.Doc = nil // or it would pass to the one spec that is left
			}
			gen.Specs = slices.DeleteFunc(gen.Specs, func(spec ast.Spec) bool { return !s.kept[spec] })
			s.kept[decl] = len(gen.Specs) > 0
		}
		isUseful = isUseful || s.kept[decl]
		return !s.kept[decl]
	})
	return isUseful
}

// shake cuts files down to the declarations of the wanted names, and all that those refer to, with hardly any code.
func shake(files []*ast.File, wanted map[string]bool) []*ast.File {
	s := newShaker(files)
	var visit func(ast.Node)
	visit = func(unit ast.Node) {
		if fn, ok := unit.(*ast.FuncDecl); ok && !keepsBody(fn) {
			fn.Body = nil
		} else if spec, ok := unit.(*ast.ValueSpec); ok && spec.Type != nil {
			spec.Values = nil
		}
		references(unit, func(name string) { s.keep(name, visit) })
	}
	s.keepWanted(wanted, visit)
	return slices.DeleteFunc(files, func(file *ast.File) bool { return !s.prune(file) })
}

// shakeClient is like [shake], but keeps every file, and the code of what it keeps. A method
// keeps its body only if isCalled holds for its name, or if the code that is kept selects that.
func shakeClient(files []*ast.File, wanted map[string]bool, isCalled func(method string) bool) {
	s, selected := newShaker(files), make(map[string]bool)
	waiting := make(map[string][]*ast.FuncDecl) // the methods whose names nothing has selected yet
	var visit func(ast.Node)
	var inspect func(ast.Node) bool
	inspect = func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Ident:
			s.keep(n.Name, visit)
		case *ast.SelectorExpr:
			methods := waiting[n.Sel.Name]
			selected[n.Sel.Name], waiting[n.Sel.Name] = true, nil
			for _, method := range methods {
				ast.Inspect(method.Body, inspect)
			}
			ast.Inspect(n.X, inspect)
			return false
		}
		return true
	}
	visit = func(unit ast.Node) {
		fn, _ := unit.(*ast.FuncDecl)
		if fn == nil || fn.Recv == nil || fn.Body == nil || keepsBody(fn) || selected[fn.Name.Name] || isCalled(fn.Name.Name) {
			ast.Inspect(unit, inspect)
			return
		}
		waiting[fn.Name.Name] = append(waiting[fn.Name.Name], fn)
		ast.Inspect(fn.Type, inspect)
	}
	s.keepWanted(wanted, visit)
	for _, methods := range waiting {
		for _, method := range methods {
			method.Body = nil
		}
	}
	for _, file := range files {
		s.prune(file)
	}
}

func (s *shaker) index(decl ast.Decl) {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		name := decl.Name.Name
		decl.Doc = nil
		if decl.Recv.NumFields() > 0 {
			name = receiverName(decl.Recv.List[0].Type)
		}
		s.units[name] = append(s.units[name], decl)
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				s.units[spec.Name.Name] = append(s.units[spec.Name.Name], spec)
			case *ast.ValueSpec:
				var unit ast.Node = spec
				if decl.Tok == token.CONST {
					unit = decl // iota and repeated expressions tie a group together
				}
				for _, name := range spec.Names {
					s.units[name.Name] = append(s.units[name.Name], unit)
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
