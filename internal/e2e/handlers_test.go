package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/toolvet/toolvet/internal/schema/schematest"
	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// A reply is a server's answer to a request.
type reply struct {
	Error  json.RawMessage
	Result struct {
		Tools             []listedTool
		IsError           bool
		StructuredContent json.RawMessage
	}
}

type listedTool struct {
	Name                      string
	InputSchema, OutputSchema json.RawMessage
}

// ask starts a server and sends it one request. It returns the reply, or nil if the server died, and the lines that were no messages.
// It writes the protocol itself, since a client library would mend or refuse the requests that matter here.
func ask(t *testing.T, command []string, method, params string) (answer *reply, stray []string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	stdin, _ := cmd.StdinPipe()
	stdout, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = cmd.Process.Kill(), cmd.Wait() }()
	fmt.Fprintln(stdin, `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`)
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		var message struct {
			reply

			ID int
		}
		switch err := json.Unmarshal(lines.Bytes(), &message); {
		case err != nil:
			stray = append(stray, lines.Text())
		case message.ID == 1:
			fmt.Fprintln(stdin, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
			fmt.Fprintf(stdin, `{"jsonrpc":"2.0","id":2,"method":%q,"params":%s}`+"\n", method, params)
		case message.ID == 2:
			return &message.reply, stray
		}
	}
	return nil, stray
}

// trouble calls a tool in several ways, and says how the first went wrong: a valid call must succeed, and no call may panic.
func trouble(t *testing.T, server []string, tool listedTool) string {
	t.Helper()
	schema := jsontree.FromRaw(tool.InputSchema)
	samples := map[string]any{"string": "one", "number": 1, "integer": 1, "boolean": true}
	least, full, mistyped := map[string]any{}, map[string]any{}, map[string]any{}
	for _, p := range schema.Get("properties").Pairs() {
		full[p.Key], mistyped[p.Key] = samples[p.Value.Types()[0]], []any{}
		if schema.Requires(p.Key) {
			least[p.Key] = full[p.Key]
		}
	}
	for _, call := range []struct {
		args  map[string]any
		valid bool
	}{{least, true}, {full, true}, {nil, len(least) == 0}, {mistyped, false}} {
		params := map[string]any{"name": tool.Name}
		if call.args != nil {
			params["arguments"] = call.args
		}
		text, _ := json.Marshal(params)
		switch r, _ := ask(t, server, "tools/call", string(text)); {
		case r == nil || strings.Contains(string(r.Error), "panic"):
			return "it panics on " + string(text)
		case !call.valid:
		case r.Error != nil || r.Result.IsError:
			return "it fails on " + string(text)
		case r.Result.StructuredContent != nil && r.Result.StructuredContent[0] != '{':
			return "its structured content is no object"
		case tool.OutputSchema != nil && (r.Result.StructuredContent == nil || schematest.Compile(t, tool.OutputSchema, "").Validate(r.Result.StructuredContent) != nil):
			return "its result does not fit its output schema"
		}
	}
	return ""
}

// TestHandlersFail calls tools on the real libraries, and finds that exactly those with an error from the handler check go wrong.
func TestHandlersFail(t *testing.T) {
	t.Parallel()
	p, program := process{dir: suiteDir(t)}, filepath.Join(t.TempDir(), "server.exe")
	p.run(t, "go", "build", "-o", program, "./handler")
	stdout, _, _ := p.try(t, toolvet, "-json", "-handler=true", "./handler")
	reported := make(map[string]bool)
	for _, f := range findingsIn(t, stdout) {
		if f.Level == "error" {
			reported[regexp.MustCompile(`tool "(\w+)"`).FindStringSubmatch(f.Message)[1]] = true
		}
	}
	for _, library := range []string{"mcp-go", "go-sdk"} {
		server := []string{program, library}
		list, _ := ask(t, server, "tools/list", "{}")
		for _, tool := range list.Result.Tools {
			if what := trouble(t, server, tool); (what != "") != reported[tool.Name] {
				t.Errorf("%s: an error is reported: %v; but in fact: %q", tool.Name, reported[tool.Name], what)
			}
			delete(reported, tool.Name)
		}
	}
	if len(reported) > 0 {
		t.Errorf("reported but not served: %v", slices.Sorted(maps.Keys(reported)))
	}
}

// TestStrayPrints finds that a client reads one line that is no message for each finding of the stdio check.
func TestStrayPrints(t *testing.T) {
	t.Parallel()
	p, program := process{dir: suiteDir(t)}, filepath.Join(t.TempDir(), "server.exe")
	p.run(t, "go", "build", "-o", program, "./stdio")
	stdout, _, _ := p.try(t, toolvet, "-json", "-stdio=true", "./stdio")
	_, stray := ask(t, []string{program}, "tools/call", `{"name":"work"}`)
	if findings := findingsIn(t, stdout); len(stray) != 3 || len(findings) != len(stray) {
		t.Errorf("the client read %q, and the findings are %v", stray, findings)
	}
}

// TestFailuresBecomeResults finds that the failures which the protocol check reports leave as JSON-RPC errors, and after its fix as results.
func TestFailuresBecomeResults(t *testing.T) {
	t.Parallel()
	p, program := process{dir: copyDir(t, suiteDir(t))}, filepath.Join(t.TempDir(), "server.exe")
	for _, isFixed := range []bool{false, true} {
		p.run(t, "go", "build", "-o", program, "./protocol")
		for tool, isResult := range map[string]bool{"closed": isFixed, "cover": isFixed, "typed": true} {
			if r, _ := ask(t, []string{program}, "tools/call", fmt.Sprintf(`{"name":%q}`, tool)); r.Result.IsError != isResult || (r.Error == nil) != isResult {
				t.Errorf("%s, fixed: %t, gives %+v", tool, isFixed, r)
			}
		}
		p.try(t, toolvet, "-fix", "-protocol=true", "./protocol")
	}
}

type jsonFinding struct{ Level, Message string }

func findingsIn(t *testing.T, output string) (findings []jsonFinding) {
	t.Helper()
	if err := json.Unmarshal([]byte(output), &findings); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return findings
}
