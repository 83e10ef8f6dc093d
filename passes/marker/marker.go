package marker

import (
	_ "embed"
	"fmt"
	"go/ast"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/gosrc/source"
	markers "github.com/toolvet/toolvet/internal/marker"
	"github.com/toolvet/toolvet/internal/marker/directive"
	"github.com/toolvet/toolvet/passes/description"
	"github.com/toolvet/toolvet/passes/graph"
	"github.com/toolvet/toolvet/passes/internal/check"
	"github.com/toolvet/toolvet/passes/jsontype"
	"github.com/toolvet/toolvet/passes/schematag"
	"github.com/toolvet/toolvet/passes/sdkschema"
	"github.com/toolvet/toolvet/passes/signature"
	"github.com/toolvet/toolvet/passes/toolname"
)

//go:embed doc.go
var doc string

// Analyzer is the marker check.
var Analyzer = check.New("marker", doc, find)

// judged lists the checks whose ignore directives can be known to be idle. What
// portability finds depends on its targets, so one for that may serve another run.
var judged = []*analysis.Analyzer{
	signature.Analyzer, description.Analyzer, jsontype.Analyzer, schematag.Analyzer, toolname.Analyzer, sdkschema.Analyzer, graph.Analyzer,
}

func init() { Analyzer.Requires = append(Analyzer.Requires, judged...) }

// find reports idle ignore directives. The other faults are found as directives are read.
func find(pass *analysis.Pass, pkg *fragment.Package) []finding.Finding {
	var findings []finding.Finding
	for _, ignore := range pkg.Ignores {
		idle := ignore.Check == "marker" && !ignore.Covers(pkg.Findings)
		for _, a := range judged {
			idle = idle || a.Name == ignore.Check && !pass.ResultOf[a].(finding.Used)[ignore.Pos]
		}
		if idle && !mayServeImporter(pass, pkg, ignore) {
			findings = append(findings, finding.Finding{
				Pos:        ignore.Pos,
				Message:    fmt.Sprintf("%signore %s has nothing to ignore; remove it", directive.Prefix, ignore.Check),
				Unsilenced: true,
			})
		}
	}
	return findings
}

// mayServeImporter reports whether an ignore directive is on a type or field that
// no tool of this package uses. A tool in another package may.
func mayServeImporter(pass *analysis.Pass, pkg *fragment.Package, ignore finding.Ignore) bool {
	onType := false
	for group, owner := range markers.Owners(source.FileOf(pass, ignore.Pos)) {
		if _, isFunc := owner.(*ast.FuncDecl); !isFunc && group.Pos() <= ignore.Pos && ignore.Pos < group.End() {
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
