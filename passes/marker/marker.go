package marker

import (
	_ "embed"
	"fmt"
	"go/ast"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/driver/checklist"
	"github.com/toolvet/toolvet/internal/gosrc/source"
	markers "github.com/toolvet/toolvet/internal/marker"
	"github.com/toolvet/toolvet/internal/marker/directive"
	"github.com/toolvet/toolvet/passes/directives"
	"github.com/toolvet/toolvet/passes/export"
	"github.com/toolvet/toolvet/passes/internal/check"
)

//go:embed doc.go
var doc string

// Analyzer is the marker check.
var Analyzer = check.New(checklist.Marker, doc, export.Analyzer, find)

func init() {
	Analyzer.Requires = append(Analyzer.Requires, directives.Analyzer)
	for _, other := range checklist.Others {
		if other.Analyzer != nil {
			Analyzer.Requires = append(Analyzer.Requires, other.Analyzer)
		}
	}
}

// find adds the faults of ignore directives to those that package marker found as it read the others.
func find(pass *analysis.Pass, pkg *fragment.Package) []finding.Finding {
	declared := pass.ResultOf[directives.Analyzer].(*markers.Package)
	findings := slices.Concat(pkg.MarkerFindings, declared.MisusedIgnores(checklist.Names()))
	var idle []finding.Finding
	for _, ignore := range pkg.Ignores {
		if isIdle(pass, ignore, findings) && !mayServeImporter(pass, pkg, ignore) {
			idle = append(idle, finding.Finding{
				Pos:        ignore.Pos,
				Message:    fmt.Sprintf("%signore %s has nothing to ignore; remove it", directive.Prefix, ignore.Check),
				Unsilenced: true,
			})
		}
	}
	return append(findings, idle...)
}

// isIdle reports whether an ignore directive certainly silences nothing. One for
// a check that takes options may serve a run with other options.
func isIdle(pass *analysis.Pass, ignore finding.Ignore, own []finding.Finding) bool {
	if ignore.Check == checklist.Marker {
		return !ignore.Covers(own)
	}
	for _, other := range checklist.Others {
		if other.Name == ignore.Check && other.Analyzer != nil {
			return !pass.ResultOf[other.Analyzer].(*check.Result).Used[ignore.Pos]
		}
	}
	return false
}

// mayServeImporter reports whether an ignore directive is on a type or field that
// no tool of this package uses. A tool in another package may.
func mayServeImporter(pass *analysis.Pass, pkg *fragment.Package, ignore finding.Ignore) bool {
	onType := false
	for group, owner := range markers.Owners(source.FileOf(pass, ignore.Pos)) {
		_, isFunc := owner.(*ast.FuncDecl)
		if _, isFile := owner.(*ast.File); !isFunc && !isFile && group.Pos() <= ignore.Pos && ignore.Pos < group.End() {
			onType = true
		}
	}
	for _, e := range pkg.Entries {
		for _, result := range e.Results() {
			for _, f := range result.Fields {
				if f.Syntax != nil && ignore.Start <= f.Var.Pos() && f.Var.Pos() <= ignore.End {
					return false
				}
			}
		}
	}
	return onType && pass.Pkg.Name() != "main"
}
