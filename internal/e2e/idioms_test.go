package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/toolvet/toolvet/analyzer"
)

// TestIdioms starts servers that are written to mislead, and finds that each lists what was exported.
// Only the tools whose names say so may be unresolved, and none may be exported that is never served.
func TestIdioms(t *testing.T) {
	t.Parallel()
	p := process{dir: abs(t, "testdata/idioms")}
	for _, name := range []string{"gosdk", "mcpgo"} {
		t.Run(name, func(t *testing.T) {
			server := filepath.Join(t.TempDir(), "server.exe")
			p.run(t, "go", "build", "-o", server, "./"+name)
			if stdout, stderr, status := p.try(t, toolvet, "verify", "./"+name, "--", server); status != 0 || strings.Count(stderr, "\n") != 1 {
				t.Errorf("verify ends with status %d:\n%s%s", status, stdout, stderr)
			}
			doc, err := analyzer.Load(t.Context(), analyzer.Config{Dir: p.dir}, "./"+name)
			if err != nil || doc.Unresolved != nil {
				t.Fatalf("error %v, in %+v", err, doc)
			}
			for _, e := range doc.AllTools() {
				if flagged := e.Unresolved != nil || e.Unconfirmed; flagged != strings.HasPrefix(e.Name, "unknown_") {
					t.Errorf("%s has unresolved %v, and unconfirmed %v", e.Name, e.Unresolved, e.Unconfirmed)
				}
			}
			if viaVet := exportFromVet(t, p, "./"+name); viaVet != p.run(t, toolvet, "export", "./"+name) {
				t.Errorf("go vet gives another document:\n%s", viaVet)
			}
		})
	}
}

// TestRetryInGoroutine finds that a function which starts itself again is cut off as recursion, and spoils no tool.
func TestRetryInGoroutine(t *testing.T) {
	t.Parallel()
	p := process{dir: abs(t, "testdata/idioms")}
	doc, err := analyzer.Load(t.Context(), analyzer.Config{Dir: p.dir}, "./retry")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"query", "later"} {
		if e := doc.Tools[name]; e == nil || e.Unconfirmed || e.Unresolved != nil {
			t.Errorf("got %+v for %s, want it confirmed and whole", e, name)
		}
	}
	if why := p.run(t, toolvet, "list", "-why", "./retry"); !strings.Contains(why, "recursion whose end is not known") {
		t.Errorf("the recursion is not named in:\n%s", why)
	}
}

func TestOwnToolType(t *testing.T) {
	t.Parallel()
	doc, err := analyzer.Load(t.Context(), analyzer.Config{Dir: abs(t, "testdata/idioms")}, "./owntype")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"clock", "shell", "offered"} {
		if e := doc.Tools[name]; e == nil || !e.Unconfirmed || string(e.InputSchema) != `{"type":"object"}` {
			t.Errorf("got %+v for %s, want it unconfirmed, with its input", e, name)
		}
	}
	if e := doc.Tools["declared"]; e == nil || e.Unconfirmed || e.Description != "Has a directive." || string(e.InputSchema) != `{"type":"object"}` {
		t.Errorf("got %+v for the type with a register directive", e)
	}
}

// TestBlankImport finds that both drivers see the marked tool of another module's package that is imported only for its effects.
func TestBlankImport(t *testing.T) {
	t.Parallel()
	p := process{dir: t.TempDir()}
	for name, text := range map[string]string{
		"go.mod":     "module example.com/m\n\ngo 1.26\n\nrequire example.com/dep v1.0.0\n\nreplace example.com/dep => ./dep\n",
		"m.go":       "package m\n\nimport _ \"example.com/dep\"\n\n// Chat answers questions.\n//\n//toolvet:agent tools=Ping\nfunc Chat() {}\n",
		"dep/go.mod": "module example.com/dep\n\ngo 1.26\n",
		"dep/dep.go": "package dep\n\n// Ping checks the line.\n//\n//toolvet:tool\nfunc Ping() {}\n",
	} {
		write(t, filepath.Join(p.dir, name), text)
	}
	if viaVet := exportFromVet(t, p, "."); viaVet != p.run(t, toolvet, "export", ".") {
		t.Errorf("go vet gives another document:\n%s", viaVet)
	}
}
