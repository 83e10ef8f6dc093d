package lower

import (
	"go/ast"
	"go/types"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/toolvet/toolvet/internal/eval/ir"
)

// maxEmbedded is the size of the largest embedded file that is read, and of all those of one embed.FS together.
const maxEmbedded = 1 << 20

// embedded returns the value of a go:embed variable, or nil if v is not one.
// An embed.FS is a struct whose field "files" maps each name to its text.
//
// Files are read directly, since drivers do not offer them. That is safe under
// go vet, whose cache key covers a package's embedded files.
func (l *lowerer) embedded(v *types.Var, docs ...*ast.CommentGroup) *ir.Node {
	patterns := embedPatterns(docs)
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
	names := embeddedNames(dir, patterns)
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

func embedPatterns(docs []*ast.CommentGroup) []string {
	var patterns []string
	for _, doc := range docs {
		if doc == nil {
			continue
		}
		for _, c := range doc.List {
			if d, ok := ast.ParseDirective(c.Slash, c.Text); ok && d.Tool == "go" && d.Name == "embed" {
				args, _ := d.ParseArgs() // the go command has reported any that is malformed
				for _, arg := range args {
					patterns = append(patterns, arg.Arg)
				}
			}
		}
	}
	return patterns
}

// embeddedNames returns the files that the patterns embed, by the rules of package embed.
func embeddedNames(dir fs.FS, patterns []string) []string {
	var names []string
	for _, pattern := range patterns {
		pattern, all := strings.CutPrefix(pattern, "all:")
		matches, _ := fs.Glob(dir, pattern)
		for _, match := range matches {
			_ = fs.WalkDir(dir, match, func(name string, entry fs.DirEntry, err error) error {
				hidden := name != match && !all && strings.ContainsAny(path.Base(name)[:1], "._")
				switch {
				case err != nil:
					return err
				case hidden && entry.IsDir():
					return fs.SkipDir
				case !hidden && entry.Type().IsRegular():
					names = append(names, name)
				}
				return nil
			})
		}
	}
	return names
}
