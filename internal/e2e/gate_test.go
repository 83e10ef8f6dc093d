//go:build integration

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"github.com/toolvet/toolvet/internal/schema/schematest"
)

const undescribed = "package m\n\n//toolvet:tool\nfunc Find() {}\n"

func readYAML(t *testing.T, name string, to any) {
	t.Helper()
	if err := yaml.Unmarshal([]byte(read(t, name)), to); err != nil {
		t.Fatal(err)
	}
}

func TestSARIFIsValid(t *testing.T) {
	t.Parallel()
	log, _, _ := process{dir: suiteDir(t)}.try(t, toolvet, "-sarif", "-notes", "./...")
	for _, want := range []string{`"level": "note"`, `"level": "error"`, `"fixes"`, `"endColumn"`, `"fullDescription"`, `"toolvetFinding/v1"`} {
		if !strings.Contains(log, want) {
			t.Errorf("the log lacks %s", want)
		}
	}
	// The standard's schema is not part of this project. A library for SARIF has a copy.
	const library = "github.com/owenrumney/go-sarif/v3"
	run(t, "testdata/gate", "go", "mod", "download", library)
	dir := strings.TrimSpace(run(t, "testdata/gate", "go", "list", "-m", "-f", "{{.Dir}}", library))
	source := read(t, filepath.Join(dir, "pkg/report/v210/sarif/schema.go"))
	schema := strings.ReplaceAll(source[strings.Index(source, "`")+1:strings.LastIndex(source, "`")], "` + \"`\" + `", "`")
	validator := schematest.Compile(t, []byte(schema), "")
	if err := validator.Validate([]byte(log)); err != nil {
		t.Error(err)
	}
	if validator.Validate([]byte(strings.Replace(log, `"note"`, `"remark"`, 1))) == nil {
		t.Error("the validator takes a level that does not exist")
	}
}

// TestAction runs the action's steps as a runner would, and has actionlint read it with the workflow that uses it.
func TestAction(t *testing.T) {
	t.Parallel()
	repository := t.TempDir()
	extract(t, repository, "-- server/go.mod --\nmodule example.com/m\n\ngo 1.26\n-- server/m.go --\n"+undescribed)
	var action struct {
		Runs struct {
			Steps []struct {
				Run string
				Env map[string]string
			}
		}
	}
	readYAML(t, "action.yml", &action)
	run(t, repository, toolvet, "export", "-C", "server", "-effects", "-o", "tools.json")
	for _, c := range []struct {
		args, effects string
		status        int
	}{{"./...", "true", 1}, {"-fail-on error\n./...", "true", 0}, {"-fail-on error", "false", 1}} {
		inputs := strings.NewReplacer("${{ inputs.args }}", c.args, "${{ inputs.working-directory }}", "server", "${{ inputs.sarif-file }}", "out.sarif",
			"${{ inputs.document }}", "tools.json", "${{ inputs.effects }}", c.effects)
		temp, output, status := t.TempDir(), "", 0
		for _, step := range action.Runs.Steps {
			p := process{dir: repository, env: []string{"RUNNER_TEMP=" + temp, "GITHUB_PATH=" + filepath.Join(temp, "path"), "GITHUB_ACTION_PATH=" + abs(t, ".")}}
			for name, value := range step.Env {
				p.env = append(p.env, name+"="+inputs.Replace(value))
			}
			stdout, stderr, stepStatus := p.try(t, "bash", "-eo", "pipefail", "-c", step.Run)
			output, status = output+stdout+stderr, max(status, stepStatus)
		}
		if log := read(t, filepath.Join(repository, "out.sarif")); status != c.status || !strings.Contains(output, "server/m.go:") || !strings.Contains(log, `"uri": "server/m.go"`) {
			t.Errorf("%+v: status %d, the output:\n%s\nand the log:\n%s", c, status, output, log)
		}
	}

	actionlint := filepath.Join(t.TempDir(), "actionlint.exe")
	run(t, "testdata/gate", "go", "build", "-o", actionlint, "github.com/rhysd/actionlint/cmd/actionlint")
	write(t, filepath.Join(repository, "toolvet/action.yml"), read(t, "action.yml"))
	write(t, filepath.Join(repository, ".github/workflows/tools.yml"), read(t, "examples/ci/workflow.yml"))
	run(t, repository, "git", "init")
	run(t, repository, actionlint)
}

func TestPreCommitHooks(t *testing.T) {
	t.Parallel()
	var hooks []struct {
		ID, Entry string
		Args      []string
	}
	readYAML(t, ".pre-commit-hooks.yaml", &hooks)
	p, statuses := process{dir: module(t, undescribed)}, ""
	for _, hook := range []int{0, 2, 1} { // gen comes last, since this module cannot build its file
		command := append(strings.Fields(hooks[hook].Entry), hooks[hook].Args...)
		_, _, status := p.try(t, append([]string{toolvet}, command[1:]...)...)
		statuses += hooks[hook].ID + "=" + string(rune('0'+status)) + " "
	}
	files, _ := os.ReadDir(p.dir)
	if statuses != "toolvet=1 toolvet-export=0 toolvet-gen=0 " || len(files) != 4 {
		t.Errorf("got %s, and the files %v", statuses, files)
	}
}

// TestWorkflowComparison runs the workflow's last step on a pull request that adopts toolvet, and on a later one that breaks a caller.
func TestWorkflowComparison(t *testing.T) {
	t.Parallel()
	var workflow struct {
		Jobs map[string]struct{ Steps []struct{ Run string } }
	}
	readYAML(t, "examples/ci/workflow.yml", &workflow)
	steps, summary := workflow.Jobs["toolvet"].Steps, filepath.Join(t.TempDir(), "summary")
	p := process{dir: module(t, undescribed)}
	p.env = []string{"GITHUB_BASE_REF=main", "GITHUB_STEP_SUMMARY=" + summary, "PATH=" + filepath.Dir(toolvet) + string(os.PathListSeparator) + os.Getenv("PATH")}
	const commit = "git add . && git -c user.name=test -c user.email=test@example.com commit -qm change"
	p.run(t, "bash", "-c", "git init -qb main && git remote add origin . && "+commit+" && toolvet export -o tools.json")
	p.run(t, "bash", "-eo", "pipefail", "-c", steps[len(steps)-1].Run)
	p.run(t, "bash", "-c", commit+" && sed -i.old s/Find/Seek/ m.go && toolvet export -o tools.json")
	if _, _, status := p.try(t, "bash", "-eo", "pipefail", "-c", steps[len(steps)-1].Run); status != 1 || !strings.Contains(read(t, summary), "was removed") {
		t.Errorf("status %d, and the summary:\n%s", status, read(t, summary))
	}
}
