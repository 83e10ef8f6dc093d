// Package check holds what the checks have in common.
package check

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/fault"
	"github.com/toolvet/toolvet/internal/gosrc/source"
)

// A Finder holds the rules of one check.
type Finder func(*analysis.Pass, *fragment.Package) []finding.Finding

// A Result is what a check tells the passes that require it.
type Result struct {
	// Fatal holds the findings that stop the export, whether or not they were silenced.
	Fatal []finding.Finding
	// Used holds the ignore directives that silenced something.
	Used finding.Used

	// Diagnostics holds all that the check has to report, notes included.
	Diagnostics []analysis.Diagnostic

	check string
}

// ReportNotes reports the notes. A driver that cannot set the check's flag calls it.
func (r *Result) ReportNotes(pass *analysis.Pass) { r.report(pass, true) }

// Unreported returns the check's name and its findings, less notes, for a driver to count in a package that was only imported.
func (r *Result) Unreported() (string, []analysis.Diagnostic) {
	return r.check, slices.DeleteFunc(slices.Clone(r.Diagnostics), isNote)
}

func (r *Result) report(pass *analysis.Pass, notes bool) {
	for _, d := range r.Diagnostics {
		if isNote(d) == notes {
			pass.Report(d)
		}
	}
}

func isNote(d analysis.Diagnostic) bool { return d.Category == finding.Note.String() }

// New returns a check that reports what find returns. The text of the package's doc.go is its documentation.
//
// The package comes from input, which is the schemas pass or the export pass. A
// check that can stop the export must take the first, because the second requires it.
func New(name, docGo string, input *analysis.Analyzer, find Finder) *analysis.Analyzer {
	return reporter(name, docGo, input, func(pass *analysis.Pass) *Result {
		return judge(pass, name, input, find, make(map[string]bool))
	})
}

// Once is like [New], for a check of registrations. An importer may see the same registration again, and know
// more of it. So each finding is reported by the first package that has it, which tells the others in a fact.
//
// The analysis API wants a type of fact for each analyzer, so Tag is any type that no other check gives.
// The fact belongs to a pass of its own, which leaves the check itself free of facts for tests to expect.
func Once[Tag any](name, docGo string, input *analysis.Analyzer, find Finder) *analysis.Analyzer {
	finder := &analysis.Analyzer{
		Name:       name + "findings",
		Doc:        "find what the " + name + " check reports",
		Requires:   []*analysis.Analyzer{input},
		FactTypes:  []analysis.Fact{new(judged[Tag])},
		ResultType: reflect.TypeFor[*Result](),
		Run: fault.Guard(func(pass *analysis.Pass) (any, error) {
			if source.Module(pass) == "" {
				return new(Result), nil
			}
			known := make(map[string]bool)
			for _, imported := range pass.Pkg.Imports() {
				// go vet analyses a package together with its tests, whose imports do not count.
				if fact := new(judged[Tag]); pass.ImportPackageFact(imported, fact) && source.Imports(pass)[imported.Path()] != nil {
					for _, id := range fact.Findings {
						known[id] = true
					}
				}
			}
			result := judge(pass, name, input, find, known)
			if len(known) > 0 && source.Local(pass) {
				pass.ExportPackageFact(&judged[Tag]{slices.Sorted(maps.Keys(known))})
			}
			return result, nil
		}),
	}
	return reporter(name, docGo, finder, func(pass *analysis.Pass) *Result { return pass.ResultOf[finder].(*Result) })
}

// judged lists the findings of one check in a package and in all that it imports.
type judged[Tag any] struct{ Findings []string }

func (*judged[Tag]) AFact()         {}
func (*judged[Tag]) String() string { return "judged" }

func judge(pass *analysis.Pass, name string, input *analysis.Analyzer, find Finder, known map[string]bool) *Result {
	pkg := pass.ResultOf[input].(*fragment.Package)
	findings := find(pass, pkg)
	sieve := &finding.Sieve{Pass: pass, Check: name, Ignores: pkg.Ignores, Neighbours: pkg.Neighbours, Judged: known}
	result := &Result{check: name}
	result.Diagnostics, result.Used = sieve.Sift(findings)
	result.Fatal = slices.DeleteFunc(slices.Clone(findings), func(f finding.Finding) bool { return !f.Fatal })
	return result
}

func reporter(name, docGo string, required *analysis.Analyzer, resultOf func(*analysis.Pass) *Result) *analysis.Analyzer {
	var showNotes bool
	a := &analysis.Analyzer{
		Name:       name,
		Doc:        extractDoc(docGo, name),
		Requires:   []*analysis.Analyzer{required},
		ResultType: reflect.TypeFor[*Result](),
		Run: fault.Guard(func(pass *analysis.Pass) (any, error) {
			result := resultOf(pass)
			result.report(pass, false)
			if showNotes {
				result.ReportNotes(pass)
			}
			return result, nil
		}),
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
