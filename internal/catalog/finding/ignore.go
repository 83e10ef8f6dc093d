package finding

import (
	"go/token"
	"math"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/gosrc/source"
)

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

// Used is the result of a check: the positions of the ignore directives that silenced something.
type Used map[token.Pos]bool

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

// A Neighbour is an imported package of the same module.
type Neighbour struct {
	Path     string
	Silences []Silence
}

// A Silence is an ignore directive or a generated file, in the form that a fact can carry.
type Silence struct {
	Name       string // of a check or a rule; "" in a generated file
	Start, End entry.Place
}

func (s Silence) holds(place entry.Place) bool {
	return s.Start.Compare(place) <= 0 && place.Compare(s.End) <= 0
}

// Silences returns the parts of a package in which its importers are to report nothing.
func Silences(pass *analysis.Pass, ignores []Ignore) (list []Silence) {
	for _, ignore := range ignores {
		list = append(list, Silence{ignore.Name, source.PlaceOf(pass, ignore.Start), source.PlaceOf(pass, ignore.End)})
	}
	for _, file := range source.Files(pass) {
		if source.Generated(file) {
			start := source.PlaceOf(pass, file.Package)
			end := start
			end.Line = math.MaxInt32
			list = append(list, Silence{Start: start, End: end})
		}
	}
	return list
}

// isSilencedBy reports whether another package silences a finding: at the fault, or on the way to the registration.
func (f Finding) isSilencedBy(neighbour Neighbour) bool {
	return slices.ContainsFunc(neighbour.Silences, func(s Silence) bool {
		if s.Name == "" {
			return !f.Fatal && s.holds(f.Place)
		}
		atRegistration := f.entry != nil && (s.holds(f.entry.Place()) || slices.ContainsFunc(f.entry.Via, s.holds))
		return f.Rule.IsCalled(s.Name) && (s.holds(f.Place) || atRegistration)
	})
}
