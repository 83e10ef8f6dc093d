//go:build unix

package e2e

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const servedSource = `package m

import (
	"context"
	"fmt"
	"log"
	"os"
	"time"
)

var logger = log.New(os.Stdout, "", 0)

// Wait waits until it is cancelled.
//
//toolvet:tool name=wait
func Wait(ctx context.Context) {
	logger.Print("waiting")
	<-ctx.Done()
	time.Sleep(100 * time.Millisecond)
	fmt.Fprintln(os.Stderr, "cleaned up")
}
`

// A served is a running toolvet serve.
type served struct {
	*exec.Cmd

	stdin          io.WriteCloser
	stdout, stderr *bufio.Reader
}

func startServing(t *testing.T, dir string, env []string, args ...string) served {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	stdin, _ := cmd.StdinPipe()
	stdout, _ := cmd.StdoutPipe()
	stderr, _ := cmd.StderrPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() })
	return served{cmd, stdin, bufio.NewReader(stdout), bufio.NewReader(stderr)}
}

func (s served) send(id int, method, params string) {
	fmt.Fprintf(s.stdin, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", id, method, params)
}

func expectLine(t *testing.T, from *bufio.Reader, want string) string {
	t.Helper()
	line, err := from.ReadString('\n')
	if !strings.Contains(line, want) {
		t.Fatalf("got %q and %v, want %q", line, err, want)
	}
	return strings.TrimSpace(line)
}

func TestServeEndsCleanly(t *testing.T) {
	t.Parallel()
	dir := module(t, servedSource)
	requireToolvet(t, dir)
	for _, end := range []syscall.Signal{0, syscall.SIGINT, syscall.SIGTERM, syscall.SIGKILL} {
		temp := t.TempDir()
		s := startServing(t, dir, []string{"TMPDIR=" + temp}, toolvet, "serve")
		s.send(1, "initialize", `{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"test"}}`)
		expectLine(t, s.stdout, `"id":1,"result"`)
		s.send(2, "tools/call", `{"name":"wait","arguments":{"a":`+strings.Repeat("[", 20_000)+strings.Repeat("]", 20_000)+`}}`)
		expectLine(t, s.stdout, `"id":2,"error"`)
		s.send(3, "tools/call", `{"name":"wait"}`)
		expectLine(t, s.stderr, "waiting")
		if end == 0 {
			_ = s.stdin.Close()
		} else {
			_ = s.Process.Signal(end)
		}
		// This ends only when the server has, which also holds the pipe.
		if said, _ := io.ReadAll(s.stderr); !strings.Contains(string(said), "cleaned up") {
			t.Errorf("signal %d: the function did not finish: %s", end, said)
		}
		if left, _ := os.ReadDir(temp); len(left) > 0 {
			t.Errorf("signal %d: %v is left", end, left)
		}
	}
}

func TestServeOverHTTP(t *testing.T) {
	t.Parallel()
	s := startServing(t, ".", nil, toolvet, "serve", "-http", ":0", "./registry/internal/sample")
	defer func() { _ = s.Process.Signal(os.Interrupt) }()
	url := strings.TrimPrefix(expectLine(t, s.stderr, "serving at"), "toolvet: serving at ")
	accept := func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
		return &mcp.ElicitResult{Action: "accept"}, nil
	}
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{ElicitationHandler: accept})
	for _, revision := range []string{"2025-11-25", "2026-07-28"} {
		session, err := client.Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: url}, &mcp.ClientSessionOptions{ProtocolVersion: revision})
		if err != nil {
			t.Fatal(err)
		}
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "wipe"})
		if agreed := session.InitializeResult().ProtocolVersion; err != nil || result.IsError || agreed != revision {
			t.Errorf("asked for %s, and got %s, with %+v and %v", revision, agreed, result, err)
		}
		_ = session.Close()
	}
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodDelete} {
		request, _ := http.NewRequestWithContext(t.Context(), method, url, nil)
		request.Header.Set("Origin", "https://foreign.example")
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		if _ = response.Body.Close(); response.StatusCode != http.StatusForbidden {
			t.Errorf("a %s from a foreign origin gets %s", method, response.Status)
		}
	}
}
