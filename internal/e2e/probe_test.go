//go:build integration

package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/imports"

	"github.com/toolvet/toolvet/internal/checklist"
	"github.com/toolvet/toolvet/internal/driver"
	"github.com/toolvet/toolvet/internal/driver/load"
)

// This file has what the tests of generated handlers share: they are analysed, and then called through the real SDKs.

var (
	handlerCount = flag.Int("handlers", 300, "how many handlers to generate")
	handlerSeed  = flag.Uint64("handler-seed", 1, "the seed of the first")
)

// A generatedTool is the source of one tool. A # in it stands for its number.
type generatedTool struct {
	name         string
	declarations string
	registration string // a statement, with mcp-go's server in s and go-sdk's in official
}

const toolsPreamble = `package tools

import (
	"context"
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
	"regexp"
	"strconv"
	"strings"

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

var toolInMessage = regexp.MustCompile(`tool "(t\d+)"`)

// findingsByTool returns the messages of one check by tool, and the tools that have gaps.
func findingsByTool(t *testing.T, dir, check string) (messages map[string][]string, hasGap map[string]bool) {
	t.Helper()
	checks, err := driver.Checks(checklist.Options{Complete: true}, nil)
	if err != nil {
		t.Fatal(err)
	}
	result, err := driver.Job{Config: load.Config{Dir: dir}, Checks: checks, Patterns: []string{"./tools"}}.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	messages, hasGap = make(map[string][]string), make(map[string]bool)
	for _, f := range result.Findings {
		switch name := toolInMessage.FindStringSubmatch(f.Message); {
		case name == nil:
		case f.Check() == check:
			messages[name[1]] = append(messages[name[1]], f.Message)
		case f.Check() == "unresolved":
			hasGap[name[1]] = true
		}
	}
	return messages, hasGap
}

type toolCall struct {
	Official  bool           `json:"official"`
	Name      string         `json:"name"`
	Arguments map[string]any `json:"arguments"`
}

// probe makes calls, and returns what became of each: "panics", "fails", or "gives " and the text.
func probe(t *testing.T, p process, calls []toolCall) (outcomes []string) {
	t.Helper()
	write(t, filepath.Join(p.dir, "probe", "main.go"), read(t, "testdata/probe/main.go"))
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
