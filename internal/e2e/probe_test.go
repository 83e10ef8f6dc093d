package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/imports"

	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/driver"
	"github.com/toolvet/toolvet/internal/driver/checklist"
	"github.com/toolvet/toolvet/internal/driver/load"
	"github.com/toolvet/toolvet/manifest"
)

// This file has what the tests of generated handlers share: they are analysed, and then called through the real SDKs.

var (
	handlerCount = flag.Int("handlers", 40, "how many handlers to generate")
	handlerSeed  = flag.Uint64("handler-seed", 1, "the seed of the first")
)

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// A generatedTool is the source of one tool. A # in it stands for its number.
type generatedTool struct {
	name         string
	declarations string
	registration string // a statement, with mcp-go's server in s and go-sdk's in official
}

const toolsPreamble = `package tools

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

type (
	request = mcp.CallToolRequest
	result  = mcp.CallToolResult
)
`

// writeTools returns a module with a package of tools.
func writeTools(t *testing.T, shared string, tools []generatedTool) (dir string) {
	t.Helper()
	var declarations, registrations strings.Builder
	for _, tool := range tools {
		number := strings.NewReplacer("#", strings.TrimPrefix(tool.name, "t"))
		fmt.Fprintln(&declarations, number.Replace(tool.declarations))
		fmt.Fprintln(&registrations, number.Replace(tool.registration))
	}
	dir = copyDir(t, "testdata/servers")
	name := filepath.Join(dir, "tools", "tools.go")
	source := fmt.Sprintf("%s%s\n%s\nfunc Add(s *server.MCPServer, official *sdk.Server) {\n%s}\n", toolsPreamble, shared, &declarations, &registrations)
	tidy, err := imports.Process(name, []byte(source), nil)
	if err != nil {
		t.Fatal(err)
	}
	write(t, name, string(tidy))
	return dir
}

// An assessment is what toolvet says of some generated tools. Its maps go by their names.
type assessment struct {
	findings map[string][]driver.Finding // of one check, less its notes
	hasGap   map[string]bool
	doc      *manifest.Document // with effects
}

// analyse runs toolvet on the tools in a module that [writeTools] has made.
func analyse(t *testing.T, dir, check string) assessment {
	t.Helper()
	checks, err := driver.Checks(checklist.Options{Complete: true}, nil)
	if err != nil {
		t.Fatal(err)
	}
	job := driver.Job{Config: load.Config{Dir: dir}, Checks: checks, Patterns: []string{"./tools"}, WithEffects: true}
	result, err := job.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	a := assessment{findings: make(map[string][]driver.Finding), hasGap: make(map[string]bool)}
	if a.doc, _, err = fragment.MergeWithEffects(result.Fragments); err != nil {
		t.Fatal(err)
	}
	for _, f := range result.Findings {
		for _, label := range f.Entries {
			name := strings.Trim(strings.TrimPrefix(label, "tool "), `"`)
			a.hasGap[name] = a.hasGap[name] || f.Rule == rule.Gap
			if f.Check() == check {
				a.findings[name] = append(a.findings[name], f)
			}
		}
	}
	maps.DeleteFunc(a.hasGap, func(_ string, hasGap bool) bool { return !hasGap })
	return a
}

// rulesOf returns the rule and the level of each finding on a tool, in order.
func (a assessment) rulesOf(name string) (rules []string) {
	for _, f := range a.findings[name] {
		rules = append(rules, f.Rule.Name+" "+f.Level.String())
	}
	slices.Sort(rules)
	return rules
}

type toolCall struct {
	Official  bool           `json:"official"`
	Name      string         `json:"name"`
	Arguments map[string]any `json:"arguments"`
}

// callOf returns the call that a finding carries.
func callOf(t *testing.T, f driver.Finding, official bool) toolCall {
	t.Helper()
	if f.Call == nil {
		t.Fatalf("there is no call with the finding that %s", f.Message)
	}
	call := toolCall{Official: official, Name: f.Call.Name}
	if err := json.Unmarshal(f.Call.Arguments, &call.Arguments); err != nil && f.Call.Arguments != nil {
		t.Fatal(err)
	}
	return call
}

// with returns the call with one argument changed.
func (c toolCall) with(key string, value any) toolCall {
	arguments := map[string]any{}
	maps.Copy(arguments, c.Arguments)
	arguments[key] = value
	return toolCall{c.Official, c.Name, arguments}
}

// databaseDriver is the source of a file that links a driver named "sqlite" into the probe. It is empty without the
// integration tag, since SQLite takes long to compile. No generated handler then uses a database.
var databaseDriver string

// probe makes calls, and returns what became of each: "panics", "fails", or "gives " and the text.
func probe(t *testing.T, p process, calls []toolCall) (outcomes []string) {
	t.Helper()
	write(t, filepath.Join(p.dir, "probe", "main.go"), read(t, "testdata/probe/main.go"))
	if databaseDriver != "" {
		write(t, filepath.Join(p.dir, "probe", "driver.go"), databaseDriver)
	}
	var input strings.Builder
	for _, call := range calls {
		if err := json.NewEncoder(&input).Encode(call); err != nil {
			t.Fatal(err)
		}
	}
	p.stdin = input.String()
	for line := range strings.Lines(p.run(t, "go", "run", "-gcflags=example.com/...=-N -l", "./probe")) {
		outcome, err := strconv.Unquote(strings.TrimSpace(line))
		if err != nil {
			t.Fatal(err)
		}
		outcomes = append(outcomes, outcome)
	}
	return outcomes
}
