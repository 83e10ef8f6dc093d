package source

import (
	"cmp"
	"fmt"
	"go/token"
	"path/filepath"
	"strings"

	"golang.org/x/tools/go/analysis"
)

// A Place is a position that means the same on every machine.
type Place struct {
	Package string `json:"package"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	Col     int    `json:"col"`
}

func (p Place) String() string { return fmt.Sprintf("%s/%s:%d:%d", p.Package, p.File, p.Line, p.Col) }

// Compare orders places by package, file, line and column.
func (p Place) Compare(q Place) int {
	return cmp.Or(cmp.Compare(p.Package, q.Package), cmp.Compare(p.File, q.File), cmp.Compare(p.Line, q.Line), cmp.Compare(p.Col, q.Col))
}

// PlaceOf returns the place of a position in the package under analysis.
func PlaceOf(pass *analysis.Pass, pos token.Pos) Place {
	position := pass.Fset.Position(pos)
	return Place{Package: pass.Pkg.Path(), File: filepath.Base(position.Filename), Line: position.Line, Col: position.Column}
}

// PackageDir returns the directory of a package in the same module as that under analysis, and whether it can be told.
func PackageDir(pass *analysis.Pass, pkg string) (string, bool) {
	own, isInModule := strings.CutPrefix(pass.Pkg.Path()+"/", Module(pass)+"/")
	other, isInSame := strings.CutPrefix(pkg+"/", Module(pass)+"/")
	files := Files(pass)
	if !isInModule || !isInSame || !Local(pass) || len(files) == 0 {
		return "", false
	}
	dir := filepath.Dir(pass.Fset.Position(files[0].Package).Filename)
	return filepath.Join(dir, strings.Repeat("../", strings.Count(own, "/")), other), true
}

// PosOf returns a position that every driver prints as a place in another package of the module, or else [token.NoPos].
//
// go vet has not parsed that package. So the position is in an empty file, which is renamed as by a line directive.
func PosOf(pass *analysis.Pass, place Place) token.Pos {
	dir, known := PackageDir(pass, place.Package)
	if !known {
		return token.NoPos
	}
	return PosIn(pass.Fset, dir, place)
}

// PosIn is like [PosOf], for a place in any package whose directory is known.
func PosIn(fset *token.FileSet, dir string, place Place) token.Pos {
	name := filepath.Join(dir, place.File)
	file := fset.AddFile(name, -1, 1)
	file.AddLineColumnInfo(0, name, place.Line, place.Col)
	return file.Pos(0)
}
