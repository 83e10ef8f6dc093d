package load

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/toolvet/toolvet/internal/gosrc/genfile"
)

// This file keeps a stale generated file from getting in the way of its own replacement.

func isAboutGenerated(err packages.Error) bool {
	return strings.Contains(err.Pos+err.Msg, genfile.Name)
}

// hideBrokenGenerated returns an overlay without the generated files that the go command refuses, such as one
// with the package's old name. It returns nil if there are none.
func hideBrokenGenerated(roots []*packages.Package) (hidden map[string][]byte) {
	for p := range packages.Postorder(roots) {
		if !slices.ContainsFunc(p.Errors, isAboutGenerated) {
			continue
		}
		name := filepath.Join(p.Dir, genfile.Name)
		if text, err := os.ReadFile(name); err == nil && genfile.IsGenerated(text) {
			if hidden == nil {
				hidden = make(map[string][]byte)
			}
			hidden[name] = []byte("//go:build ignore\n\npackage ignored\n")
		}
	}
	return hidden
}
