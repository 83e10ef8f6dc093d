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
	"github.com/toolvet/toolvet/passes/schemas"
)

// Analyzer gathers the document. With its emit flag set, it reports each
// package's share as one diagnostic, for toolvet export -from-vet to read.
var Analyzer = &analysis.Analyzer{
	Name:       "export",
	Doc:        "combine the agents, tools and graphs of a package and its imports",
	Run:        run,
	Requires:   []*analysis.Analyzer{schemas.Analyzer},
	FactTypes:  []analysis.Fact{new(share)},
	ResultType: reflect.TypeFor[*fragment.Package](),
}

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
	pkg := *pass.ResultOf[schemas.Analyzer].(*fragment.Package)
	inherit(pass, &pkg)
	if err := link(&pkg); err != nil {
		return nil, err
	}
	pkg.Own = &fragment.Fragment{Package: pass.Pkg.Path(), Errors: fatalErrors(pass, &pkg)}
	for _, e := range pkg.Entries {
		if e.InTest {
			continue
		}
		record, err := fragment.NewRecord(e)
		if err != nil {
			return nil, err
		}
		pkg.Own.Records = append(pkg.Own.Records, record)
	}

	all := slices.Clip(pkg.Inherited)
	if pkg.Own.Records != nil || pkg.Own.Errors != nil {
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

func fatalErrors(pass *analysis.Pass, pkg *fragment.Package) []fragment.Error {
	findings := slices.Clone(pkg.Findings)
	for _, e := range pkg.Entries {
		if !e.InTest {
			findings = append(findings, finding.Problems(e)...)
		}
	}
	finding.Sort(pass.Fset, findings)
	var list []fragment.Error
	for _, f := range findings {
		if f.Fatal && !source.InTest(pass.Fset, f.Pos) {
			position := pass.Fset.Position(f.Pos)
			place := fragment.Place{Package: pass.Pkg.Path(), File: source.FileName(pass.Fset, f.Pos), Line: position.Line, Col: position.Column}
			list = append(list, fragment.Error{Place: place, Check: f.Check, Message: finding.Printable(f.Message)})
		}
	}
	return list
}
