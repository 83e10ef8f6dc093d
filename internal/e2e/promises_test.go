package e2e

import (
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/toolvet/toolvet/manifest"
)

// releasedFixtures returns one directory for each release, named after its commit.
// What is in them was written by that release, and is never edited.
func releasedFixtures(t *testing.T) []string {
	t.Helper()
	dirs, _ := filepath.Glob("testdata/release/*")
	if len(dirs) == 0 {
		t.Fatal("there are no fixtures of releases")
	}
	return dirs
}

func TestReleasedDocumentsOpenWhole(t *testing.T) {
	t.Parallel()
	for _, dir := range releasedFixtures(t) {
		name := filepath.Join(dir, "tools.json")
		doc, err := manifest.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		again, err := doc.Marshal(2)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(read(t, name), string(again)); diff != "" {
			t.Errorf("%s changes when it is read and written (-released +now):\n%s", name, diff)
		}
	}
}

func TestReleasedProgramsRun(t *testing.T) {
	t.Parallel()
	for _, dir := range releasedFixtures(t) {
		got := run(t, dir, "go", "run", "./program", ".")
		if diff := cmp.Diff(read(t, filepath.Join(dir, "output.txt")), got); diff != "" {
			t.Errorf("the program in %s prints something else (-released +now):\n%s", dir, diff)
		}
		// Its markers and its generated file must still pass every check.
		run(t, dir, toolvet, "check", "./assistant")
	}
}
