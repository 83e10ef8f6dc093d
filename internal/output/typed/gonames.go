package typed

import (
	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/catalog/kinds"
)

// GoNames returns a function that names the Go types in the schemas of some packages' tools,
// which the document does not. See [Options].
func GoNames(packages []fragment.Loaded) func(tool string, isInput bool, path string) string {
	entries := make(map[string]*entry.Entry)
	for _, p := range packages {
		for _, e := range p.Declared.Entries {
			if e.Kind == kinds.Tool && e.Results() != nil {
				entries[e.Name] = e
			}
		}
	}
	return func(tool string, isInput bool, path string) string {
		e := entries[tool]
		switch {
		case e == nil:
			return ""
		case isInput:
			return e.Input.TypeNameAt(path)
		}
		return e.Output.TypeNameAt(path)
	}
}
