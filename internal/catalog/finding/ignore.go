package finding

import (
	"go/token"
	"math"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/gosrc/source"
)

// This file decides whether a //toolvet:ignore directive silences a finding. A directive in the package under analysis
// is an [Ignore], which is matched by token.Pos. A finding may also be about code in an imported package of the same
// module. Such a package exports its directives and its generated files in a fact, each as a [SilencedRange], which is
// matched by place.

// An Ignore is one //toolvet:ignore directive.
type Ignore struct {
	Name       string // of a check or a rule
	Pos        token.Pos
	Start, End token.Pos // the source that it covers
}

// Covers reports whether the directive would silence any of the findings.
func (ignore Ignore) Covers(findings []Finding) bool {
	return slices.ContainsFunc(findings, func(f Finding) bool {
		return f.isIgnored([]Ignore{ignore}, make(Used))
	})
}

// Used is the set of the positions of the ignore directives that have silenced a finding. It is a part of each check's
// result.
type Used map[token.Pos]bool

// isIgnored reports whether a directive for the finding's rule or check covers the finding, its entry, its field, or a
// field that encloses that one. It adds each of the ignores that does so to used.
func (f Finding) isIgnored(ignores []Ignore, used Used) bool {
	places := []token.Pos{f.Pos}
	if f.entry != nil {
		places = append(places, f.entry.Pos)
	}
	silenced := false
	for field := f.field; field != nil; field = field.Parent {
		silenced = silenced || slices.ContainsFunc(field.Ignores, f.Rule.IsCalled)
		if field.Syntax != nil {
			places = append(places, field.Var.Pos())
		}
	}
	for _, ignore := range ignores {
		if f.Rule.IsCalled(ignore.Name) && slices.ContainsFunc(places, func(pos token.Pos) bool { return ignore.Start <= pos && pos <= ignore.End }) {
			used[ignore.Pos], silenced = true, true
		}
	}
	return silenced
}

// A Neighbour is an imported package of the same module. A finding may be reported in its files, unless one of its
// Silences covers it.
type Neighbour struct {
	Path     string
	Silences []SilencedRange
}

// A SilencedRange is the source range of an ignore directive or of a generated file, in a form that a fact can carry.
type SilencedRange struct {
	Name       string // of a check or a rule; "" in a generated file
	Start, End entry.Place
}

// holds reports whether a place is within the range.
func (s SilencedRange) holds(place entry.Place) bool {
	return s.Start.Compare(place) <= 0 && place.Compare(s.End) <= 0
}

// Silences returns the parts of a package in which its importers are to report nothing.
func Silences(pass *analysis.Pass, ignores []Ignore) (list []SilencedRange) {
	for _, ignore := range ignores {
		list = append(list, SilencedRange{ignore.Name, source.PlaceOf(pass, ignore.Start), source.PlaceOf(pass, ignore.End)})
	}
	for _, file := range source.Files(pass) {
		if source.Generated(file) {
			start := source.PlaceOf(pass, file.Package)
			end := start
			end.Line = math.MaxInt32
			list = append(list, SilencedRange{Start: start, End: end})
		}
	}
	return list
}

// isSilencedBy reports whether an imported package silences a finding. A directive there may cover the fault, the
// entry, or a call that leads to the entry's registration. A generated file silences the faults in it, unless they are
// fatal.
func (f Finding) isSilencedBy(neighbour Neighbour) bool {
	return slices.ContainsFunc(neighbour.Silences, func(s SilencedRange) bool {
		if s.Name == "" {
			return !f.Fatal && s.holds(f.Place)
		}
		atRegistration := f.entry != nil && (s.holds(f.entry.Place()) || slices.ContainsFunc(f.entry.CallChain, s.holds))
		return f.Rule.IsCalled(s.Name) && (s.holds(f.Place) || atRegistration)
	})
}
