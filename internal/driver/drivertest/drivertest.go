// Package drivertest analyses small modules for tests.
package drivertest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/toolvet/toolvet/internal/driver"
	"github.com/toolvet/toolvet/internal/driver/load"
)

// Run runs every check on a module named example.com/m. The archive has its files, or is the text of its one file.
// They may import the standard library, and what the fixtures in testdata/suite do.
func Run(t *testing.T, archive string) *driver.Result {
	t.Helper()
	if !strings.Contains(archive, "\n-- ") {
		archive = "-- m.go --\n" + archive
	}
	files, err := txtar.FS(txtar.Parse([]byte(archive)))
	dir := t.TempDir()
	if err == nil {
		err = os.CopyFS(dir, files)
	}
	for _, name := range []string{"go.mod", "go.sum"} {
		if err == nil {
			text := strings.Replace(fromSuite(t, name), "module example.com/suite", "module example.com/m", 1)
			err = os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	result, err := driver.Job{Config: load.Config{Dir: dir}, Checks: driver.All()}.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// fromSuite reads a file of testdata/suite, from a test anywhere below the top of the checkout.
func fromSuite(t *testing.T, name string) string {
	t.Helper()
	const maxDepth = 5
	for depth := range maxDepth {
		if text, err := os.ReadFile(strings.Repeat("../", depth) + "testdata/suite/" + name); err == nil {
			return string(text)
		}
	}
	t.Fatal("testdata/suite is not above the test")
	return ""
}
