package e2e

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/toolvet/toolvet/analyzer"
	"github.com/toolvet/toolvet/internal/support/jsontree"
	"github.com/toolvet/toolvet/manifest"
)

// A release is one of the modules in testdata/frameworks, with one version of its framework.
type release struct {
	module  string
	version string // names the .mod and .sum files to use, if not go.mod and go.sum
	tags    string
	// ownFaults says that it fails on other tools than the latest release does.
	ownFaults bool
}

// releases holds those that are light enough for every run. The integration build adds the rest.
var releases = []release{{module: "gosdk"}, {module: "mcpgo"}}

var vetAll = flag.Bool("vet-all", false, "compare with go vet for each release of a framework, and not only for the latest")

func (r release) String() string { return strings.TrimSuffix(r.module+" "+r.version, " ") }

func (r release) process(t *testing.T) process {
	t.Helper()
	p := process{dir: abs(t, filepath.Join("testdata/frameworks", r.module))}
	if r.version != "" {
		p.dir = filepath.Join(copyDir(t, "testdata/frameworks"), r.module)
		for _, ext := range []string{".mod", ".sum"} {
			write(t, filepath.Join(p.dir, "go"+ext), read(t, filepath.Join(p.dir, r.version+ext)))
		}
		if r.module == "anthropic" { // its first major version has the same API at another path
			main := filepath.Join(p.dir, "main.go")
			write(t, main, strings.ReplaceAll(read(t, main), "anthropic-sdk-go/v2", "anthropic-sdk-go"))
		}
		p.env = []string{"GOFLAGS=" + os.Getenv("GOFLAGS") + " -tags=" + r.tags}
	}
	return p
}

// A servedEntry is what a framework says of a tool, agent or graph.
type servedEntry struct {
	Name, Title, Description  string
	InputSchema, OutputSchema json.RawMessage
	Annotations               *manifest.Annotations
	Strict, DeferLoading      bool
	Tools, Edges              []string
}

func asServed(e *manifest.Entry) servedEntry {
	s := servedEntry{e.Name, e.Title, e.Description, e.InputSchema, e.OutputSchema, e.Annotations, e.Strict, e.DeferLoading, e.Tools, nil}
	for _, edge := range e.Edges {
		s.InputSchema, s.OutputSchema = nil, nil // eino has no schemas for a graph
		s.Edges = append(s.Edges, edge.Source+map[bool]string{false: " -> ", true: " ?> "}[edge.Conditional]+edge.Target)
	}
	return s
}

// TestFrameworks asks each real framework what it serves, and finds the export equal.
func TestFrameworks(t *testing.T) {
	t.Parallel()
	sameJSON := cmp.Transformer("JSON", func(raw json.RawMessage) (value any) {
		schema := jsontree.FromRaw(raw)
		schema.Walk(func(_ string, at jsontree.Child) { // the order of required means nothing
			slices.SortFunc(at.Schema.Get("required").Elems(), func(a, b *jsontree.Value) int { return strings.Compare(a.Text, b.Text) })
		})
		_ = json.Unmarshal(schema.Raw(), &value) // absent is null
		return value
	})
	for _, r := range releases {
		t.Run(r.String(), func(t *testing.T) {
			p := r.process(t)
			var served []servedEntry
			if err := json.Unmarshal([]byte(p.run(t, "go", "run", ".")), &served); err != nil {
				t.Fatal(err)
			}
			doc, err := analyzer.Load(t.Context(), analyzer.Config{Dir: p.dir, Env: append(os.Environ(), p.env...)}, ".")
			if err != nil {
				t.Fatal(err)
			}
			want, got := make(map[string]servedEntry), make(map[string]servedEntry)
			for _, s := range served {
				if slices.Sort(s.Edges); s.Annotations != nil && *s.Annotations == (manifest.Annotations{}) {
					s.Annotations = nil
				}
				want[s.Name] = s
			}
			for _, e := range slices.Concat(doc.AllAgents(), doc.AllTools(), doc.AllGraphs()) { // an agent's tool takes its place
				if got[e.Name] = asServed(e); e.Unresolved != nil || e.Variants != nil {
					t.Errorf("%s has unresolved %v, and %d variants", e.Name, e.Unresolved, len(e.Variants))
				}
				slices.Sort(got[e.Name].Edges)
			}
			if diff := cmp.Diff(want, got, sameJSON); diff != "" || doc.Unresolved != nil {
				t.Errorf("unresolved: %v\n(-served +exported):\n%s", doc.Unresolved, diff)
			}
			if r.version != "" && !*vetAll { // TestReplacedRelease shows that go vet tells releases apart
				return
			}
			if viaVet := exportFromVet(t, p, "."); viaVet != p.run(t, toolvet, "export", ".") {
				t.Errorf("go vet gives another document:\n%s", viaVet)
			}
		})
	}
}

// TestFaults runs tools under each real framework, and finds that toolvet reports exactly those that fail.
func TestFaults(t *testing.T) {
	t.Parallel()
	subject := regexp.MustCompile(`(?m): (?:tool|agent|graph) "(\w+)"`)
	for _, r := range releases {
		if r.version != "" && !r.ownFaults {
			continue
		}
		t.Run(r.String(), func(t *testing.T) {
			p, program := r.process(t), filepath.Join(t.TempDir(), "faults.exe")
			p.run(t, "go", "build", "-o", program, "./faults")
			findings, _, _ := p.try(t, toolvet, "-sdkschema=true", "-graph=true", "./faults")
			reported := make(map[string]bool)
			for _, match := range subject.FindAllStringSubmatch(findings, -1) {
				reported[match[1]] = true
			}
			names := strings.Fields(p.run(t, program))
			if len(reported) == 0 || len(reported) >= len(names) {
				t.Fatalf("%d of %d cases are reported; want some that fail and some that do not", len(reported), len(names))
			}
			for _, name := range names {
				if stdout, stderr, status := p.try(t, program, name); (status != 0) != reported[name] {
					t.Errorf("%s: reported is %v, but it ends with status %d: %.300s", name, reported[name], status, stdout+stderr)
				}
			}
		})
	}
}
