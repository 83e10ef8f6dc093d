package e2e

import (
	"path/filepath"
	"strings"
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

func TestReleasedBaselineAndAllowFile(t *testing.T) {
	t.Parallel()
	p := process{dir: "testdata/release/e067247"}
	findings, _, _ := p.try(t, toolvet, "./faulty")
	if stdout, stderr, status := p.try(t, toolvet, "-baseline", "baseline.txt", "./faulty"); findings == "" || status != 0 || strings.Contains(stderr, "gone") {
		t.Errorf("the baseline does not cover:\n%sexit status %d\n%s%s", findings, status, stdout, stderr)
	}
	if _, _, status := p.try(t, toolvet, "diff", "tools.json", "changed.json"); status != 1 {
		t.Errorf("without the allow file, diff exits with status %d", status)
	}
	if stdout, stderr, status := p.try(t, toolvet, "diff", "-allow", "allow.txt", "tools.json", "changed.json"); status != 0 || stderr != "" {
		t.Errorf("with the allow file, diff exits with status %d\n%s%s", status, stdout, stderr)
	}
}

// TestReleasedSettingsAndBaseline finds that an old baseline, named by old settings, covers all that it recorded and nothing new.
func TestReleasedSettingsAndBaseline(t *testing.T) {
	t.Parallel()
	p := process{dir: copyDir(t, "testdata/release/87a7cf3/faulty")}
	if stdout, stderr, status := p.try(t, toolvet, "./..."); status != 0 || strings.Contains(stderr, "gone") {
		t.Errorf("exit status %d\n%s%s", status, stdout, stderr)
	}
	// The argument that was spliced into a URL now goes to a shell.
	name := filepath.Join(p.dir, "shop/shop.go")
	write(t, name, strings.Replace(read(t, name), `_, err := http.Get("https://shop.example/items?q=" + q.Text + "&page=1")`,
		`_, err := http.Get("https://shop.example/items"); _ = exec.Command("sh", "-c", "find "+q.Text+" -type f").Run()`, 1))
	if stdout, _, _ := p.try(t, toolvet, "./..."); strings.Count(stdout, "\n") != 1 || !strings.Contains(stdout, "shell") {
		t.Errorf("want only the new finding, got:\n%s", stdout)
	}
}
