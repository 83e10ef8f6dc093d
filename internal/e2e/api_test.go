//go:build integration

package e2e

import (
	"path/filepath"
	"strings"
	"testing"
)

// withoutIntendedBreaks removes the changes that CHANGELOG.md has upgrade steps for.
var withoutIntendedBreaks = strings.NewReplacer(
	"- ./registry/mcpserver.Options: old is comparable, new is not\n", "",
	"- ./passes/registrations.Scope.ReadFile: removed\n", "",
	"- ./examples/mistakes.Register: removed\n", "",
)

// TestReleasedAPIs has apidiff compare the exported names with those of each release.
func TestReleasedAPIs(t *testing.T) {
	t.Parallel()
	apidiff := filepath.Join(t.TempDir(), "apidiff.exe")
	run(t, ".ci/tools", "go", "build", "-o", apidiff, "golang.org/x/exp/cmd/apidiff")
	for _, dir := range releasedFixtures(t) {
		checkout, api := t.TempDir(), filepath.Join(t.TempDir(), "api")
		run(t, ".", "git", "clone", "--quiet", "--no-checkout", ".", checkout)
		run(t, checkout, "git", "checkout", "--quiet", filepath.Base(dir))
		run(t, checkout, apidiff, "-m", "-w", api, modulePath)
		changes := run(t, ".", apidiff, "-m", "-incompatible", api, modulePath)
		if changes = withoutIntendedBreaks.Replace(changes); changes != "" {
			t.Errorf("programs written against %s may no longer build:\n%s", filepath.Base(dir), changes)
		}
	}
}
