// Package live reads the tools of a running MCP server, and compares them with those of a document.
package live

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/jsontree"
	"github.com/toolvet/toolvet/internal/output/provider"
	"github.com/toolvet/toolvet/internal/schema/lint"
	"github.com/toolvet/toolvet/manifest"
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

// A Listing is what a server lists.
type Listing struct {
	*manifest.Document

	// Faults says what is wrong with the list itself, such as a name that it has twice. The document has the first of each name.
	Faults []string
}

// List returns the server's tools. Any command that it starts has ended when it returns.
func (s *Server) List(ctx context.Context) (*Listing, error) {
	if (s.URL == "") == (len(s.Command) == 0) {
		return nil, errors.New("name one server, with -url URL or with -- COMMAND")
	}
	ctx, cancel := context.WithTimeout(ctx, s.Timeout)
	defer cancel()

	var stderr tail
	c := &client{info: jsontree.Object().SetText("name", "toolvet").SetText("version", s.Version), waiting: make(map[jsonrpc.ID]chan<- reply)}
	var transport mcp.Transport = &mcp.StreamableClientTransport{
		Endpoint: s.URL, MaxRetries: -1, DisableStandaloneSSE: true,
		// A redirect would take the credentials to a host that the user has not named.
		HTTPClient: &http.Client{Transport: roundTripper{s.Header, &c.revision}, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }},
	}
	if s.URL == "" {
		cmd := exec.CommandContext(ctx, s.Command[0], s.Command[1:]...)
		cmd.Dir, cmd.Stderr, cmd.WaitDelay = s.Dir, &stderr, time.Second
		defer endWithChildren(cmd)()
		transport = &mcp.CommandTransport{Command: cmd, TerminateDuration: time.Second}
	}
	listing, err := c.listAll(ctx, transport)
	switch {
	case err == nil:
		return listing, nil
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		err = fmt.Errorf("the server did not list its tools within %v; see that it speaks MCP, or raise -timeout", s.Timeout)
	default:
		err = fmt.Errorf("the server did not list its tools; see that it speaks MCP: %w", err)
	}
	if said := stderr.String(); said != "" {
		err = fmt.Errorf("%w\nit wrote:\n\t%s", err, strings.ReplaceAll(said, "\n", "\n\t"))
	}
	return nil, err
}

func (c *client) listAll(ctx context.Context, transport mcp.Transport) (_ *Listing, err error) {
	if c.conn, err = transport.Connect(ctx); err != nil {
		return nil, err
	}
	defer func() { _ = c.conn.Close() }() // how the server takes that says nothing of its tools
	go c.receive(ctx)
	server, err := c.connect(ctx)
	if err != nil {
		return nil, err
	}
	listing := &Listing{Document: kinds.NewDocument()}
	if !server.Get("capabilities").Get("tools").Is(jsontree.KindObject) {
		return listing, nil
	}
	tools, err := c.list(ctx, "tools/list", "tools")
	if err != nil {
		return nil, err
	}
	for _, tool := range tools {
		e, err := entryOf(tool)
		if err != nil {
			return nil, fmt.Errorf("tool %q: %w", e.Name, err)
		}
		listing.add(e)
	}
	return listing, nil
}

func (l *Listing) add(tool *manifest.Entry) {
	switch {
	case tool.Name == "":
		l.Faults = append(l.Faults, "the list of tools has an item with no name")
		return
	case l.Tools[tool.Name] != nil:
		l.Faults = append(l.Faults, fmt.Sprintf("tool %q is listed twice, so a client may take either", tool.Name))
		return
	}
	l.Tools[tool.Name] = tool
	for _, fault := range lint.Headers(jsontree.FromRaw(tool.InputSchema)) {
		l.Faults = append(l.Faults, fmt.Sprintf("tool %q is dropped by a client over HTTP, since the x-mcp-header of %s %s", tool.Name, fault.Path, fault.Code.Reason()))
	}
}

func entryOf(tool *jsontree.Value) (*manifest.Entry, error) {
	raw := func(key string) json.RawMessage {
		if tool.Get(key).Is(jsontree.KindNull) {
			return nil
		}
		return tool.Get(key).Raw()
	}
	e := &manifest.Entry{
		Name: tool.Get("name").Str(), Title: tool.Get("title").Str(), Description: tool.Get("description").Str(),
		InputSchema: raw("inputSchema"), OutputSchema: raw("outputSchema"), Meta: raw("_meta"), Icons: raw("icons"), Execution: raw("execution"),
		DeferLoading: tool.Get("defer_loading").IsTrue(), Metadata: map[string]json.RawMessage{}, Source: manifest.Source{Framework: provider.Listed},
	}
	if len(tool.Get("annotations").Pairs()) == 0 {
		return e, nil
	}
	return e, json.Unmarshal(raw("annotations"), &e.Annotations)
}

type roundTripper struct {
	header   http.Header
	revision *atomic.Value
}

func (t roundTripper) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	maps.Copy(request.Header, t.header)
	if revision, isAgreed := t.revision.Load().(string); isAgreed {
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
	const size = 1000
	t.mu.Lock()
	defer t.mu.Unlock()
	t.data = append(t.data, p...)
	t.data = t.data[max(0, len(t.data)-size):]
	return len(p), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(bytes.TrimSpace(t.data))
}
