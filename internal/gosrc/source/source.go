// Package source answers questions about the package under analysis in ways
// that give the same answer under every driver.
package source

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/module"
	"golang.org/x/tools/go/analysis"
)

// Module returns the path of the package's module, or "" for the standard library.
func Module(pass *analysis.Pass) string {
	if pass.Module == nil || pass.Module.Path == "std" || pass.Module.Path == "cmd" {
		return ""
	}
	return pass.Module.Path
}

// Local reports whether the package is the user's own: in the main module or the workspace.
func Local(pass *analysis.Pass) bool { return Module(pass) != "" && pass.Module.Version == "" }

// FileName returns the name, without its directory, of the file that holds pos.
func FileName(fset *token.FileSet, pos token.Pos) string {
	return filepath.Base(fset.Position(pos).Filename)
}

// InTest reports whether pos is in a _test.go file.
func InTest(fset *token.FileSet, pos token.Pos) bool {
	return strings.HasSuffix(fset.Position(pos).Filename, "_test.go")
}

// Files returns the package's files, less its tests.
func Files(pass *analysis.Pass) []*ast.File {
	var files []*ast.File
	for _, file := range pass.Files {
		// cgo adds files of its own, which have no name that ends in .go.
		name := FileName(pass.Fset, file.Package)
		if strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") && !strings.HasPrefix(name, "_cgo_") {
			files = append(files, file)
		}
	}
	return files
}

// Generated reports whether a tool wrote the file. The copy that cgo makes of a
// file does not count.
func Generated(file *ast.File) bool {
	return file != nil && ast.IsGenerated(file) && !strings.Contains(file.Comments[0].Text(), "cmd/cgo")
}

// FileOf returns the file that holds pos, or nil.
func FileOf(pass *analysis.Pass, pos token.Pos) *ast.File {
	for _, file := range pass.Files {
		if file.FileStart <= pos && pos <= file.FileEnd {
			return file
		}
	}
	return nil
}

// Imports returns, by path, the first import of each package by a file that is not a test.
func Imports(pass *analysis.Pass) map[string]*ast.ImportSpec {
	imports := make(map[string]*ast.ImportSpec)
	for _, file := range Files(pass) {
		for _, spec := range file.Imports {
			if path, err := strconv.Unquote(spec.Path.Value); err == nil && imports[path] == nil {
				imports[path] = spec
			}
		}
	}
	return imports
}

// Version returns the release of the package's module that is in use, or "" if it has none.
//
// Under a replace directive that is not the one that go.mod requires, and go vet before Go 1.27 tells only of the latter.
// The module cache has the true one in the name of its directory. A fork's own numbers say nothing, so it counts as the required release.
func Version(pass *analysis.Pass) string {
	if by := pass.Module.Replace; by != nil && by.Path == pass.Module.Path {
		return by.Version
	}
	escaped, err := module.EscapePath(pass.Module.Path)
	if err != nil || len(pass.Files) == 0 {
		return pass.Module.Version
	}
	_, rest, _ := strings.Cut(filepath.ToSlash(pass.Fset.Position(pass.Files[0].Package).Filename), "/"+escaped+"@")
	cached, _, _ := strings.Cut(rest, "/")
	return cmp.Or(cached, pass.Module.Version)
}

// SortedImports returns the packages that files other than tests import, by path.
// go vet analyses a package together with its tests, whose imports do not count.
func SortedImports(pass *analysis.Pass) []*types.Package {
	paths := Imports(pass)
	list := slices.DeleteFunc(slices.Clone(pass.Pkg.Imports()), func(pkg *types.Package) bool { return paths[pkg.Path()] == nil })
	slices.SortFunc(list, func(a, b *types.Package) int { return strings.Compare(a.Path(), b.Path()) })
	return list
}
