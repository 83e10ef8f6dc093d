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
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/jsontree"
	"github.com/toolvet/toolvet/internal/output/provider"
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

// List returns the document for the server's tools. Any command that it starts has ended when it returns.
func (s *Server) List(ctx context.Context) (*manifest.Document, error) {
	if (s.URL == "") == (len(s.Command) == 0) {
		return nil, errors.New("name one server, with -url URL or with -- COMMAND")
	}
	ctx, cancel := context.WithTimeout(ctx, s.Timeout)
	defer cancel()

	var stderr tail
	recorded := &recorder{tools: make(map[string]json.RawMessage)}
	// The SDK must see its own HTTP connection, so there the recorder sits below it.
	var transport mcp.Transport = &mcp.StreamableClientTransport{
		Endpoint: s.URL, MaxRetries: -1, DisableStandaloneSSE: true,
		// A redirect would take the credentials to a host that the user has not named.
		HTTPClient: &http.Client{Transport: roundTripper{s.Header, recorded}, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }},
	}
	if s.URL == "" {
		cmd := exec.CommandContext(ctx, s.Command[0], s.Command[1:]...)
		cmd.Dir, cmd.Stderr, cmd.WaitDelay = s.Dir, &stderr, time.Second
		defer endWithChildren(cmd)()
		recorded.Transport, transport = &mcp.CommandTransport{Command: cmd, TerminateDuration: time.Second}, recorded
	}
	doc, err := s.list(ctx, transport, recorded)
	switch {
	case err == nil:
		return doc, nil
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

func (s *Server) list(ctx context.Context, transport mcp.Transport, recorded *recorder) (*manifest.Document, error) {
	session, err := mcp.NewClient(&mcp.Implementation{Name: "toolvet", Version: s.Version}, nil).Connect(ctx, transport, nil)
	if err != nil {
		return nil, err
	}
	defer func() { _ = session.Close() }() // how the server takes that says nothing of its tools
	doc := entry.NewDocument()
	if info := session.InitializeResult(); info.Capabilities == nil || info.Capabilities.Tools == nil {
		return doc, nil
	}
	for tool, err := range session.Tools(ctx, nil) {
		if err != nil {
			return nil, err
		}
		data := recorded.tool(tool.Name)
		if data == nil {
			if data, err = json.Marshal(tool); err != nil {
				return nil, err
			}
		}
		if doc.Tools[tool.Name], err = entryOf(jsontree.FromRaw(data)); err != nil {
			return nil, fmt.Errorf("tool %q: %w", tool.Name, err)
		}
	}
	return doc, nil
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
	recorder *recorder
}

func (t roundTripper) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	maps.Copy(request.Header, t.header)
	response, err := http.DefaultTransport.RoundTrip(request)
	if err == nil {
		t.recorder.recordBody(response)
	}
	return response, err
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
