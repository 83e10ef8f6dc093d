package load

import (
	"go/build"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/gosrc/source"
)

// SkippedModules returns the modules that a pattern such as ./... seems to cover, but that the go command
// leaves out, since they are not the main one. Their directories are relative to dir. named has those of the packages that it has matched.
func SkippedModules(dir string, patterns, named []string) (skipped []string) {
	for _, pattern := range packagePatterns(patterns, dir) {
		top, isTree := strings.CutSuffix(filepath.ToSlash(pattern), "/...")
		if !isTree || !build.IsLocalImport(top) && !filepath.IsAbs(top) {
			continue
		}
		top, _ = filepath.Abs(inDir(dir, top)) // the go command has worked there
		var modules []string
		_ = filepath.WalkDir(top, func(name string, entry fs.DirEntry, err error) error {
			switch base := filepath.Base(name); {
			case err != nil: // the go command cannot read it either
			case entry.IsDir() && name != top && source.HoldsNoPackages(base):
				return fs.SkipDir
			case base == "go.mod":
				modules = append(modules, filepath.Dir(name))
			}
			return nil //nolint:nilerr // What cannot be read is passed over.
		})
		for _, module := range modules {
			if name := filepath.ToSlash(Relative(module, dir)); !hasPackage(module, modules, named) && !slices.Contains(skipped, name) {
				skipped = append(skipped, name)
			}
		}
	}
	return skipped
}

// hasPackage reports whether any of some directories is in a module, and not in another inside it.
func hasPackage(module string, modules, dirs []string) bool {
	holds := func(parent, dir string) bool {
		return strings.HasPrefix(dir+string(filepath.Separator), parent+string(filepath.Separator))
	}
	return slices.ContainsFunc(dirs, func(dir string) bool {
		return holds(module, dir) && !slices.ContainsFunc(modules, func(inner string) bool { return len(inner) > len(module) && holds(inner, dir) })
	})
}
