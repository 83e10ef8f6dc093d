package baseline

import (
	"go/token"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/driver"
)

func read(t *testing.T, dir, text string) []Record {
	t.Helper()
	name := filepath.Join(dir, "baseline")
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	records, err := Read(name)
	if err != nil {
		t.Fatal(err)
	}
	return records
}

// found returns a finding in a package whose directory is below dir.
func found(dir, pkg string, r *rule.Rule, subject string, entries ...string) driver.Finding {
	return driver.Finding{
		Identity: finding.Identity{Rule: r, Package: "m/" + pkg, Entries: entries, Subject: subject},
		Position: token.Position{Filename: filepath.Join(resolved(dir), pkg, "new.go")}, Message: "any words",
	}
}

func TestEachLineCoversOneFinding(t *testing.T) {
	dir := t.TempDir()
	stray, odd := found(dir, "a", rule.StdioPrint, ""), found(dir, "a", rule.HandlerPanic, `"x | y"`, `tool "a|b"`)
	gone := found(dir, "a", rule.DescriptionMissing, "", `tool "old"`)
	for _, newline := range []string{"\n", "\r\n", "\r"} {
		records := read(t, dir, strings.ReplaceAll(string(Format([]driver.Finding{stray, odd, gone})), "\n", newline))
		fresh, unused := Subtract([]driver.Finding{stray, stray, odd}, records)
		if len(fresh) != 1 || fresh[0].Rule != stray.Rule || len(unused) != 1 || unused[0].Text != `m/a | description/missing | tool "old"` {
			t.Errorf("with %q: got %v as new, and %v as unused", newline, fresh, unused)
		}
	}
}

func TestCoversOnlyWhatItRecords(t *testing.T) {
	dir := t.TempDir()
	const a, b = `tool "a"`, `tool "b"`
	lines := map[string]string{
		"current":  `m/p | injection/url-path | tool "a" | "id"`,
		"released": `p/old.go: warning: tool "a" puts the argument "id" into the path of a URL, by way of f, and hands that to http.Get, so "../" in it changes the route; escape it (injection)`,
		"released, elsewhere": `cmd/old.go: warning: tool "a" puts the arguments "x", "id" into the path of a URL, by way of f, and hands that to http.Get, so it is bad; ` +
			`escape it (at m/p/old.go) (injection)`,
	}
	for form, line := range lines {
		for _, test := range []struct {
			name    string
			finding driver.Finding
			covered bool
		}{
			{"itself", found(dir, "p", rule.InjectionURLPath, `"id"`, a), true},
			{"now shared with another tool", found(dir, "p", rule.InjectionURLPath, `"id"`, b, a), true},
			{"another rule", found(dir, "p", rule.InjectionShell, `"id"`, a), false},
			{"another package", found(dir, "q", rule.InjectionURLPath, `"id"`, a), false},
			{"another tool", found(dir, "p", rule.InjectionURLPath, `"id"`, b), false},
			{"another argument", found(dir, "p", rule.InjectionURLPath, `"name"`, a), false},
		} {
			fresh, unused := Subtract([]driver.Finding{test.finding}, read(t, dir, line))
			if (len(fresh) == 0) != test.covered || len(unused) != len(fresh) {
				t.Errorf("%s line, %s: %v is new, and %v unused", form, test.name, fresh, unused)
			}
		}
	}
}
