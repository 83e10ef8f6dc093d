package live

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/output/provider"
	"github.com/toolvet/toolvet/internal/schema/lint"
	"github.com/toolvet/toolvet/internal/support/jsontree"
	"github.com/toolvet/toolvet/manifest"
)

// A Listing is what a server lists.
type Listing struct {
	*manifest.Document

	// Faults says what is wrong with the list itself, such as a name that it has twice. The document has the first of each name.
	Faults []string
}

// List returns the server's tools, prompts, resources, templates and instructions.
func (s *Server) List(ctx context.Context) (listing *Listing, err error) {
	err = s.session(ctx, "list its tools", func(ctx context.Context, c *client, server *jsontree.Value) (err error) {
		listing, err = c.listAll(ctx, server)
		return err
	})
	return listing, err
}

// listAll reads each list that a server says it has.
func (c *client) listAll(ctx context.Context, server *jsontree.Value) (*Listing, error) {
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
