package baseline

import (
	"go/token"
	"os"
	"path/filepath"
	"testing"

	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/driver"
)

func TestSubtract(t *testing.T) {
	dir := t.TempDir()
	at := func(line int, message string) driver.Finding {
		return driver.Finding{Check: "stdio", Position: token.Position{Filename: filepath.Join(dir, "a b.go"), Line: line}, Message: message}
	}
	name := filepath.Join(dir, "baseline")
	if err := os.WriteFile(name, Format([]driver.Finding{at(1, "prints"), at(2, "has 70 bytes at b.go:3:4"), at(3, "is gone")}, dir), 0o600); err != nil {
		t.Fatal(err)
	}
	entries, err := Read(name)
	if err != nil {
		t.Fatal(err)
	}
	fresh, unused := Subtract([]driver.Finding{at(7, "prints"), at(8, "prints"), at(9, "has 71 bytes at b.go:9:1")}, entries, dir)
	if len(fresh) != 1 || fresh[0].Position.Line != 8 || len(unused) != 1 || unused[0].Text != "a b.go: warning: is gone (stdio)" {
		t.Errorf("got %v as new, and %v as unused", fresh, unused)
	}
}

func TestMatchesWhatAFindingIsAbout(t *testing.T) {
	for _, test := range []struct {
		recorded, found string
		level           finding.Level
		covered         bool
	}{
		{`tool "a" reads the argument "x", so it fails (at m/a/a.go)`, `tool "a" reads the argument "x", so it fails`, finding.Error, true},
		{`tool "a" reads the argument "x"; did you mean "y"?`, `tool "a" asks for "x" in vain; declare it`, finding.Warning, true},
		{`tool "a" reads the argument "x"`, `tool "a" asks for "x" in vain`, finding.Error, false},
		{`tool "a" reads the argument "x"`, `tool "a" reads the argument "y"`, finding.Warning, false},
		{`tool "a" reads the argument "x"`, `tool "b" reads the argument "x"`, finding.Warning, false},
		{`tool "a": property x is never read`, `tool "a": property x is of no use`, finding.Warning, true},
		{`tool "a": property x is never read`, `tool "a": property y is never read`, finding.Warning, false},
		{`tool "a": field In.X is never read`, `tool "b": field In.X is never read`, finding.Warning, true},
		{`a directive is misspelled`, `a directive does nothing`, finding.Warning, false},
	} {
		name := filepath.Join(t.TempDir(), "baseline")
		if err := os.WriteFile(name, []byte("old.go: warning: "+test.recorded+" (handler)\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		entries, err := Read(name)
		if err != nil {
			t.Fatal(err)
		}
		found := driver.Finding{Check: "handler", Level: test.level, Position: token.Position{Filename: "renamed.go"}, Message: test.found}
		if fresh, unused := Subtract([]driver.Finding{found}, entries, "."); (len(fresh) == 0) != test.covered || len(unused) != len(fresh) {
			t.Errorf("%s against %s: %v is new, and %v unused", test.found, test.recorded, fresh, unused)
		}
	}
}
