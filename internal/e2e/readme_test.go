package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/toolvet/toolvet/internal/driver"
	"github.com/toolvet/toolvet/internal/driver/load"
	"github.com/toolvet/toolvet/internal/driver/report"
)

// TestReadmeFinding compares the finding on the README's first screen with what a terminal shows. A transcript has no terminal.
func TestReadmeFinding(t *testing.T) {
	t.Parallel()
	dir, err := filepath.Abs(".")
	if err != nil {
		t.Fatal(err)
	}
	job := driver.Job{Config: load.Config{Dir: dir}, Patterns: []string{"./examples/mistakes"}, Checks: driver.All()}
	result, err := job.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	var shown strings.Builder
	if err := report.Terminal(&shown, result.Findings, dir, false); err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(read(t, "README.md"), "```text\n"+filepath.ToSlash(shown.String())+"```") {
		t.Errorf("the README does not show this:\n%s", &shown)
	}
}
