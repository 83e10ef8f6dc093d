package live_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolvet/toolvet/internal/live"
	"github.com/toolvet/toolvet/manifest"
)

const (
	toolCount = 5
	input     = `{"type":"object","properties":{"z":{"type":"string"},"a":{"type":"integer","maximum":9007199254740993}}}`
)

func newServer() *mcp.Server {
	s := mcp.NewServer(&mcp.Implementation{Name: "test"}, &mcp.ServerOptions{PageSize: 2})
	for i := range toolCount {
		s.AddTool(&mcp.Tool{Name: fmt.Sprint("t", i), Description: "Does it.", InputSchema: json.RawMessage(input)}, nil)
	}
	return s
}

// TestMain lets the test binary play the programs that the tests start.
func TestMain(m *testing.M) {
	switch os.Args[len(os.Args)-1] {
	case "serve":
		_ = newServer().Run(context.Background(), new(mcp.StdioTransport))
	case "older", "careless":
		serveByHand(os.Args[len(os.Args)-1])
	case "silent":
		time.Sleep(time.Hour)
	case "chatter":
		fmt.Fprintln(os.Stderr, "no such flag")
		fmt.Println("usage: chatter")
	default:
		m.Run()
	}
}

func TestList(t *testing.T) {
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return newServer() }, nil)
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "secret" {
			http.Error(w, "no", http.StatusUnauthorized)
			return
		}
		handler.ServeHTTP(w, r)
	}))
	defer web.Close()
	for name, test := range map[string]struct {
		server live.Server
		fault  string
	}{
		"stdio":          {server: live.Server{Command: []string{os.Args[0], "serve"}}},
		"http":           {server: live.Server{URL: web.URL, Header: http.Header{"Authorization": {"secret"}}}},
		"no credentials": {live.Server{URL: web.URL}, "Unauthorized"},
		"not a server":   {live.Server{Command: []string{os.Args[0], "chatter"}}, "no such flag"},
		"never answers":  {live.Server{Command: []string{os.Args[0], "silent"}, Timeout: 200 * time.Millisecond}, "within 200ms"},
		"nothing named":  {live.Server{}, "name one server"},
	} {
		t.Run(name, func(t *testing.T) {
			if test.server.Timeout == 0 {
				test.server.Timeout = time.Minute
			}
			doc, err := test.server.List(t.Context())
			switch {
			case test.fault != "" && (err == nil || !strings.Contains(err.Error(), test.fault)):
				t.Errorf("got the error %v, want one with %q", err, test.fault)
			case test.fault != "":
			case err != nil:
				t.Error(err)
			case len(doc.Tools) != toolCount || string(doc.Tools["t4"].InputSchema) != input:
				t.Errorf("got %d tools, the last with %s; want %d, with %s", len(doc.Tools), doc.Tools["t4"].InputSchema, toolCount, input)
			}
		})
	}
}

func TestCompare(t *testing.T) {
	document := func(e manifest.Entry) *manifest.Document {
		e.InputSchema, e.Source.Framework = json.RawMessage(input), "go-sdk"
		return &manifest.Document{Tools: map[string]*manifest.Entry{e.Name: &e}}
	}
	listed := document(manifest.Entry{Name: "t", Description: "Served."})
	for want, e := range map[string]manifest.Entry{
		`tool "t": description is "Served." on the server, and "Written." in the source`: {Name: "t", Description: "Written."},
		`tool "t" is listed, and was not found in the source`:                            {Name: "other"},
		"": {Name: "t", Unresolved: []string{"description"}},
	} {
		if got := strings.Join(live.Compare(document(e), nil, &live.Listing{Document: listed}).Differences, "\n"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestCompareMissesNoUnconditionalTool(t *testing.T) {
	tool := func(name string) *manifest.Entry {
		return &manifest.Entry{Name: name, InputSchema: json.RawMessage(input)}
	}
	exported := &manifest.Document{Tools: map[string]*manifest.Entry{"kept": tool("kept"), "always": tool("always"), "optional": tool("optional")}}
	listed := &live.Listing{Document: &manifest.Document{Tools: map[string]*manifest.Entry{"kept": tool("kept")}}}
	report := live.Compare(exported, []string{`tool "kept"`, `tool "always"`}, listed)
	if len(report.Differences) != 1 || !strings.Contains(report.Differences[0], `"always"`) || !strings.Contains(fmt.Sprint(report.Remarks), `"optional"`) {
		t.Errorf("got %+v", report)
	}
}
