package lower

import (
	"go/ast"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/gosrc/source"
)

// maxEmbedded is the size of the largest embedded file that is read, and of all those of one embed.FS together.
const maxEmbedded = 1 << 20

// embedded returns the value of a go:embed variable, or nil if v is not one.
// An embed.FS is a struct whose field "files" maps each name to its text.
//
// Files are read directly, since drivers do not offer them. That is safe under
// go vet, whose cache key covers a package's embedded files.
func (l *lowerer) embedded(v *types.Var, docs ...*ast.CommentGroup) *ir.Node {
	patterns := source.EmbedPatterns(docs)
	if patterns == nil {
		return nil
	}
	dir := os.DirFS(filepath.Dir(l.fset.Position(v.Pos()).Filename))
	budget := int64(maxEmbedded)
	read := func(name string) *ir.Node {
		if info, err := fs.Stat(dir, name); err == nil && info.Size() <= budget {
			if data, err := fs.ReadFile(dir, name); err == nil {
				budget -= info.Size()
				return &ir.Node{Op: ir.OpString, Pos: v.Pos(), Text: string(data)}
			}
		}
		return unknown(v.Pos(), "an embedded file of more than 1 MiB")
	}
	names := source.EmbeddedNames(dir, patterns)
	if t := l.conv.Type(v.Type()); t.Kind == ir.Struct {
		files := &ir.Node{Op: ir.OpMap}
		for _, name := range names {
			files.Args = append(files.Args, &ir.Node{Op: ir.OpString, Text: name}, read(name))
		}
		return &ir.Node{Op: ir.OpStruct, Type: t, Args: []*ir.Node{files}, Extra: &ir.Extra{Keys: []string{"files"}}}
	}
	if len(names) != 1 {
		return unknown(v.Pos(), "an embedded file that is missing")
	}
	return l.convert(read(names[0]), types.Typ[types.String], v.Type())
}
