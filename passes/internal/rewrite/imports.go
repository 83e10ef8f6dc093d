package rewrite

import (
	"bytes"
	"go/ast"
	"go/token"
	"path"
	"slices"
	"strconv"

	"golang.org/x/tools/go/analysis"
)

// importNames returns the names under which the file imports a package.
func (f *File) importNames(pkg string) (names []string) {
	for _, spec := range f.Syntax.Imports {
		if imported, _ := strconv.Unquote(spec.Path.Value); imported == pkg && spec.Name != nil {
			names = append(names, spec.Name.Name)
		} else if imported == pkg {
			names = append(names, path.Base(pkg))
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "_" || name == "." })
}

// Imported returns a name by which some code of the file can refer to a package, or "".
func (f *File) Imported(pkg string, enclosing []ast.Node) string {
	declaration := enclosing[max(0, len(enclosing)-2)]
	for _, name := range f.importNames(pkg) {
		if !f.namesIn(declaration).hasOtherMeaning[name] {
			return name
		}
	}
	return ""
}

// Import is like [File.Imported], but adds the import if it must. The alias is for a file in which the package's name is taken.
func (f *File) Import(pkg, alias string, enclosing []ast.Node) (name string, edits []analysis.TextEdit) {
	if name := f.Imported(pkg, enclosing); name != "" {
		return name, nil
	}
	name, spec := path.Base(pkg), strconv.Quote(pkg)
	if all := f.namesIn(f.Syntax); all.hasOtherMeaning[name] || all.selections[name] > 0 {
		name, spec = alias, alias+" "+spec
	}
	newline := "\n"
	if bytes.Contains(f.text, []byte("\r\n")) {
		newline = "\r\n"
	}
	first, _ := f.Syntax.Decls[0].(*ast.GenDecl)
	if first != nil && first.Tok == token.IMPORT && len(first.Specs) > 1 {
		at := first.Specs[0].Pos()
		return name, []analysis.TextEdit{f.Replace(at, at, spec+newline+"\t")}
	}
	at := f.Syntax.Name.End()
	return name, []analysis.TextEdit{f.Replace(at, at, newline+newline+"import "+spec)}
}

// DropUses returns the edit that removes the import of a package, if the file has no more uses of it than those that a fix removes.
func (f *File) DropUses(pkg string, removed int) []analysis.TextEdit {
	if removed == 0 || f.namesIn(f.Syntax).selections[path.Base(pkg)] > removed {
		return nil
	}
	for _, decl := range f.Syntax.Decls {
		imports, _ := decl.(*ast.GenDecl)
		if imports == nil || imports.Tok != token.IMPORT {
			break
		}
		for i, spec := range imports.Specs {
			switch {
			case f.Text(spec) != strconv.Quote(pkg):
			case len(imports.Specs) == 1:
				return []analysis.TextEdit{f.Replace(decl.Pos(), decl.End(), "")}
			case i > 0:
				return []analysis.TextEdit{f.Replace(imports.Specs[i-1].End(), spec.End(), "")}
			default:
				return []analysis.TextEdit{f.Replace(spec.Pos()-1, spec.End(), "")}
			}
		}
	}
	return nil
}

// A nameUses says how some code uses each name.
type nameUses struct {
	// selections counts the selections from a name, as from url in url.Parse.
	selections map[string]int
	// hasOtherMeaning has the names that occur anywhere but around a dot, where they could not be a package's.
	hasOtherMeaning map[string]bool
}

// namesIn returns the uses of names in the file, or in one of its declarations. Each is walked once, however many fixes ask.
func (f *File) namesIn(code ast.Node) *nameUses {
	if f.names[code] != nil {
		return f.names[code]
	}
	uses := &nameUses{make(map[string]int), make(map[string]bool)}
	ast.PreorderStack(code, nil, func(n ast.Node, stack []ast.Node) bool {
		id, isName := n.(*ast.Ident)
		if !isName {
			return true
		}
		switch parent := stack[len(stack)-1].(type) {
		case *ast.SelectorExpr:
			if parent.X == n {
				uses.selections[id.Name]++
			}
		case *ast.ImportSpec:
		default:
			uses.hasOtherMeaning[id.Name] = true
		}
		return true
	})
	f.names[code] = uses
	return uses
}
