package load

import (
	"bytes"
	"fmt"
	"go/build/constraint"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/toolvet/toolvet/internal/gosrc/source"
)

// This file tells whether the go command would list the same packages as before, without asking it.

// A layout has, by file, all that can bear on the list: the header of a Go file, and the size and time of any other, which may be go.mod or be embedded.
type layout map[string]string

// stamps keeps the header of each Go file, for as long as the file has the same size and time.
type stamps map[string]stamped

type stamped struct {
	stamp, header string
	// embeds has the patterns of the file's go:embed directives.
	embeds []string
}

func (s stamps) survey(dirs []string, unsaved map[string][]byte) layout {
	found := make(layout)
	for _, top := range dirs {
		_ = filepath.WalkDir(top, func(name string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil: // the go command cannot read it either
			case entry.IsDir() && name != top && source.HoldsNoPackages(entry.Name()):
				return fs.SkipDir
			case !entry.IsDir() && !isEditorsOwn(entry.Name()):
				found[name] = s.describe(name)
				found.addEmbedded(name, s[name].embeds)
			}
			return nil //nolint:nilerr // What cannot be read is passed over.
		})
	}
	for dir := dirs[0]; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		found[filepath.Join(dir, "go.work")] = stampOf(filepath.Join(dir, "go.work"))
	}
	for name, text := range unsaved {
		found[name] = headerOf(name, text)
		found.addEmbedded(name, embedsOf(text))
	}
	return found
}

// addEmbedded adds the files that a Go file embeds. They may be hidden, or lie in a folder that holds no package.
func (found layout) addEmbedded(goFile string, patterns []string) {
	dir := filepath.Dir(goFile)
	for _, name := range source.EmbeddedNames(os.DirFS(dir), patterns) {
		name = filepath.Join(dir, filepath.FromSlash(name))
		found["embedded "+name] = stampOf(name)
	}
}

// embedsOf returns the patterns of the go:embed directives in a Go file's text.
func embedsOf(text []byte) []string {
	if !bytes.Contains(text, []byte("//go:embed")) {
		return nil
	}
	file, _ := parser.ParseFile(token.NewFileSet(), "", text, parser.ParseComments|parser.SkipObjectResolution) // what parses will do
	return source.EmbedPatterns(file.Comments)
}

// isEditorsOwn reports whether a file is hidden or a backup, as those are that editors write while one types.
func isEditorsOwn(base string) bool {
	return base[0] == '.' || base[0] == '#' || strings.HasSuffix(base, "~")
}

func stampOf(name string) string {
	info, err := os.Stat(name)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}

func (s stamps) describe(name string) string {
	stamp := stampOf(name)
	if filepath.Ext(name) != ".go" {
		return stamp
	}
	known := s[name]
	if known.stamp != stamp {
		text, _ := os.ReadFile(name) // an empty text has a header that no Go file has
		known = stamped{stamp, headerOf(name, text), embedsOf(text)}
		s[name] = known
	}
	return known.header
}

// headerOf returns a Go file's package, build constraint and imports, and whether it makes its package's tests count.
func headerOf(name string, text []byte) string {
	file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.ImportsOnly|parser.ParseComments|parser.SkipObjectResolution)
	parts := []string{file.Name.Name, fmt.Sprint(err == nil, strings.HasSuffix(name, "_test.go") && hasDirective(text))}
	for _, spec := range file.Imports {
		parts = append(parts, spec.Path.Value)
	}
	for _, group := range file.Comments {
		for _, c := range group.List {
			if constraint.IsGoBuild(c.Text) || constraint.IsPlusBuild(c.Text) {
				parts = append(parts, c.Text)
			}
		}
	}
	return strings.Join(parts, "\n")
}
