package source

import (
	"go/ast"
	"io/fs"
	"path"
	"strings"
)

// EmbedPatterns returns those of the go:embed directives in some comments.
func EmbedPatterns(docs []*ast.CommentGroup) []string {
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

// EmbeddedNames returns the files that the patterns embed, by the rules of package embed.
func EmbeddedNames(dir fs.FS, patterns []string) []string {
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
