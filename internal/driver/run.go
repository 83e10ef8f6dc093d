package driver

import (
	"cmp"
	"context"
	"errors"
	"go/token"
	"maps"
	"os"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/checklist"
	"github.com/toolvet/toolvet/internal/driver/load"
	"github.com/toolvet/toolvet/internal/fault"
	"github.com/toolvet/toolvet/internal/framework"
	"github.com/toolvet/toolvet/passes/export"
)

// A Result is what a run found.
type Result struct {
	Findings []Finding // in source order
	// Hidden has the notes that were not asked for.
	Hidden    []Finding
	Fragments []*fragment.Fragment
	Packages  []fragment.Loaded // those that were named
	// Dirs gives the directory of each package that was loaded, by import path.
	Dirs map[string]string
	// Modules gives the module of each, but for those of the standard library.
	Modules map[string]string
	// Unread lists the libraries of tools that the named packages import, and that toolvet does not read.
	Unread []string
	// Imported has the findings in the user's packages that were not named, but are imported. They are in no order.
	Imported []Finding
}

// A Finding is a diagnostic, with positions in place of offsets.
type Finding struct {
	Check string
	// Package is the path of the package whose analysis gave it.
	Package  string
	Level    finding.Level
	Position token.Position
	Message  string
	Fix      *Fix
	// Withheld says why a fix that the check suggests is not offered, if that is so.
	Withheld string
}

// A Fix is a set of edits that belong together.
type Fix struct {
	Message string
	Edits   []Edit
}

// An Edit replaces the bytes between two positions in one file.
type Edit struct {
	Start, End token.Position
	Text       string
}

// Run loads the packages that match the patterns, and runs the checks and the final pass on them.
// After a fault of toolvet's own, it returns that as its error together with the result.
func Run(ctx context.Context, cfg load.Config, checks []*analysis.Analyzer, patterns []string) (*Result, error) {
	roots, err := load.Packages(ctx, cfg, patterns...)
	if err != nil {
		return nil, err
	}
	return Check(roots, checks, os.ReadFile)
}

// Check is [Run] for packages that are loaded. A pass reads any file of the user's with the given function, so that it can offer a fix there.
func Check(roots []*packages.Package, checks []*analysis.Analyzer, readFile func(name string) ([]byte, error)) (*Result, error) {
	return checkWith(roots, checks, readWith(readFile))
}

// checkWith runs the checks with some wrappers inside the usual ones.
func checkWith(roots []*packages.Package, checks []*analysis.Analyzer, wrappers ...func(fault.Run) fault.Run) (*Result, error) {
	var faults faults
	imported := newImported(roots, checks)
	wrappers = append(wrappers, shareObjectFacts(), imported.collect, faults.survive)
	result, err := Analyze(roots, adapt(append(slices.Clip(checks), export.Analyzer), wrappers...))
	if err != nil {
		return nil, errors.Join(faults.err(), err)
	}
	result.Findings, result.Imported = slices.DeleteFunc(result.Findings, faults.mayHaveCaused), slices.Collect(maps.Keys(imported.findings))
	return result, faults.err()
}

// Analyze runs analyzers, among which is the final pass, on packages from any loader.
func Analyze(roots []*packages.Package, analyzers []*analysis.Analyzer) (*Result, error) {
	graph, err := checker.Analyze(analyzers, roots, nil)
	if err != nil {
		return nil, err
	}
	result := &Result{Dirs: make(map[string]string), Modules: make(map[string]string)}
	for action := range graph.All() { // causes come before the failures that follow from them
		if action.Err != nil {
			return nil, action.Err
		}
		result.Dirs[action.Package.PkgPath] = action.Package.Dir
	}
	for p := range packages.Postorder(roots) {
		if p.Module != nil {
			result.Modules[p.PkgPath] = p.Module.Path
		}
	}
	for _, action := range graph.Roots {
		if declared, ok := action.Result.(*fragment.Package); ok && declared.Own != nil && action.Package.ForTest == "" {
			result.Packages = append(result.Packages, fragment.Loaded{Package: action.Package, Declared: declared})
			result.Fragments = append(append(result.Fragments, declared.Inherited...), declared.Own)
			for path := range action.Package.Imports {
				if library := framework.Unread(path); library != "" && !slices.Contains(result.Unread, library) {
					result.Unread = append(result.Unread, library)
				}
			}
		}
		for _, d := range action.Diagnostics {
			result.Findings = append(result.Findings, newFinding(action, d))
		}
		result.Hidden = append(result.Hidden, hiddenNotes(action)...)
	}
	slices.Sort(result.Unread)
	result.Fragments = fragment.Unique(result.Fragments)
	result.Findings, result.Hidden = inOrder(result.Findings), inOrder(result.Hidden)
	return result, nil
}

func hiddenNotes(action *checker.Action) (notes []Finding) {
	isNote := func(d analysis.Diagnostic) bool { return d.Category == finding.Note.String() }
	if noted, ok := action.Result.(noter); ok && !slices.ContainsFunc(action.Diagnostics, isNote) {
		noted.ReportNotes(&analysis.Pass{Report: func(d analysis.Diagnostic) { notes = append(notes, newFinding(action, d)) }})
	}
	return notes
}

// inOrder sorts findings by their places, and drops those that repeat another.
func inOrder(findings []Finding) []Finding {
	order := func(a, b Finding) int {
		return cmp.Or(
			cmp.Compare(a.Position.Filename, b.Position.Filename), cmp.Compare(a.Position.Line, b.Position.Line),
			cmp.Compare(a.Position.Column, b.Position.Column), cmp.Compare(a.Check, b.Check), cmp.Compare(a.Message, b.Message),
		)
	}
	// A package and its test variant find the same things. The second may know better than to offer a fix.
	edits := func(f Finding) int {
		if f.Fix == nil {
			return 0
		}
		return len(f.Fix.Edits)
	}
	slices.SortFunc(findings, func(a, b Finding) int { return cmp.Or(order(a, b), edits(a)-edits(b)) })
	return onceALine(slices.CompactFunc(findings, func(a, b Finding) bool { return order(a, b) == 0 }))
}

// onceALine drops the findings that other packages have on the same line, for the checks that ask for that.
func onceALine(findings []Finding) []Finding {
	type key struct {
		check, file string
		line        int
	}
	reporter := make(map[key]string)
	return slices.DeleteFunc(findings, func(f Finding) bool {
		k := key{f.Check, f.Position.Filename, f.Position.Line}
		reporter[k] = cmp.Or(reporter[k], f.Package)
		return reporter[k] != f.Package && slices.ContainsFunc(checklist.Others, func(c checklist.Check) bool { return c.Name == f.Check && c.OnceALine })
	})
}

func newFinding(action *checker.Action, d analysis.Diagnostic) Finding {
	fset := action.Package.Fset
	f := Finding{Check: action.Analyzer.Name, Position: fset.Position(d.Pos), Message: d.Message, Package: action.Package.PkgPath}
	f.Level, _ = finding.ParseLevel(d.Category)
	for _, fix := range d.SuggestedFixes {
		f.Fix = &Fix{Message: fix.Message}
		for _, edit := range fix.TextEdits {
			start, end := fset.PositionFor(edit.Pos, false), fset.PositionFor(edit.End, false)
			if !isSourceOf(action.Package, start.Filename) {
				f.Fix, f.Withheld = nil, "it is in a file that imports \"C\", of which toolvet sees only cgo's copy"
				return f
			}
			f.Fix.Edits = append(f.Fix.Edits, Edit{start, end, string(edit.NewText)})
		}
		// The edits come in the order in which their files happened to be parsed.
		slices.SortStableFunc(f.Fix.Edits, func(a, b Edit) int { return strings.Compare(a.Start.Filename, b.Start.Filename) })
	}
	return f
}

// NamedDirs returns the directories of the packages that were named.
func (r *Result) NamedDirs() (dirs []string) {
	for _, p := range r.Packages {
		dirs = append(dirs, p.Dir)
	}
	return dirs
}

// isSourceOf reports whether a file is one that a package, or any that it imports, was written in.
func isSourceOf(pkg *packages.Package, name string) bool {
	for p := range packages.Postorder([]*packages.Package{pkg}) {
		if slices.Contains(p.GoFiles, name) {
			return true
		}
	}
	return false
}
