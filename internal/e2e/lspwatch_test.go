package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toolvet/toolvet/internal/driver/lsp/lsptest"
)

// TestSaveHookGetsNoQuickFix asks as an editor does when it organizes imports on saving, and then applies whatever it is given.
func TestSaveHookGetsNoQuickFix(t *testing.T) {
	t.Parallel()
	e := startEditor(t)
	const name = "tools/query.go"
	e.edit(name, strings.Replace(read(t, e.path(name)), `"the most books"`, `"description=the most books"`, 1))
	for only, want := range map[string]int{"source.organizeImports": 0, "quickfix": 2} {
		var actions []struct{ Title string }
		e.must(e.Call(t.Context(), "textDocument/codeAction", map[string]any{
			"textDocument": map[string]string{"uri": lsptest.URI(e.path(name))}, "range": lsptest.Range{End: lsptest.Position{Line: 9}},
			"context": map[string][]string{"only": {only}},
		}, &actions))
		if len(actions) != want {
			t.Errorf("asked for %s, the server gives %v", only, actions)
		}
	}
}

func TestServerSeesEmbeddedFilesAndNewModules(t *testing.T) {
	t.Parallel()
	e := startEditor(t)
	expect := func(want, after string) {
		t.Helper()
		if got := fmt.Sprint(e.findings()); !strings.Contains(got, want) {
			t.Fatalf("after %s: got %s, want %q", after, got, want)
		}
	}
	write(t, e.path("tools/_docs/search.md"), "Finds books by their titles.")
	source := strings.NewReplacer(`"Finds <b>books</b>."`, "about", `"fmt"`, `"fmt"; _ "embed"`).Replace(read(t, e.path("tools/tools.go")))
	e.changeOnDisk("tools/tools.go", source+"\n//go:embed _docs/search.md\nvar about string\n")
	expect("[]", "a description is embedded")
	e.changeOnDisk("tools/_docs/search.md", "TODO")
	expect("placeholder", "the embedded file is changed")

	e.changeOnDisk("go.work", "go 1.26.0\n\nuse .\n")
	write(t, e.path(filepath.Join("extra", "go.mod")), "module example.com/extra\n\ngo 1.26\n")
	write(t, e.path(filepath.Join("extra", "extra.go")), "package extra\n\n//toolvet:tool\nfunc Undescribed() {}\n")
	e.changeOnDisk("go.work", "go 1.26.0\n\nuse .\n\nuse ./extra\n")
	expect(`"Undescribed" has no description`, "a module joins the workspace")
}
