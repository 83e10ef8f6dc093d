package registrations

import (
	"bytes"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/gosrc/source"
)

// outsiders are the Go files of a module that are no part of one package's program:
// those of other commands and libraries, and those for other platforms. No pass has parsed them.
type outsiders struct {
	pass  *analysis.Pass
	units []*ir.Unit

	isRead bool
	texts  [][]byte
	// matching has the texts that match each pattern.
	matching map[*regexp.Regexp][][]byte
	// unreadable says that some may be missing, so that nothing can be ruled out.
	unreadable bool
}

// mention reports whether any of them has a function's name in its text. That errs only towards "it is used".
func (o *outsiders) mention(fn *ir.Func) bool {
	o.readOnce()
	return o.unreadable || slices.ContainsFunc(o.texts, func(text []byte) bool { return bytes.Contains(text, []byte(fn.Name)) })
}

// match reports whether one of them that may import the package matches both patterns. The first should rule out most.
func (o *outsiders) match(rare, other *regexp.Regexp) bool {
	if o.pass.Pkg.Name() == "main" {
		return false
	}
	o.readOnce()
	if _, isSearched := o.matching[rare]; !isSearched {
		o.matching[rare] = slices.DeleteFunc(slices.Clone(o.texts), func(text []byte) bool { return !rare.Match(text) })
	}
	return slices.ContainsFunc(o.matching[rare], other.Match)
}

func (o *outsiders) readOnce() {
	if !o.isRead {
		o.isRead, o.unreadable, o.matching = true, o.read() != nil, make(map[*regexp.Regexp][][]byte)
	}
}

func (o *outsiders) read() error {
	inProgram := make(map[string]bool)
	for _, unit := range o.units {
		for _, fn := range unit.Content().Funcs {
			inProgram[path.Join(unit.Path, fn.File)] = true
		}
	}
	module := source.Module(o.pass)
	dir, known := source.PackageDir(o.pass, module)
	if !known {
		return fs.ErrNotExist
	}
	return fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		base := entry.Name()
		if entry.IsDir() && source.HoldsNoPackages(base) {
			return fs.SkipDir
		}
		if entry.IsDir() || !strings.HasSuffix(base, ".go") || strings.HasSuffix(base, "_test.go") || inProgram[path.Join(module, name)] {
			return nil
		}
		text, err := o.pass.ResultOf[Scoping].(*Scope).ReadFile(filepath.Join(dir, name))
		o.texts = append(o.texts, text)
		return err
	})
}
