// Package live talks to a running MCP server: it reads what that lists, compares this with a document, and makes single calls.
package live

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// A Server says how to reach an MCP server: at a URL, or by starting a command.
type Server struct {
	URL    string
	Header http.Header

	Command []string
	Dir     string

	Timeout time.Duration
	// Version is the one that toolvet gives as its own.
	Version string
}

// A NoAnswerError says that a server was reached or started, and then failed, died or kept silent.
type NoAnswerError struct{ error }

func (e NoAnswerError) Unwrap() error { return e.error }

// session connects to the server, and hands the client and what the server says of itself to talk.
// The goal words what that is for, as in "list its tools". Any command that it starts has ended when it returns.
func (s *Server) session(ctx context.Context, goal string, talk func(ctx context.Context, c *client, server *jsontree.Value) error) error {
	if (s.URL == "") == (len(s.Command) == 0) {
		return errors.New("name one server, with -url URL or with -- COMMAND")
	}
	ctx, cancel := context.WithTimeout(ctx, s.Timeout)
	defer cancel()
	var stderr tail
	c := &client{info: jsontree.Object().SetText("name", "toolvet").SetText("version", s.Version), waiting: make(map[jsonrpc.ID]chan<- reply)}
	transport := s.overHTTP(c)
	if s.URL == "" {
		cmd := exec.CommandContext(ctx, s.Command[0], s.Command[1:]...)
		cmd.Dir, cmd.Stderr, cmd.WaitDelay = s.Dir, &stderr, time.Second
		defer endWithChildren(cmd)()
		transport = &mcp.CommandTransport{Command: cmd, TerminateDuration: time.Second}
	}
	var err error
	if c.conn, err = transport.Connect(ctx); err != nil {
		return fmt.Errorf("the server did not start: %w", err)
	}
	go c.receive(ctx)
	server, err := c.connect(ctx)
	advice := "; see that it speaks MCP"
	if err == nil {
		advice, err = "", talk(ctx, c, server)
	}
	isLate := errors.Is(ctx.Err(), context.DeadlineExceeded)
	_ = c.conn.Close() // how the server takes that says nothing of its answers
	switch {
	case err == nil:
		return nil
	case isLate:
		err = fmt.Errorf("the server did not %s within %v; see that it speaks MCP, or raise -timeout", goal, s.Timeout)
	case errors.Is(err, io.EOF):
		err = fmt.Errorf("the server ended, and did not %s%s", goal, advice)
	default:
		err = fmt.Errorf("the server did not %s%s: %w", goal, advice, err)
	}
	if said := stderr.String(); said != "" {
		err = fmt.Errorf("%w\nit wrote:\n\t%s", err, strings.ReplaceAll(said, "\n", "\n\t"))
	}
	return NoAnswerError{err}
}

func (s *Server) overHTTP(c *client) mcp.Transport {
	// A redirect would take the credentials to a host that the user has not named.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &mcp.StreamableClientTransport{
		Endpoint: s.URL, MaxRetries: -1, DisableStandaloneSSE: true,
		HTTPClient: &http.Client{Transport: roundTripper{s.Header, c}, CheckRedirect: stay},
	}
}

// A roundTripper adds the user's headers to each request, and those that the protocol wants.
type roundTripper struct {
	header http.Header
	client *client
}

func (t roundTripper) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	if header := t.client.callHeader.Load(); header != nil {
		maps.Copy(request.Header, *header)
	}
	maps.Copy(request.Header, t.header)
	if revision, isAgreed := t.client.revision.Load().(string); isAgreed {
		request.Header.Set("Mcp-Protocol-Version", revision)
	}
	return http.DefaultTransport.RoundTrip(request)
}

// A tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	data []byte
}

func (t *tail) Write(p []byte) (int, error) {
	const kept = 256 << 10 // enough for the stacks that follow a panic
	t.mu.Lock()
	defer t.mu.Unlock()
	t.data = append(t.data, p...)
	t.data = t.data[max(0, len(t.data)-kept):]
	return len(p), nil
}

// crash matches the first line that a Go program writes as it dies.
var crash = regexp.MustCompile(`(?m)^(panic|fatal error): `)

// String returns the start of any crash report, and else the last lines.
func (t *tail) String() string {
	const shown = 1000
	t.mu.Lock()
	defer t.mu.Unlock()
	start := max(0, len(t.data)-shown)
	if at := crash.FindIndex(t.data); at != nil {
		start = at[0]
	}
	return string(bytes.TrimSpace(t.data[start:min(len(t.data), start+shown)]))
}
