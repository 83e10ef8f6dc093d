package report

import (
	"errors"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/driver"
)

func TestTerminal(t *testing.T) {
	dir := t.TempDir()
	name := filepath.Join(dir, "a.go")
	if err := os.WriteFile(name, []byte("package a\r\n\t/* é \x1b[2J */ Limit int\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	findings := []driver.Finding{{Identity: finding.Identity{Rule: rule.HandlerUnread}, Level: rule.Warning, Message: "is never read", Position: token.Position{Filename: name, Line: 2, Column: 16}}}
	var plain, coloured strings.Builder
	if err := errors.Join(Terminal(&plain, findings, dir, false), Terminal(&coloured, findings, dir, true)); err != nil {
		t.Fatal(err)
	}
	const want = `a.go:2:16: warning: is never read (handler)
    /* é \x1b[2J */ Limit int
                    ^
`
	if plain.String() != want {
		t.Errorf("got\n%s\nwant\n%s", &plain, want)
	}
	if text := coloured.String(); text == want || regexp.MustCompile("\x1b\\[[0-9;]+m").ReplaceAllString(text, "") != want {
		t.Errorf("colour must add its codes, and nothing else: %q", text)
	}
}

func TestTerminalFoldsEachRule(t *testing.T) {
	repeat := func(r *rule.Rule, count int) []driver.Finding {
		return slices.Repeat([]driver.Finding{{Identity: finding.Identity{Rule: r}, Level: rule.Warning, Message: r.Name}}, count)
	}
	var text strings.Builder
	if err := Terminal(&text, slices.Concat(repeat(rule.HandlerUnread, 69), repeat(rule.InjectionSQL, 4)), "", false); err != nil {
		t.Fatal(err)
	}
	for part, want := range map[string]int{
		"warning: handler/unread": 3, "and 66 more warnings of handler/unread": 1,
		"warning: injection/sql": 4, "of injection/sql": 0, // a line that counts one finding would save nothing
	} {
		if got := strings.Count(text.String(), part); got != want {
			t.Errorf("%q stands %d times, want %d:\n%s", part, got, want, &text)
		}
	}
}
