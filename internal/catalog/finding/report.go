package finding

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/display"
	"github.com/toolvet/toolvet/internal/gosrc/source"
)

// A Sieve turns the findings of one check in one package into diagnostics.
type Sieve struct {
	Pass       *analysis.Pass
	Check      string
	Ignores    []Ignore
	Neighbours []Neighbour
	// Judged has the findings that an import has had. [Sieve.Sift] adds those of this package.
	Judged map[string]bool

	generated map[*ast.File]bool // to tell, a file's comments are searched
}

// Sift returns a diagnostic for each finding that is new and is not silenced, and the ignore directives that it used.
func (s *Sieve) Sift(findings []Finding) (diagnostics []analysis.Diagnostic, used Used) {
	type identity struct {
		field *types.Var
		text  string
	}
	used, seen := make(Used), make(map[identity]bool)
	var judged []string
	Sort(s.Pass.Fset, findings)
	for _, f := range findings {
		f = s.locate(f)
		anywhere := f.Place.String() + " " + cmp.Or(f.cause, f.same, f.Message)
		if f.cause != "" && f.entry != nil {
			anywhere = f.entry.Place().String() + " " + f.cause
		}
		// Another tool may share the faulty line without sharing the directive that silences it.
		forThisEntry := anywhere
		if f.entry != nil {
			forThisEntry += " " + f.entry.Key
		}
		if !f.Unsilenced && s.isSilenced(f, used) {
			judged = append(judged, forThisEntry)
			continue
		}
		id := identity{text: cmp.Or(f.cause, anywhere)}
		if f.cause == "" && f.field != nil {
			id = identity{f.field.Var.Origin(), f.same}
		}
		isRepeat := seen[id] || s.Judged[anywhere] || s.Judged[forThisEntry]
		seen[id] = true
		if !isRepeat {
			diagnostics = append(diagnostics, s.diagnostic(f))
		}
		judged = append(judged, anywhere)
	}
	for _, id := range judged {
		s.Judged[id] = true
	}
	return diagnostics, used
}

// locate gives a finding both a position and a place.
func (s *Sieve) locate(f Finding) Finding {
	if !f.Pos.IsValid() {
		f.Pos = s.Pass.Files[0].Package
	}
	if f.Place.Package == "" || f.Place.Package == s.Pass.Pkg.Path() {
		f.Place, f.elsewhere = source.PlaceOf(s.Pass, f.Pos), ""
	}
	return f
}

func (s *Sieve) isSilenced(f Finding, used Used) bool {
	if f.isIgnored(s.Check, s.Ignores, used) || slices.ContainsFunc(s.Neighbours, func(n Neighbour) bool { return f.isSilencedBy(s.Check, n) }) {
		return true
	}
	// What stops the export must be seen, wherever it is.
	return !f.Fatal && !s.isInNeighbour(f) && s.isGenerated(f.Pos)
}

func (s *Sieve) isInNeighbour(f Finding) bool {
	return slices.ContainsFunc(s.Neighbours, func(n Neighbour) bool { return n.Path == f.Place.Package })
}

func (s *Sieve) isGenerated(pos token.Pos) bool {
	file := source.FileOf(s.Pass, pos)
	if s.generated == nil {
		s.generated = make(map[*ast.File]bool)
	}
	if _, known := s.generated[file]; !known {
		s.generated[file] = source.Generated(file)
	}
	return s.generated[file]
}

func (s *Sieve) diagnostic(f Finding) analysis.Diagnostic {
	if f.Fatal {
		f.Level = Error
	}
	d := analysis.Diagnostic{Category: f.Level.String(), Message: display.Printable(f.Message)}
	if s.isInNeighbour(f) {
		d.Pos = source.PosOf(s.Pass, f.Place)
	}
	if !d.Pos.IsValid() {
		d.Pos, d.Message = f.Pos, display.Printable(f.Message+f.elsewhere)
	}
	if f.Fix != nil && !s.isGenerated(f.Pos) {
		d.SuggestedFixes = []analysis.SuggestedFix{*f.Fix}
	}
	return d
}

// Sort puts findings in source order. Positions alone would not do, since drivers parse files in any order.
func Sort(fset *token.FileSet, findings []Finding) {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(fset.PositionFor(a.Pos, false).Filename, fset.PositionFor(b.Pos, false).Filename), cmp.Compare(a.Pos, b.Pos))
	})
}
