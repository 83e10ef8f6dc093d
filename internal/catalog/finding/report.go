package finding

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/gosrc/source"
	"github.com/toolvet/toolvet/internal/support/display"
)

// This file turns the findings of a check into reports. One fault is often found many times: for each tool that shares
// a struct or a helper, and again in each package that imports those tools. [Sieve.Sift] merges the findings of one
// package that are about the same fault. It recognizes those that an import has reported by their IDs, which the check
// passes on in a fact.

// A Report is a finding as a check hands it to a driver: an [analysis.Diagnostic], with the data that a diagnostic has
// no fields for.
type Report struct {
	analysis.Diagnostic
	Identity
	Level rule.Level
	// Call is the call that shows the fault, or nil. If it is set, the first item of Related has it as text.
	Call *Call
	// ID identifies the finding, and is the same in every package that finds it.
	ID string
	// Revisable has the keys of the report's entries if a command may judge them again, and is otherwise nil. See
	// [Finding.Revisable].
	Revisable []string
	// keys has the key of each entry that shares the fault, in the order of Entries.
	keys []string
	// IsRepeat says that an imported package has already reported or silenced the finding, so that it is not to be
	// shown again.
	IsRepeat bool
	// IfUncalled is copied from [Finding.IfUncalled]. Such a report is never passed to Pass.Report.
	IfUncalled bool
}

// Keys returns the keys of the entries that the report stands for.
func (r *Report) Keys() []string { return r.keys }

// An Identity says what a finding is about, in terms that stay the same when its message is reworded or its line moves.
// A baseline matches findings by it.
type Identity struct {
	Rule *rule.Rule
	// Package is the path of the package that has the faulty line.
	Package string
	// Entries has the labels of the entries that share the fault. The message names the first.
	Entries []string
	Subject string
}

// A Sieve turns the findings of one check in one package into reports.
type Sieve struct {
	Pass       *analysis.Pass
	Ignores    []Ignore
	Neighbours []Neighbour
	// SeenIDs has the IDs of the findings that imported packages have reported or silenced. [Sieve.Sift] adds those of
	// this package. It must not be nil.
	SeenIDs map[string]bool

	generated map[*ast.File]bool // caches isGenerated, which has to search a file's comments
}

// Sift returns one report for each fault that is not silenced, and the ignore directives that silenced any. Findings
// are about the same fault if they have the same cause (see [Finding.Once]), or else the same field and text, or else
// the same ID. The report has the highest of their levels, and lists all their entries. Sift sorts findings in place.
func (s *Sieve) Sift(findings []Finding) (reports []*Report, used Used) {
	type fault struct {
		field *types.Var
		text  string
	}
	used, seen := make(Used), make(map[fault]*Report)
	var judged []string
	Sort(s.Pass.Fset, findings)
	for _, f := range findings {
		f = s.locate(f)
		id := f.id()
		// A silenced finding is remembered for its own entry only, since another tool may share the faulty line without
		// sharing the directive.
		forThisEntry := id
		if f.entry != nil {
			forThisEntry += " " + f.entry.Key
		}
		if !f.CannotBeIgnored && s.isSilenced(f, used) {
			judged = append(judged, forThisEntry)
			continue
		}
		key := fault{text: cmp.Or(f.mergeKey, id)}
		if f.mergeKey == "" && f.field != nil {
			key = fault{f.field.Var.Origin(), f.sharedText}
		}
		if seen[key] == nil {
			seen[key] = s.report(f)
			seen[key].IsRepeat = s.SeenIDs[id] || s.SeenIDs[forThisEntry] || s.SeenIDs[asNote+id] && f.Level == rule.Note
			reports = append(reports, seen[key])
		} else if f.Level > seen[key].Level { // the fault is worse for this entry
			worse := s.report(f)
			worse.Entries, worse.keys, worse.IsRepeat = seen[key].Entries, seen[key].keys, seen[key].IsRepeat
			*seen[key] = *worse
		}
		seen[key].addEntries(append([]*entry.Entry{f.entry}, f.others...))
		if f.isRevisable {
			seen[key].Revisable = seen[key].keys
		}
		if f.Level == rule.Note { // an importer that knows more may make a warning of it
			id = asNote + id
		}
		judged = append(judged, id)
	}
	for _, id := range judged {
		s.SeenIDs[id] = true
	}
	return reports, used
}

// asNote is the prefix of the ID under which a note is entered in [Sieve.SeenIDs]. The note then makes a repeat only of
// another note, and not of a warning or an error.
const asNote = "note "

// id returns a text that is the same for a finding in every package that has it.
func (f Finding) id() string {
	if f.mergeKey != "" && f.entry != nil {
		return f.entry.Place().String() + " " + f.mergeKey
	}
	return f.Place.String() + " " + cmp.Or(f.mergeKey, f.sharedText, f.Message)
}

// addEntries adds to a report those of some entries that it does not list yet. Any of them may be nil.
func (r *Report) addEntries(entries []*entry.Entry) {
	for _, e := range entries {
		if e != nil && !slices.Contains(r.keys, e.Key) {
			r.keys, r.Entries = append(r.keys, e.Key), append(r.Entries, e.Label())
		}
	}
}

// locate gives a finding both a position and a place.
func (s *Sieve) locate(f Finding) Finding {
	if !f.Pos.IsValid() {
		f.Pos = s.Pass.Files[0].Package
	}
	if f.Place.Package == "" || f.Place.Package == s.Pass.Pkg.Path() {
		f.Place, f.placeSuffix = source.PlaceOf(s.Pass, f.Pos), ""
	}
	return f
}

// isSilenced reports whether an ignore directive or a generated file silences a finding, in this package or in a
// neighbour.
func (s *Sieve) isSilenced(f Finding, used Used) bool {
	if f.isIgnored(s.Ignores, used) || slices.ContainsFunc(s.Neighbours, f.isSilencedBy) {
		return true
	}
	// A fatal finding stops the export, so the user must see it even in generated code.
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

// report makes the report of one finding, without its entries. The diagnostic goes at the finding's place if that is in
// a neighbour, and otherwise at its position in this package. No fix is offered in generated code.
func (s *Sieve) report(f Finding) *Report {
	if f.Fatal {
		f.Level = rule.Error
	}
	r := &Report{Identity: Identity{Rule: f.Rule, Package: f.Place.Package, Subject: f.Subject}, Level: f.Level, Call: f.Evidence.Call, ID: f.id()}
	r.Category, r.Message, r.IfUncalled = f.Level.String(), display.Printable(f.Message), f.IfUncalled
	if s.isInNeighbour(f) {
		r.Pos = source.PosOf(s.Pass, f.Place)
	}
	if !r.Pos.IsValid() {
		r.Pos, r.Message = f.Pos, display.Printable(f.Message+f.placeSuffix)
	}
	if f.Fix != nil && !s.isGenerated(f.Pos) {
		r.SuggestedFixes = []analysis.SuggestedFix{*f.Fix}
	}
	r.Related = f.Evidence.related(s.Pass, r.Pos)
	return r
}

// Sort puts findings in source order. Positions alone would not do, since drivers parse files in any order.
func Sort(fset *token.FileSet, findings []Finding) {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(fset.PositionFor(a.Pos, false).Filename, fset.PositionFor(b.Pos, false).Filename), cmp.Compare(a.Pos, b.Pos))
	})
}
