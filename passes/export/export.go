// Package export defines the final pass, which combines a package's entries with those of its imports.
package export

import (
	"reflect"
	"slices"
	"strconv"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/gosrc/source"
	"github.com/toolvet/toolvet/internal/support/display"
	"github.com/toolvet/toolvet/internal/support/fault"
	"github.com/toolvet/toolvet/passes/calls"
	"github.com/toolvet/toolvet/passes/internal/check"
	"github.com/toolvet/toolvet/passes/jsontype"
	"github.com/toolvet/toolvet/passes/schematag"
	"github.com/toolvet/toolvet/passes/signature"
)

// Analyzer gathers the document. With its emit flag set, it reports each
// package's share as one diagnostic, for toolvet export -from-vet to read.
var Analyzer = &analysis.Analyzer{
	Name:       "export",
	Doc:        "combine the agents, tools and graphs of a package and its imports",
	Run:        fault.Guard(run),
	Requires:   append([]*analysis.Analyzer{calls.Analyzer}, gatekeepers...),
	FactTypes:  []analysis.Fact{new(share)},
	ResultType: reflect.TypeFor[*fragment.Package](),
}

// gatekeepers are the checks whose findings can show that a marked entry would be wrong.
var gatekeepers = []*analysis.Analyzer{signature.Analyzer, jsontype.Analyzer, schematag.Analyzer}

var emit bool

func init() {
	Analyzer.Flags.BoolVar(&emit, "emit", false, "with -json, print the data that toolvet export -from-vet reads")
}

// A share holds a package's fragment and all that it inherits. Facts on
// functions would not do: those of unexported functions reach no importer, and
// go vet drops the rest, like package facts, after one import.
type share struct {
	Module    string
	Local     bool
	Fragments []*fragment.Fragment
}

func (*share) AFact() {}

func (s *share) String() string {
	entries := 0
	for _, f := range s.Fragments {
		entries += len(f.Records)
	}
	return "entries: " + strconv.Itoa(entries)
}

func run(pass *analysis.Pass) (any, error) {
	pkg := pass.ResultOf[calls.Analyzer].(*calls.Result).Package
	inherit(pass, &pkg)
	if err := link(&pkg); err != nil {
		return nil, err
	}
	pkg.Own = &fragment.Fragment{
		Package: pass.Pkg.Path(), Module: source.Module(pass), Command: pass.Pkg.Name() == "main",
		ReevaluatedRoots: pkg.ReevaluatedRoots, CalledExports: pkg.CalledExports, EditedImports: pkg.EditedImports, Errors: fatalErrors(pass, &pkg),
	}
	for _, e := range pkg.Entries {
		if e.InTest || e.Dead {
			continue
		}
		record, err := fragment.NewRecord(e)
		if err != nil {
			return nil, err
		}
		pkg.Own.Records = append(pkg.Own.Records, record)
	}

	all := slices.Clip(pkg.Inherited)
	if pkg.Own.Records != nil || pkg.Own.Errors != nil || pkg.ReevaluatedRoots != nil || pkg.CalledExports != nil || pkg.EditedImports != nil {
		all = append(all, pkg.Own)
	}
	if len(all) > 0 {
		pass.ExportPackageFact(&share{source.Module(pass), source.Local(pass), all})
	}
	if files := source.Files(pass); emit && len(files) > 0 {
		// Even an empty fragment goes out, to show that the pass ran.
		message, err := fragment.Message(append(slices.Clip(pkg.Inherited), pkg.Own))
		if err != nil {
			return nil, err
		}
		pass.Report(analysis.Diagnostic{Pos: files[0].Package, Message: message})
	}
	return &pkg, nil
}

func inherit(pass *analysis.Pass, pkg *fragment.Package) {
	pkg.Imports = make(map[string][]*fragment.Fragment)
	// go vet analyses a package together with its tests, whose imports do not count.
	imported := source.Imports(pass)
	for _, dep := range pass.Pkg.Imports() {
		var s share
		if !pass.ImportPackageFact(dep, &s) {
			continue
		}
		pkg.Imports[dep.Path()] = s.Fragments
		if imported[dep.Path()] != nil && (s.Module == source.Module(pass) || s.Local && source.Local(pass)) {
			pkg.Inherited = append(pkg.Inherited, s.Fragments...)
		}
	}
	if len(pkg.Imports) > 1 {
		pkg.Inherited = fragment.Unique(pkg.Inherited)
	}
}

// fatalErrors returns, in source order, the findings that stop the export.
func fatalErrors(pass *analysis.Pass, pkg *fragment.Package) []fragment.Error {
	var list []fragment.Error
	add := func(checkName string, findings []finding.Finding) {
		for _, f := range findings {
			if f.Fatal && !f.InTest(pass.Fset) {
				position := pass.Fset.Position(f.Pos)
				place := fragment.Place{Package: pass.Pkg.Path(), File: source.FileName(pass.Fset, f.Pos), Line: position.Line, Col: position.Column}
				list = append(list, fragment.Error{Place: place, Check: checkName, Message: display.Printable(f.Message)})
			}
		}
	}
	add("marker", pkg.MarkerFindings)
	add("graph", pkg.UnknownNodes)
	for _, a := range gatekeepers {
		add(a.Name, pass.ResultOf[a].(*check.Result).Fatal)
	}
	slices.SortStableFunc(list, func(a, b fragment.Error) int { return a.Place.Compare(b.Place) })
	return list
}
