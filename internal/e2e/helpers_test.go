package e2e

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"golang.org/x/tools/txtar"
)

// toolvet is the path of the command, which is built once for all the tests.
var toolvet string

func TestMain(m *testing.M) {
	// The tests name files as the manual does, from the top of the checkout.
	if err := os.Chdir("../.."); err != nil {
		panic(err)
	}
	// The tests link many programs, and much of that time would go to debugging information.
	flags, err := exec.Command("go", "env", "GOFLAGS").Output()
	if err != nil {
		panic(err)
	}
	if err := os.Setenv("GOFLAGS", strings.Join(append(strings.Fields(string(flags)), "-ldflags=-w"), " ")); err != nil {
		panic(err)
	}
	dir, err := os.MkdirTemp("", "toolvet-test")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	if out, err := exec.Command("go", "build", "-o", dir, "./cmd/toolvet").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("building toolvet: %v\n%s", err, out))
	}
	if toolvet, err = exec.LookPath(filepath.Join(dir, "toolvet")); err != nil {
		panic(err)
	}
	m.Run()
}

// A process is a command to run in a directory.
type process struct {
	dir, stdin string
	env        []string
}

// try returns what a command wrote, and its exit status.
func (p process) try(t *testing.T, args ...string) (stdout, stderr string, status int) {
	t.Helper()
	var out, errOut bytes.Buffer
	cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = p.dir, strings.NewReader(p.stdin), &out, &errOut
	cmd.Env = append(cmd.Environ(), p.env...)
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return out.String(), errOut.String(), cmd.ProcessState.ExitCode()
}

// run returns the standard output of a command that must succeed.
func (p process) run(t *testing.T, args ...string) string {
	t.Helper()
	stdout, stderr, status := p.try(t, args...)
	if status != 0 {
		t.Fatalf("%s: exit status %d\n%s%s", strings.Join(args, " "), status, stdout, stderr)
	}
	return stdout
}

func run(t *testing.T, dir string, args ...string) string {
	t.Helper()
	return process{dir: dir}.run(t, args...)
}

func abs(t *testing.T, name string) string {
	t.Helper()
	name, err := filepath.Abs(name)
	if err != nil {
		t.Fatal(err)
	}
	return name
}

func read(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func write(t *testing.T, name, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

// copyDir returns a temporary copy of a directory.
func copyDir(t *testing.T, from string) string {
	t.Helper()
	to := t.TempDir()
	if err := os.CopyFS(to, os.DirFS(from)); err != nil {
		t.Fatal(err)
	}
	return to
}

// extract writes the files of an archive into a directory.
func extract(t *testing.T, dir, archive string) {
	t.Helper()
	for _, file := range txtar.Parse([]byte(archive)).Files {
		write(t, filepath.Join(dir, file.Name), string(file.Data))
	}
}

// module returns a temporary module that has the one Go file.
func module(t *testing.T, source string) string {
	t.Helper()
	dir := t.TempDir()
	write(t, filepath.Join(dir, "go.mod"), "module example.com/m\n\ngo 1.26\n")
	write(t, filepath.Join(dir, "m.go"), source)
	return dir
}

var update = flag.Bool("update", false, "rewrite golden files and the generated parts of the docs")

// suiteDir returns the module of fixtures, with its dependencies downloaded, which analysistest cannot do.
func suiteDir(t *testing.T) string {
	t.Helper()
	dir := abs(t, "testdata/suite")
	run(t, dir, "go", "mod", "download")
	return dir
}

func golden(t *testing.T, name, got string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(name, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(read(t, name), got); diff != "" {
		t.Errorf("%s is out of date; run go test ./internal/e2e -update, and read the change (-want +got):\n%s", name, diff)
	}
}

// requireToolvet writes, in a directory, a go.mod that requires this checkout.
func requireToolvet(t *testing.T, dir string) {
	t.Helper()
	const path = "github.com/toolvet/toolvet"
	_, requires, _ := strings.Cut(read(t, "go.mod"), "\n")
	write(t, filepath.Join(dir, "go.mod"), fmt.Sprintf("module example.com/m\n%srequire %s v0.0.0\nreplace %[2]s => %q\n", requires, path, abs(t, ".")))
	write(t, filepath.Join(dir, "go.sum"), read(t, "go.sum"))
}
