package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/tools/go/packages"

	"github.com/toolvet/toolvet/analyzer"
	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/driver"
	"github.com/toolvet/toolvet/internal/driver/load"
)

// compareLoaders finds that toolvet's loader gives the same findings and fragments as the stock one, and returns the document.
func compareLoaders(t *testing.T, cfg load.Config, patterns ...string) string {
	t.Helper()
	fast, err := driver.Job{Config: cfg, Checks: driver.All(), Patterns: patterns}.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	roots, err := packages.Load(&packages.Config{
		Mode: packages.LoadAllSyntax | packages.NeedModule, Dir: cfg.Dir, Env: cfg.Env, BuildFlags: []string{"-tags=" + cfg.Tags},
	}, patterns...)
	if err != nil || packages.PrintErrors(roots) > 0 {
		t.Fatal("the stock loader failed: ", err)
	}
	stock, err := driver.Analyze(roots, analyzer.Analyzers())
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(stock.Findings, fast.Findings, cmpopts.IgnoreUnexported(driver.Finding{})) + cmp.Diff(stock.Fragments, fast.Fragments); diff != "" {
		t.Errorf("(-stock +toolvet):\n%s", diff)
	}
	doc, _, _ := fragment.Merge(fast.Fragments) // some fixtures are wrong on purpose
	data, err := doc.Marshal(0)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestLoaderOnSuite(t *testing.T) {
	t.Parallel()
	compareLoaders(t, load.Config{Dir: suiteDir(t)}, "./...")
}

func TestLoaderLayouts(t *testing.T) {
	t.Parallel()
	always := []string{
		"from a dependency", "from an indirect one", "dot-imported", "named only in a directive", `"enum":["x","y"]`,
		`"format":"date"`, `"description":"through a pointer helper"`, "user@domain",
	}
	for name, c := range map[string]struct {
		tags     string
		env      []string
		prepare  []string
		patterns []string
		want     []string
		absent   string
	}{
		"plain":        {absent: `"Tagged"`},
		"build tags":   {tags: "extra", want: []string{`"Tagged"`}},
		"another GOOS": {env: []string{"GOOS=windows"}, want: []string{`"OnWindows"`}},
		"cgo":          {tags: "native", env: []string{"CGO_ENABLED=1"}, want: []string{`"maximum":32767`, `"file":"cgo.go"`}},
		"vendor":       {prepare: []string{"go", "mod", "vendor"}, absent: `"InDependency"`},
		"workspace":    {prepare: []string{"go", "work", "init", ".", "../dep"}, want: []string{`"InDependency"`}},
		"named module": {patterns: []string{"./...", "example.com/dep/marked"}, want: []string{`"InDependency"`}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if name == "cgo" && strings.TrimSpace(run(t, ".", "go", "env", "CGO_ENABLED")) != "1" {
				t.Skip("there is no C compiler")
			}
			dir := filepath.Join(t.TempDir(), "un été")
			extract(t, dir, read(t, "testdata/layouts.txtar"))
			cfg := load.Config{Dir: filepath.Join(dir, "app"), Tags: c.tags, Env: append(os.Environ(), c.env...)}
			if c.prepare != nil {
				run(t, cfg.Dir, c.prepare...)
			}
			if c.patterns == nil {
				c.patterns = []string{"./..."}
			}
			doc := compareLoaders(t, cfg, c.patterns...)
			for _, want := range slices.Concat(always, c.want) {
				if !strings.Contains(doc, want) {
					t.Errorf("the document lacks %s:\n%s", want, doc)
				}
			}
			if c.absent != "" && strings.Contains(doc, c.absent) {
				t.Errorf("the document has %s", c.absent)
			}
		})
	}
}
