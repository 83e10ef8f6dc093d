//go:build integration

package e2e

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestTypeScriptClient has the npm package @modelcontextprotocol/sdk as the client.
func TestTypeScriptClient(t *testing.T) {
	t.Parallel()
	dir := copyDir(t, "testdata/typescript")
	run(t, dir, "npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund")
	client := func(t *testing.T, calls string, server ...string) string {
		t.Helper()
		return run(t, ".", append([]string{"node", filepath.Join(dir, "client.js"), calls}, server...)...)
	}

	t.Run("one array loses the list", func(t *testing.T) {
		program := filepath.Join(t.TempDir(), "server.exe")
		run(t, suiteDir(t), "go", "build", "-o", program, "./portability/listing")
		if without, with := client(t, "{}", program), client(t, "{}", program, "array"); without != "tools 1\n" || !strings.Contains(with, "no list") || !strings.Contains(with, "outputSchema") {
			t.Errorf("got %q, and then %q", without, with)
		}
	})

	serve := []string{toolvet, "serve", "./registry/internal/sample"}
	receives := func(t *testing.T, server ...string) {
		t.Helper()
		got := client(t, `{"draw": {}, "select": {"where": {"op": "any", "parts": [{"op": "is", "field": "a"}]}}}`, server...)
		for _, want := range []string{
			"progress sketched\nprogress inked\n", `{"type":"image","data":"cGljdHVyZQ==","mimeType":"image/png"}`,
			`"structuredContent":{"result":{"op":"any","parts":[{"op":"is","field":"a","value":1}]}}`,
		} {
			if !strings.Contains(got, want) || !strings.HasPrefix(got, "tools ") {
				t.Errorf("want %s in:\n%s", want, got)
			}
		}
	}
	t.Run("stdio", func(t *testing.T) { receives(t, serve...) })
	t.Run("HTTP", func(t *testing.T) {
		server := exec.Command(serve[0], append(serve[1:], "-http", ":0")...)
		stderr, _ := server.StderrPipe()
		if err := server.Start(); err != nil {
			t.Fatal(err)
		}
		defer func() { _, _ = server.Process.Signal(os.Interrupt), server.Wait() }()
		line, _ := bufio.NewReader(stderr).ReadString('\n')
		url, ok := strings.CutPrefix(strings.TrimSpace(line), "toolvet: serving at ")
		if !ok {
			t.Fatal(line)
		}
		receives(t, url)
	})
}
