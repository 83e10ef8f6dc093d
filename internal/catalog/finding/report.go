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

// An Ignore is one //toolvet:ignore directive.
type Ignore struct {
	Check      string
	Pos        token.Pos
	Start, End token.Pos // the source that it covers
}

// Covers reports whether the directive would silence any of the findings.
func (ignore Ignore) Covers(findings []Finding) bool {
	return slices.ContainsFunc(findings, func(f Finding) bool {
		return f.silenced(ignore.Check, []Ignore{ignore}, make(Used))
	})
}

// Used is the result of a check: the positions of the ignore directives that silenced something.
type Used map[token.Pos]bool

// Report reports the findings of the pass's check. It returns the ignore directives that it used, and the notes, which it holds back.
func Report(pass *analysis.Pass, ignores []Ignore, findings []Finding) (used Used, notes []analysis.Diagnostic) {
	type identity struct {
		field *types.Var
		pos   token.Pos
		text  string
	}
	used, seen := make(Used), make(map[identity]bool)
	check := pass.Analyzer.Name
	generatedFiles := make(map[*ast.File]bool) // to tell, a file's comments are searched
	isGenerated := func(file *ast.File) bool {
		if _, known := generatedFiles[file]; !known {
			generatedFiles[file] = source.Generated(file)
		}
		return generatedFiles[file]
	}
	Sort(pass.Fset, findings)
	for _, f := range findings {
		if !f.Unsilenced && f.silenced(check, ignores, used) {
			continue
		}
		id := identity{pos: f.Pos, text: cmp.Or(f.same, f.Message)}
		if f.cause != "" {
			id = identity{text: f.cause}
		} else if f.field != nil {
			id = identity{field: f.field.Var.Origin(), text: f.same}
		}
		generated := isGenerated(source.FileOf(pass, f.Pos))
		// What stops the export must be seen, wherever it is.
		if seen[id] || generated && !f.Fatal {
			continue
		}
		seen[id] = true
		if f.field != nil && f.field.Editable && f.field.Syntax == nil && f.field.Var.Pkg() != pass.Pkg {
			f.Message += "; it is declared in " + f.field.Var.Pkg().Path()
		}
		if f.Fatal {
			f.Level = Error
		}
		d := analysis.Diagnostic{Pos: f.Pos, Category: f.Level.String(), Message: display.Printable(f.Message)}
		if f.Fix != nil && !generated {
			d.SuggestedFixes = []analysis.SuggestedFix{*f.Fix}
		}
		if f.Level == Note {
			notes = append(notes, d)
		} else {
			pass.Report(d)
		}
	}
	return used, notes
}

// Sort puts findings in source order. Positions alone would not do, since drivers parse files in any order.
func Sort(fset *token.FileSet, findings []Finding) {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(fset.File(a.Pos).Name(), fset.File(b.Pos).Name()), cmp.Compare(a.Pos, b.Pos))
	})
}

func (f Finding) silenced(check string, ignores []Ignore, used Used) bool {
	places := []token.Pos{f.Pos}
	if f.entry != nil {
		places = append(places, f.entry.Pos)
	}
	silenced := false
	for field := f.field; field != nil; field = field.Parent {
		silenced = silenced || slices.Contains(field.Ignores, check)
		if field.Syntax != nil {
			places = append(places, field.Var.Pos())
		}
	}
	for _, ignore := range ignores {
		if ignore.Check == check && slices.ContainsFunc(places, func(pos token.Pos) bool { return ignore.Start <= pos && pos <= ignore.End }) {
			used[ignore.Pos], silenced = true, true
		}
	}
	return silenced
}
