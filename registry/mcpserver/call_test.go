package mcpserver_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolvet/toolvet/registry"
	"github.com/toolvet/toolvet/registry/mcpserver"
)

// connect serves a registry to a client of the given revision, or of the latest.
func connect(t *testing.T, r *registry.Registry, opts *mcpserver.Options, client *mcp.ClientOptions, revision string) *mcp.ClientSession {
	t.Helper()
	server := newServer()
	if err := mcpserver.Add(server, r, opts); err != nil {
		t.Fatal(err)
	}
	near, far := mcp.NewInMemoryTransports()
	if _, err := server.Connect(t.Context(), far, nil); err != nil {
		t.Fatal(err)
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, client).Connect(t.Context(), near, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return session
}

// outcome returns the content of a call's result and any structured content, or else its error.
func outcome(t *testing.T, session *mcp.ClientSession, name, args string) string {
	t.Helper()
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(args)})
	if protocol, ok := errors.AsType[*jsonrpc.Error](err); ok {
		return fmt.Sprint(protocol.Code, " ", protocol.Message)
	} else if err != nil {
		t.Fatal(err)
	}
	data, err := json.Marshal([]any{result.Content, result.StructuredContent, result.IsError})
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestContent(t *testing.T) {
	session := connect(t, registry.Default, nil, nil, "")
	for _, c := range []struct{ tool, args, want string }{
		{"later", `{"how":"send"}`, `[[{"type":"text","text":"sent"}],{"result":"sent"},false]`},
		{"draw", `{}`, `[[{"type":"image","mimeType":"image/png","data":"cGljdHVyZQ=="}],null,false]`},
		{"publish", `{}`, `{"type":"audio","mimeType":"audio/wav","data":"c291bmQ="},{"type":"resource","resource":{"uri":"blob:publish/2","mimeType":"application/pdf","blob":"cGFnZXM="}}],{"files":[{"mimeType":"audio/wav"},`},
		{"filter", `{"where":{"op":"all","parts":[]}}`, `{"result":{"op":"all","parts":[]}}`},
		{"greet", `{"how":"plain"}`, `[[{"type":"text","text":"hello"},{"type":"text","text":"from greet"}],null,false]`},
		{"greet", `{"how":"refuse"}`, `null,true]`},
		{"greet", `{"how":"protocol"}`, `4711 no greeting today`},
		{"slip", `{}`, `returned a nil *sample.fault`},
		{"act", `{"how":"panic"}`, `[[{"type":"text","text":"act failed with an internal error"}],null,true]`},
	} {
		if got := outcome(t, session, c.tool, c.args); !strings.Contains(got, c.want) {
			t.Errorf("%s %s:\ngot  %s\nwant %s", c.tool, c.args, got, c.want)
		}
	}
}

func TestProgress(t *testing.T) {
	reports := make(chan string, 10)
	session := connect(t, registry.Default, nil, &mcp.ClientOptions{ProgressNotificationHandler: func(_ context.Context, r *mcp.ProgressNotificationClientRequest) {
		reports <- fmt.Sprint(r.Params.Progress, "/", r.Params.Total, r.Params.Message)
	}}, "")
	for tool, want := range map[string][]string{"draw": {"1/2sketched", "2/2inked"}, "count": {"1/0", "2/0"}} {
		params := &mcp.CallToolParams{Name: tool}
		if params.SetProgressToken("token"); tool == "count" {
			params.Arguments = json.RawMessage(`{"to":2}`)
		}
		if _, err := session.CallTool(t.Context(), params); err != nil {
			t.Fatal(err)
		}
		if got := []string{<-reports, <-reports}; !slices.Equal(got, want) {
			t.Errorf("%s: got %q", tool, got)
		}
	}
}

func TestFilterAndMeta(t *testing.T) {
	onlyPatch := mcpserver.FilterFunc(func(_ context.Context, _ mcp.Request, d registry.Definition) bool { return d.Name == "patch" })
	session := connect(t, registry.Default, &mcpserver.Options{Filter: onlyPatch, Meta: true}, nil, "")
	list, err := session.ListTools(t.Context(), nil)
	if err != nil || len(list.Tools) != 1 || list.Tools[0].Meta["team"] != "storage" {
		t.Fatalf("got %v, %v", list, err)
	}
	for _, hidden := range []string{"select", "filter"} {
		if got, want := outcome(t, session, hidden, `{}`), strings.Replace(outcome(t, session, "absent", `{}`), "absent", hidden, 1); got != want {
			t.Errorf("a hidden tool gives %s, and one that does not exist %s", got, want)
		}
	}
}

func TestMiddlewareSeesRequestAndWins(t *testing.T) {
	r := registry.Default.Filter(func(registry.Definition) bool { return true })
	r.Use(func(next registry.Handler) registry.Handler {
		return func(ctx context.Context, d registry.Definition, args json.RawMessage) (json.RawMessage, error) {
			if _, err := next(ctx, d, args); err != nil {
				return nil, err
			}
			return json.Marshal("hidden from " + mcpserver.Request(ctx).ClientInfo().Name)
		}
	})
	if got := outcome(t, connect(t, r, nil, nil, ""), "greet", `{"how":"plain"}`); got != `[[{"type":"text","text":"hidden from test"}],null,false]` {
		t.Errorf("got %s", got)
	}
}
