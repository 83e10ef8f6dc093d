// Package check holds what the checks have in common.
package check

import (
	"reflect"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/fragment"
)

// A Finder holds the rules of one check.
type Finder func(*analysis.Pass, *fragment.Package) []finding.Finding

// A Result is what a check tells the passes that require it.
type Result struct {
	// Fatal holds the findings that stop the export, whether or not they were silenced.
	Fatal []finding.Finding
	// Used holds the ignore directives that silenced something.
	Used finding.Used

	heldBack []analysis.Diagnostic
}

// ReportNotes reports the notes that the check has held back. A driver that cannot set the check's flag calls it.
func (r *Result) ReportNotes(pass *analysis.Pass) {
	for _, note := range r.heldBack {
		pass.Report(note)
	}
	r.heldBack = nil
}

// New returns a check that reports what find returns. The text of the package's doc.go is its documentation.
//
// The package comes from input, which is the schemas pass or the export pass. A
// check that can stop the export must take the first, because the second requires it.
func New(name, docGo string, input *analysis.Analyzer, find Finder) *analysis.Analyzer {
	var showNotes bool
	a := &analysis.Analyzer{
		Name:       name,
		Doc:        extractDoc(docGo, name),
		Requires:   []*analysis.Analyzer{input},
		ResultType: reflect.TypeFor[*Result](),
		Run: func(pass *analysis.Pass) (any, error) {
			pkg := pass.ResultOf[input].(*fragment.Package)
			findings := find(pass, pkg)
			result := new(Result)
			result.Used, result.heldBack = finding.Report(pass, pkg.Ignores, findings)
			if showNotes {
				result.ReportNotes(pass)
			}
			for _, f := range findings {
				if f.Fatal {
					result.Fatal = append(result.Fatal, f)
				}
			}
			return result, nil
		},
	}
	a.Flags.BoolVar(&showNotes, "notes", false, "also report notes, which are advice")
	return a
}

// extractDoc returns the comment text that follows "name: " in a doc.go.
func extractDoc(source, name string) string {
	_, doc, _ := strings.Cut(strings.ReplaceAll(source, "\r\n", "\n"), "// "+name+": ")
	doc, _, _ = strings.Cut(doc, "\npackage ")
	return strings.NewReplacer("\n// ", "\n", "\n//", "\n").Replace(doc)
}

// Elsewhere returns the words that say where a spot is, if a finding cannot be placed there because it is in another package.
func Elsewhere(pass *analysis.Pass, at entry.Spot) string {
	if at.Place.Package == "" || at.Place.Package == pass.Pkg.Path() {
		return ""
	}
	return " (at " + at.Place.String() + ")"
}
