// Package rewrite makes fixes from places, which may be in another package of the module than the one under analysis.
//
// It goes by syntax alone. A driver that lets a pass read only its own files gets no fix for the others.
package rewrite

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/astutil"

	"github.com/toolvet/toolvet/internal/gosrc/source"
)

// A File is a source file that is to be edited.
type File struct {
	Syntax *ast.File
	text   []byte
	// parsed is the file in which Syntax has its positions, and target the same in the pass's own set.
	parsed, target *token.File
	names          map[ast.Node]*nameUses // see [File.namesIn]
}

// Files opens the files of one pass, each once.
type Files struct {
	Pass   *analysis.Pass
	byName map[string]*File
}

// At returns the file of a place, and the nodes that enclose it, innermost first. It returns nils if the file cannot be read.
func (files *Files) At(place source.Place) (*File, []ast.Node) {
	dir, known := source.PackageDir(files.Pass, place.Package)
	if !known || files.Pass.ReadFile == nil {
		return nil, nil
	}
	name := filepath.Join(dir, place.File)
	f, tried := files.byName[name]
	if !tried {
		if files.byName == nil {
			files.byName = make(map[string]*File)
		}
		f = files.open(name)
		files.byName[name] = f
	}
	if f == nil || place.Line < 1 || place.Line > f.parsed.LineCount() {
		return nil, nil
	}
	pos := f.parsed.LineStart(place.Line) + token.Pos(place.Col-1)
	path, _ := astutil.PathEnclosingInterval(f.Syntax, pos, pos+1)
	return f, path
}

func (files *Files) open(name string) *File {
	text, err := files.Pass.ReadFile(name)
	if err != nil {
		return nil
	}
	fset := token.NewFileSet()
	syntax, err := parser.ParseFile(fset, name, text, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil || ast.IsGenerated(syntax) {
		return nil
	}
	f := &File{Syntax: syntax, text: text, parsed: fset.File(syntax.FileStart), names: make(map[ast.Node]*nameUses)}
	for _, own := range files.Pass.Files {
		if file := files.Pass.Fset.File(own.FileStart); file.Name() == name && file.Size() == len(text) {
			f.target = file
		}
	}
	if f.target == nil {
		f.target = files.Pass.Fset.AddFile(name, -1, len(text))
		f.target.SetLinesForContent(text)
	}
	return f
}

// Text returns the source of a node.
func (f *File) Text(n ast.Node) string {
	return string(f.text[f.parsed.Offset(n.Pos()):f.parsed.Offset(n.End())])
}

// Replace returns the edit that puts some text between two positions of the file's syntax.
func (f *File) Replace(start, end token.Pos, text string) analysis.TextEdit {
	return analysis.TextEdit{Pos: f.target.Pos(f.parsed.Offset(start)), End: f.target.Pos(f.parsed.Offset(end)), NewText: []byte(text)}
}
