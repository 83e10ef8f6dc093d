//go:build integration

package e2e

import (
	"flag"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/driver"
	"github.com/toolvet/toolvet/internal/driver/load"
	"github.com/toolvet/toolvet/internal/live"
	"github.com/toolvet/toolvet/internal/support/jsontree"
	"github.com/toolvet/toolvet/manifest"
)

var (
	serverCount = flag.Int("servers", 40, "how many servers to generate")
	serverSeed  = flag.Uint64("server-seed", 1, "the seed of the first")
)

// A verdict is what toolvet says of one generated server.
type verdict struct {
	doc              *manifest.Document
	findings, always []string
	hasGap           bool
}

// judgeServers analyses all the commands in a module, and returns the verdicts by directory.
func judgeServers(t *testing.T, dir string) map[string]*verdict {
	t.Helper()
	result, err := driver.Job{Config: load.Config{Dir: dir}, Checks: driver.All(), Patterns: []string{"./..."}}.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	verdicts := make(map[string]*verdict)
	for _, p := range result.Packages {
		if p.Name != "main" {
			continue
		}
		v, fragments := new(verdict), append(slices.Clip(p.Declared.Inherited), p.Declared.Own)
		if v.doc, _, err = fragment.Merge(fragments); err != nil {
			t.Fatal(err)
		}
		library, _, err := fragment.Merge(p.Declared.Inherited)
		if err != nil || library.Tools["standard"] == nil || library.Tools[""] != nil || v.doc.Tools[""] != nil {
			t.Errorf("%s: its library alone lacks a tool, or a tool has no name (%v)", p.PkgPath, err)
		}
		v.always = fragment.AlwaysServed(fragments)
		v.hasGap = slices.ContainsFunc(fragment.Records(fragments), func(r *fragment.Record) bool { return len(r.Gaps) > 0 })
		for _, f := range result.Findings {
			if strings.HasPrefix(f.Package+"/", p.PkgPath+"/") {
				v.findings = append(v.findings, f.Message)
			}
		}
		verdicts[path.Base(p.PkgPath)] = v
	}
	return verdicts
}

func writeServer(t *testing.T, dir, id string, seed uint64, s shape) (args []string) {
	t.Helper()
	files, args := generateServer(id, seed, s)
	for name, text := range files {
		write(t, filepath.Join(dir, id, name), text)
	}
	return args
}

// linkServers builds the commands in a module into one program, which runs the one that $SERVER names. To link each would take a second.
func linkServers(t *testing.T, dir string, ids []string) string {
	t.Helper()
	var imports, cases strings.Builder
	for _, id := range ids {
		text := strings.NewReplacer("package main", "package "+id, "func main()", "func Main()").Replace(read(t, filepath.Join(dir, id, "main.go")))
		write(t, filepath.Join(dir, id, "main.go"), text)
		fmt.Fprintf(&imports, "import \"example.com/servers/%s\"\n", id)
		fmt.Fprintf(&cases, "%q: %[1]s.Main,\n", id)
	}
	write(t, filepath.Join(dir, "all", "main.go"), fmt.Sprintf("package main\nimport \"os\"\n%s\nfunc main() { map[string]func(){\n%s}[os.Getenv(\"SERVER\")]() }\n", &imports, &cases))
	run(t, dir, "go", "build", "-gcflags=example.com/...=-N -l", "-o", "servers", "./all")
	return filepath.Join(dir, "servers")
}

// TestGeneratedServers holds that whatever a real server lists is in the export, equal or flagged.
func TestGeneratedServers(t *testing.T) {
	t.Parallel()
	const batchSize = 250
	listed, exact := 0, 0
	for first := 0; first < *serverCount; first += batchSize {
		dir, flags := copyDir(t, "testdata/servers"), make(map[string][]string)
		for i := first; i < min(first+batchSize, *serverCount); i++ {
			seed := *serverSeed + uint64(i)
			flags[fmt.Sprint("s", seed)] = writeServer(t, dir, fmt.Sprint("s", seed), seed, shape{})
		}
		verdicts := judgeServers(t, dir)
		program := linkServers(t, dir, slices.Sorted(maps.Keys(flags)))
		for id, all := range flags {
			none := slices.DeleteFunc(slices.Clone(all), func(arg string) bool { return strings.HasPrefix(arg, "-") })
			for _, args := range [][]string{none, all} {
				server := live.Server{Command: append([]string{"env", "SERVER=" + id, program}, args...), Timeout: time.Minute}
				served, err := server.List(t.Context())
				if err != nil {
					t.Fatalf("%s: %v", id, err)
				}
				for _, label := range verdicts[id].always {
					if served.Tools[strings.Trim(strings.TrimPrefix(label, "tool "), `"`)] == nil {
						t.Errorf("%s %v does not serve %s, which is said to be always there", id, args, label)
					}
				}
				if e := verdicts[id].doc.Tools["standard"]; e != nil && !e.Unconfirmed && served.Tools["standard"] == nil {
					t.Errorf("%s does not serve its library's tool, which the export confirms", id)
				}
				for _, tool := range served.Tools {
					isExact, isFlagged := account(verdicts[id].doc, tool)
					if listed++; isExact {
						exact++
					} else if !isFlagged {
						t.Errorf("%s %v serves %s as %q %s, which the export neither has nor flags\n%s", id, args, tool.Name, tool.Description, tool.InputSchema, read(t, filepath.Join(dir, id, "main.go")))
					}
				}
			}
		}
	}
	if t.Logf("%d of %d listed tools are exact", exact, listed); exact < listed/5 {
		t.Error("nearly all are only flagged")
	}
}

// account says whether a document has a tool as it is served, or else flags all that differs.
func account(doc *manifest.Document, served *manifest.Entry) (isExact, isFlagged bool) {
	first := doc.Tools[served.Name]
	if isFlagged = doc.Unresolved != nil; first == nil {
		return false, isFlagged
	}
	for _, e := range append([]*manifest.Entry{first}, first.Variants...) {
		flags := func(key string) bool {
			return e.Unconfirmed || slices.Contains(e.Unresolved, key) || slices.Contains(e.Defaulted, key)
		}
		sameText, sameInput := e.Description == served.Description, jsontree.Equal(jsontree.FromRaw(e.InputSchema), jsontree.FromRaw(served.InputSchema))
		isExact = isExact || sameText && sameInput
		isFlagged = isFlagged || (sameText || flags("description")) && (sameInput || flags("input_schema"))
	}
	return isExact, isFlagged
}

// TestMeaninglessChanges holds that a change which means nothing removes no tool and no finding without a gap.
func TestMeaninglessChanges(t *testing.T) {
	t.Parallel()
	shapes := []shape{{}, {busyLoop: true}, {moreTools: true}, {wrapper: true}, {otherPackage: true}, {oneLine: true}}
	dir, count := copyDir(t, "testdata/servers"), uint64(max(1, *serverCount/4))
	name := func(i uint64, s int) string { return fmt.Sprintf("s%dx%d", *serverSeed+i, s) }
	for i := range count {
		for j, s := range shapes {
			writeServer(t, dir, name(i, j), *serverSeed+i, s)
		}
	}
	verdicts, compared := judgeServers(t, dir), 0
	for i := range count {
		before := verdicts[name(i, 0)]
		for j, s := range shapes[1:] {
			after := verdicts[name(i, j+1)]
			for tool := range before.doc.Tools {
				if after.doc.Tools[tool] == nil && after.doc.Unresolved == nil {
					t.Errorf("%s, with %+v, has lost %s", name(i, j+1), s, tool)
				}
			}
			for _, message := range before.findings {
				// A line that several tools share is reported once, under the first of them.
				_, fault, _ := strings.Cut(strings.TrimPrefix(message, `tool "`), `"`)
				if compared++; !after.hasGap && !slices.ContainsFunc(after.findings, func(other string) bool { return strings.HasSuffix(other, fault) }) {
					t.Errorf("%s, with %+v, has lost the finding %s", name(i, j+1), s, message)
				}
			}
		}
	}
	if compared == 0 {
		t.Error("no server has a finding")
	}
}
