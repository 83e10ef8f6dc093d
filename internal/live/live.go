// Package live reads what a running MCP server lists, and compares that with a document.
package live

import (
	"bytes"
	"cmp"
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

// List returns the server's tools, prompts, resources, templates and instructions. Any command that it starts has ended when it returns.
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
	c.conn, err = transport.Connect(ctx)
	if err != nil {
		return nil, err
	}
	defer func() { _ = c.conn.Close() }() // how the server takes that says nothing of its tools
	go c.receive(ctx)
	server, err := c.connect(ctx)
	if err != nil {
		return nil, err
	}
	listing := &Listing{Document: kinds.NewDocument()}
	if instructions := server.Get("instructions").Str(); instructions != "" {
		name := cmp.Or(server.Get("serverInfo"), server.Get("_meta").Get(mcp.MetaKeyServerInfo)).Get("name").Str()
		listing.Servers[name] = &manifest.Entry{Name: name, Instructions: instructions, Source: manifest.Source{Framework: provider.Listed}}
	}
	for _, section := range kinds.Sections {
		if !server.Get("capabilities").Get(section.List.Capability).Is(jsontree.KindObject) {
			continue
		}
		items, err := c.list(ctx, section.List.Method, section.List.Key)
		// A server with resources need not have templates, and some state a capability that they do not have.
		if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok && refusal.Code == jsonrpc.CodeMethodNotFound && section.Kind != kinds.Tool {
			continue
		} else if err != nil {
			return nil, err
		}
		for _, item := range items {
			e, err := entryOf(item)
			if err != nil {
				return nil, fmt.Errorf("%s %q: %w", section.Kind, kinds.Key(e), err)
			}
			listing.add(section.Kind, e)
		}
	}
	return listing, nil
}

func (l *Listing) add(kind kinds.Kind, e *manifest.Entry) {
	key := kinds.Key(e)
	switch {
	case kind.HasURI() && e.URI+e.URITemplate == "":
		l.Faults = append(l.Faults, fmt.Sprintf("the list of %ss has an item with no URI", kind))
		return
	case key == "":
		l.Faults = append(l.Faults, fmt.Sprintf("the list of %ss has an item with no name", kind))
		return
	case kind.In(l.Document)[key] != nil:
		l.Faults = append(l.Faults, fmt.Sprintf("%s %q is listed twice, so a client may take either", kind, key))
		return
	}
	kind.In(l.Document)[key] = e
	for _, fault := range lint.Headers(jsontree.FromRaw(e.InputSchema)) {
		l.Faults = append(l.Faults, fmt.Sprintf("tool %q is dropped by a client over HTTP, since the x-mcp-header of %s %s", key, fault.Path, fault.Code.Reason()))
	}
}

func entryOf(item *jsontree.Value) (*manifest.Entry, error) {
	raw := func(key string) json.RawMessage {
		if item.Get(key).Is(jsontree.KindNull) {
			return nil
		}
		return item.Get(key).Raw()
	}
	e := &manifest.Entry{
		URI: item.Get("uri").Str(), URITemplate: item.Get("uriTemplate").Str(), MIMEType: item.Get("mimeType").Str(),
		Name: item.Get("name").Str(), Title: item.Get("title").Str(), Description: item.Get("description").Str(),
		InputSchema: raw("inputSchema"), OutputSchema: raw("outputSchema"), Meta: raw("_meta"), Icons: raw("icons"), Execution: raw("execution"),
		DeferLoading: item.Get("defer_loading").IsTrue(), Metadata: map[string]json.RawMessage{}, Source: manifest.Source{Framework: provider.Listed},
	}
	var err error
	if len(item.Get("annotations").Pairs()) > 0 {
		err = json.Unmarshal(raw("annotations"), &e.Annotations)
	}
	if len(item.Get("arguments").Elems()) > 0 {
		err = errors.Join(err, json.Unmarshal(raw("arguments"), &e.Arguments))
	}
	if item.Get("size").Is(jsontree.KindNumber) {
		err = errors.Join(err, json.Unmarshal(raw("size"), &e.Size))
	}
	return e, err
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
