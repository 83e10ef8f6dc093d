package registrations

import (
	"go/ast"
	"reflect"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/discover/track"
	"github.com/toolvet/toolvet/internal/eval/lower"
)

// Scoping gives the scope of the evaluation, which is everything. toolvet's own driver replaces its result.
var Scoping = &analysis.Analyzer{
	Name:       "scoping",
	Doc:        "say how much of a package is to be evaluated, for other passes",
	Run:        func(*analysis.Pass) (any, error) { return new(Scope), nil },
	ResultType: reflect.TypeFor[*Scope](),
}

// A Scope limits an evaluation. With Files set, its facts are incomplete and must not be kept.
type Scope struct {
	// Files, unless it is nil, leaves out each function that uses nothing from these files.
	Files []string
	// WithEffects says that the effects of handlers will be shown. A command then calls again each imported
	// handler whose URLs or commands depend on what it is given, such as a base address.
	WithEffects bool
	// IsStale, unless it is nil, reports whether the result is no longer wanted.
	IsStale func() bool
}

func (s *Scope) narrow(pass *analysis.Pass, in *track.Input) {
	in.IsStale = s.IsStale
	if s.Files == nil {
		return
	}
	in.Focus = make(map[string]bool)
	for _, file := range pass.Files {
		if !slices.Contains(s.Files, pass.Fset.File(file.FileStart).Name()) {
			continue
		}
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && pass.TypesInfo.Defs[fn.Name] != nil {
				in.Focus[lower.ID(pass.TypesInfo.Defs[fn.Name])] = true
			}
		}
	}
}
