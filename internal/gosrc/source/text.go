package source

import (
	"go/scanner"
	"go/token"
	"slices"
)

// This file has what is known of source before any pass has parsed it.

// HoldsNoPackages reports whether ./... passes over a directory, or would find nothing of the user's there.
func HoldsNoPackages(base string) bool {
	return base[0] == '.' || base[0] == '_' || slices.Contains([]string{"testdata", "vendor", "node_modules"}, base)
}

// TokenLen returns the length of the name, literal, operator or comment that a line's text starts with.
func TokenLen(text []byte) int {
	var words scanner.Scanner
	words.Init(token.NewFileSet().AddFile("", -1, len(text)), text, nil, scanner.ScanComments)
	_, kind, literal := words.Scan()
	if literal == "" {
		literal = kind.String()
	}
	return min(len(literal), len(text))
}
