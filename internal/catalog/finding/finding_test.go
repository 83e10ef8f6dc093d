package finding

import (
	"slices"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/gosrc/srctest"
)

func TestReport(t *testing.T) {
	pass := srctest.Pass(t, "package p\n\nvar a, b, c int\n")
	var got []string
	pass.Analyzer = &analysis.Analyzer{Name: "mine"}
	pass.Report = func(d analysis.Diagnostic) { got = append(got, d.Message) }
	scope := pass.Pkg.Scope()
	a, b, c := scope.Lookup("a").Pos(), scope.Lookup("b").Pos(), scope.Lookup("c").Pos()

	ignores := []Ignore{{Check: "mine", Pos: b, Start: b, End: b}, {Check: "other", Pos: c, Start: c, End: c}}
	used, _ := Report(pass, ignores, []Finding{
		{Pos: c, Message: "last \x1b[2J"}, {Pos: b, Message: "ignored"}, {Pos: a, Message: "first"}, {Pos: a, Message: "first"},
	})
	if want := []string{"first", `last \x1b[2J`}; !slices.Equal(got, want) {
		t.Errorf("reported %q, want %q", got, want)
	}
	if !used[b] || used[c] {
		t.Errorf("the directives that were used are %v, want only %v", used, b)
	}
}
