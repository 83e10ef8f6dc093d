package report

import (
	"errors"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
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
