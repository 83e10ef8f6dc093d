package load

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// This file keeps a stale generated file from getting in the way of its own replacement.

// Generated is the name of the files that toolvet gen writes.
const Generated = "toolvet_gen.go"

var generatedHeader = regexp.MustCompile(`(?m)^// Code generated .* DO NOT EDIT\.\r?$`)

// IsBlank reports whether a file has nothing in it, as after an interrupted write.
func IsBlank(text []byte) bool { return len(bytes.Trim(text, "\ufeff \t\r\n\x00")) == 0 }

// IsGenerated reports whether a file of that name holds nothing that a person wrote.
func IsGenerated(text []byte) bool { return generatedHeader.Match(text) || IsBlank(text) }

func isAboutGenerated(err packages.Error) bool { return strings.Contains(err.Pos+err.Msg, Generated) }

// hideBrokenGenerated returns an overlay without the generated files that the go command refuses, such as one
// with the package's old name. It returns nil if there are none.
func hideBrokenGenerated(roots []*packages.Package) (hidden map[string][]byte) {
	for p := range packages.Postorder(roots) {
		if !slices.ContainsFunc(p.Errors, isAboutGenerated) {
			continue
		}
		name := filepath.Join(p.Dir, Generated)
		if text, err := os.ReadFile(name); err == nil && IsGenerated(text) {
			if hidden == nil {
				hidden = make(map[string][]byte)
			}
			hidden[name] = []byte("//go:build ignore\n\npackage ignored\n")
		}
	}
	return hidden
}
