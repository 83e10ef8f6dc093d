//go:build integration

package e2e

import (
	"encoding/json"
	"fmt"
	"go/token"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const golangciConfig = `version: "2"
run:
  relative-path-mode: wd
issues:
  uniq-by-line: false
  max-same-issues: 0
  max-issues-per-linter: 0
linters:
  default: none
  enable: [toolvet]
  settings:
    custom:
      toolvet:
        type: module
        settings: %s
`

func TestGolangci(t *testing.T) {
	t.Parallel()
	binary := filepath.Join(t.TempDir(), "golangci.exe")
	run(t, ".ci/golangci", "go", "build", "-o", binary, ".")
	p := process{dir: suiteDir(t), env: []string{"GOLANGCI_LINT_CACHE=" + t.TempDir()}}
	lint := func(settings string) (stdout, stderr string, status int) {
		config := filepath.Join(t.TempDir(), "config.yml")
		write(t, config, fmt.Sprintf(golangciConfig, settings))
		return p.try(t, binary, "run", "--allow-parallel-runners", "-c", config, "--output.json.path=stdout", "--show-stats=false", "./...")
	}

	for settings, flags := range map[string][]string{
		"{}": nil,
		"{targets: [openai-strict, gemini], disable: [description]}": {"-target=openai-strict,gemini", "-description=false"},
	} {
		stdout, stderr, _ := lint(settings)
		var report struct {
			Issues []struct {
				Text string
				Pos  token.Position
			}
		}
		if err := json.Unmarshal([]byte(stdout), &report); err != nil {
			t.Fatalf("%v\n%s%s", err, stdout, stderr)
		}
		var lines strings.Builder
		for _, issue := range report.Issues {
			check, message, _ := strings.Cut(issue.Text, ": ")
			fmt.Fprintf(&lines, "%s: %s (%s)\n", issue.Pos, message, check)
		}
		if diff := cmp.Diff(standalone(t, p.dir, flags...), sortedLines(lines.String())); diff != "" {
			t.Errorf("settings %s (-toolvet +golangci-lint):\n%s", settings, diff)
		}
	}

	for settings, want := range map[string]string{
		"{target: [openai]}":   `unknown field "target"`,
		"{targets: [opnai]}":   `did you mean "openai"?`,
		"{disable: [markers]}": `did you mean "marker"?`,
	} {
		if _, stderr, status := lint(settings); status == 0 || !strings.Contains(stderr, want) {
			t.Errorf("settings %s: status %d, want an error with %s\n%s", settings, status, want, stderr)
		}
	}
}
