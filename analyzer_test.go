package toolvet_test

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/toolvet/toolvet/analyzer"
	"github.com/toolvet/toolvet/internal/fragment"
	"github.com/toolvet/toolvet/internal/schematest"
	"github.com/toolvet/toolvet/passes/export"
	"github.com/toolvet/toolvet/passes/portability"
	"github.com/toolvet/toolvet/passes/schemas"
)

var update = flag.Bool("update", false, "rewrite golden files and the generated parts of the docs")

// suiteDir returns the module of fixtures. It needs no dependency that toolvet does not, but analysistest cannot download.
func suiteDir(t *testing.T) string {
	t.Helper()
	dir := abs(t, "testdata/suite")
	run(t, dir, "go", "mod", "download")
	return dir
}

func TestChecks(t *testing.T) {
	t.Parallel()
	dir := suiteDir(t)
	for _, check := range analyzer.Analyzers() {
		if check == export.Analyzer || check.Name == "portability" {
			continue
		}
		t.Run(check.Name, func(t *testing.T) {
			if goldens, _ := filepath.Glob(filepath.Join(dir, check.Name, "*.golden")); goldens != nil {
				analysistest.RunWithSuggestedFixes(t, dir, check, "./"+check.Name)
				return
			}
			for _, result := range analysistest.Run(t, dir, check, "./"+check.Name) {
				if slices.ContainsFunc(result.Action.Diagnostics, func(d analysis.Diagnostic) bool { return d.SuggestedFixes != nil }) {
					t.Error("the check suggests a fix, but has no golden file")
				}
			}
		})
	}
}

func TestPortability(t *testing.T) {
	t.Parallel()
	for pkg, targets := range map[string][]string{"common": nil, "targets": {"openai-strict", "anthropic-strict", "gemini"}} {
		check, err := portability.New(targets...)
		if err != nil {
			t.Fatal(err)
		}
		analysistest.Run(t, suiteDir(t), check, "./portability/"+pkg)
	}
}

func TestFacts(t *testing.T) {
	t.Parallel()
	analysistest.Run(t, suiteDir(t), schemas.Analyzer, "./facts")
}

func TestDocuments(t *testing.T) {
	t.Parallel()
	// It has no facts of its own, so the fixtures need not spell out those of the final pass.
	gather := &analysis.Analyzer{
		Name: "gather", Doc: "return the result of the final pass",
		Requires: []*analysis.Analyzer{export.Analyzer}, ResultType: export.Analyzer.ResultType,
		Run: func(pass *analysis.Pass) (any, error) { return pass.ResultOf[export.Analyzer], nil },
	}
	for name, pattern := range map[string]string{"markers": "markers/main", "types": "types", "unresolved": "unresolved"} {
		t.Run(name, func(t *testing.T) {
			dir := suiteDir(t)
			var fragments []*fragment.Fragment
			for _, result := range analysistest.Run(t, dir, gather, "./documents/"+pattern) {
				pkg := result.Action.Result.(*fragment.Package)
				fragments = append(append(fragments, pkg.Inherited...), pkg.Own)
			}
			doc, _, err := fragment.Merge(fragments)
			if err != nil {
				t.Fatal(err)
			}
			schematest.CheckDocument(t, doc)
			data, err := doc.Marshal(2)
			if err != nil {
				t.Fatal(err)
			}
			golden(t, filepath.Join(dir, "documents", name+".json"), string(data))
		})
	}
}

func golden(t *testing.T, name, got string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(name, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(read(t, name), got); diff != "" {
		t.Errorf("%s is out of date; run go test . -update, and read the change (-want +got):\n%s", name, diff)
	}
}
