// Package check holds what the checks have in common.
package check

import (
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/passes/export"
)

// New returns a check. It reports what find returns, and whatever earlier passes
// found that bears its name. The text of the package's doc.go is its documentation.
func New(name, docGo string, find func(*analysis.Pass, *fragment.Package) []finding.Finding) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name:       name,
		Doc:        extractDoc(docGo, name),
		Requires:   []*analysis.Analyzer{export.Analyzer},
		ResultType: reflect.TypeFor[finding.Used](),
		Run: func(pass *analysis.Pass) (any, error) {
			pkg := pass.ResultOf[export.Analyzer].(*fragment.Package)
			return finding.Report(pass, pkg.Ignores, slices.Concat(pkg.Findings, find(pass, pkg))), nil
		},
	}
}

// extractDoc returns the comment text that follows "name: " in a doc.go.
func extractDoc(source, name string) string {
	_, doc, _ := strings.Cut(strings.ReplaceAll(source, "\r\n", "\n"), "// "+name+": ")
	doc, _, _ = strings.Cut(doc, "\npackage ")
	return strings.NewReplacer("\n// ", "\n", "\n//", "\n").Replace(doc)
}
