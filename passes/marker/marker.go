package marker

import (
	_ "embed"
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/catalog/rule"
	markers "github.com/toolvet/toolvet/internal/discover/marker"
	"github.com/toolvet/toolvet/internal/discover/marker/directive"
	"github.com/toolvet/toolvet/internal/gosrc/source"
	"github.com/toolvet/toolvet/internal/schema"
	"github.com/toolvet/toolvet/passes/annotations"
	"github.com/toolvet/toolvet/passes/description"
	"github.com/toolvet/toolvet/passes/directives"
	"github.com/toolvet/toolvet/passes/export"
	"github.com/toolvet/toolvet/passes/generated"
	"github.com/toolvet/toolvet/passes/graph"
	"github.com/toolvet/toolvet/passes/handler"
	"github.com/toolvet/toolvet/passes/injection"
	"github.com/toolvet/toolvet/passes/internal/check"
	"github.com/toolvet/toolvet/passes/jsontype"
	"github.com/toolvet/toolvet/passes/protocol"
	"github.com/toolvet/toolvet/passes/resource"
	"github.com/toolvet/toolvet/passes/schematag"
	"github.com/toolvet/toolvet/passes/sdkschema"
	"github.com/toolvet/toolvet/passes/signature"
	"github.com/toolvet/toolvet/passes/stdio"
	"github.com/toolvet/toolvet/passes/toolname"
	"github.com/toolvet/toolvet/passes/unregistered"
)

//go:embed doc.go
var doc string

const name = "marker"

// Analyzer is the marker check.
var Analyzer = check.New(name, doc, export.Analyzer, find)

// others lists the checks that take no options. This check requires them, to see which ignore directives they use.
// The drivers take their list from its requirements, so a new check is added here.
var others = []*analysis.Analyzer{
	annotations.Analyzer, description.Analyzer, generated.Analyzer, graph.Analyzer, handler.Analyzer, injection.Analyzer,
	jsontype.Analyzer, protocol.Analyzer, resource.Analyzer, schematag.Analyzer, sdkschema.Analyzer, signature.Analyzer,
	stdio.Analyzer, toolname.Analyzer, unregistered.Analyzer,
}

func init() {
	Analyzer.Requires = slices.Concat(Analyzer.Requires, []*analysis.Analyzer{directives.Analyzer}, others)
}

// find adds the faults of ignore directives to those that package marker found as it read the others.
func find(pass *analysis.Pass, pkg *fragment.Package) []finding.Finding {
	declared := pass.ResultOf[directives.Analyzer].(*markers.Package)
	findings := slices.Concat(pkg.MarkerFindings, declared.MisusedIgnores(slices.Concat(rule.Checks(), rule.Names())))
	var idle []finding.Finding
	for _, ignore := range pkg.Ignores {
		if isIdle(pass, ignore, findings) && !mayServeImporter(pass, pkg, ignore) {
			f := finding.New(rule.MarkerIgnore, ignore.Pos, "%signore %s has nothing to ignore; remove it", directive.Prefix, ignore.Name)
			f.CannotBeIgnored = true
			idle = append(idle, f.On(ignore.Name))
		}
	}
	return append(findings, idle...)
}

// isIdle reports whether an ignore directive certainly silences nothing. One for
// a check that takes options may serve a run with other options.
func isIdle(pass *analysis.Pass, ignore finding.Ignore, own []finding.Finding) bool {
	if rule.CheckOf(ignore.Name) == name {
		return !ignore.Covers(own)
	}
	for _, other := range others {
		if other.Name == rule.CheckOf(ignore.Name) {
			return !pass.ResultOf[other].(*check.Result).Used[ignore.Pos]
		}
	}
	return false
}

// mayServeImporter reports whether a package that imports this one may have a finding under an ignore directive.
// That is so wherever a tool may be finished elsewhere: on a type, in a handler, or in a definition that is not yet served.
func mayServeImporter(pass *analysis.Pass, pkg *fragment.Package, ignore finding.Ignore) bool {
	if pass.Pkg.Name() == "main" || slices.Contains(ofDirectives, rule.CheckOf(ignore.Name)) {
		return false
	}
	covers := func(pos token.Pos) bool { return ignore.Start <= pos && pos <= ignore.End }
	isInSameDecl := func(pos token.Pos) bool {
		return slices.ContainsFunc(source.FileOf(pass, ignore.Pos).Decls, func(decl ast.Decl) bool {
			return decl.Pos() <= pos && pos < decl.End() && decl.Pos() <= ignore.End && ignore.Start < decl.End()
		})
	}
	return !slices.ContainsFunc(pkg.Entries, func(e *entry.Entry) bool {
		for _, result := range e.Results() {
			if slices.ContainsFunc(result.Fields, func(f *schema.Field) bool { return f.Syntax != nil && covers(f.Var.Pos()) }) {
				return true
			}
		}
		// Only a command knows whether a handler's prints meet a server.
		isFinished := !e.Tentative && !e.OpenHandler && len(e.Gaps) == 0 && rule.CheckOf(ignore.Name) != "stdio"
		return isFinished && isInSameDecl(e.Pos)
	})
}

// ofDirectives lists the checks whose findings are always in the package of the directive that they are about.
var ofDirectives = []string{name, "signature", "generated"}
