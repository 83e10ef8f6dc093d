// Package checktest runs a check on its fixtures in testdata/suite, which every driver shares.
package checktest

import (
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/analysistest"
)

// Run compares a check's findings, notes included, with the want comments in one package of
// fixtures, and its fixes with the golden files there.
func Run(t *testing.T, check *analysis.Analyzer, pkg string) {
	t.Helper()
	dir, err := filepath.Abs("../../testdata/suite")
	if err != nil {
		t.Fatal(err)
	}
	// analysistest switches the module proxy off.
	if out, err := exec.CommandContext(t.Context(), "go", "-C", dir, "mod", "download").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	if notes := check.Flags.Lookup("notes"); notes != nil { // a pass that is no check has none
		_ = notes.Value.Set("true")
	}
	if goldens, _ := filepath.Glob(filepath.Join(dir, pkg, "*.golden")); goldens != nil {
		analysistest.RunWithSuggestedFixes(t, dir, check, "./"+pkg)
		return
	}
	hasFix := func(d analysis.Diagnostic) bool { return d.SuggestedFixes != nil }
	for _, result := range analysistest.Run(t, dir, check, "./"+pkg) {
		if slices.ContainsFunc(result.Action.Diagnostics, hasFix) {
			t.Error("the check suggests a fix, but has no golden file")
		}
	}
}
