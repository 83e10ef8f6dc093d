package finding

import (
	"slices"
	"testing"

	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/gosrc/srctest"
)

func TestSift(t *testing.T) {
	pass := srctest.Pass(t, "package p\n\nvar a, b, c int\n")
	var got []string
	scope := pass.Pkg.Scope()
	a, b, c := scope.Lookup("a").Pos(), scope.Lookup("b").Pos(), scope.Lookup("c").Pos()

	ignores := []Ignore{{Name: "handler/panic", Pos: b, Start: b, End: b}, {Name: "handler/unread", Pos: c, Start: c, End: c}}
	sieve := &Sieve{Pass: pass, Ignores: ignores, SeenIDs: make(map[string]bool)}
	diagnostics, used := sieve.Sift([]Finding{
		New(rule.HandlerPanic, c, "last \x1b[2J"), New(rule.HandlerPanic, b, "ignored"),
		New(rule.HandlerPanic, a, "first"), New(rule.HandlerPanic, a, "first"),
	})
	for _, d := range diagnostics {
		got = append(got, d.Message)
	}
	if want := []string{"first", `last \x1b[2J`}; !slices.Equal(got, want) {
		t.Errorf("reported %q, want %q", got, want)
	}
	if !used[b] || used[c] {
		t.Errorf("the directives that were used are %v, want only %v", used, b)
	}
}
