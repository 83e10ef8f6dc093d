package mcpserver_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolvet/toolvet/registry"
	"github.com/toolvet/toolvet/registry/internal/sample"
	"github.com/toolvet/toolvet/registry/mcpserver"
)

var revisions = []string{"2025-11-25", "2026-07-28"}

// answering returns a client that gives one answer to every question, and keeps the questions.
func answering(action string, asked *[]string) *mcp.ClientOptions {
	return &mcp.ClientOptions{ElicitationHandler: func(_ context.Context, r *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
		*asked = append(*asked, r.Params.Message)
		return &mcp.ElicitResult{Action: action}, nil
	}}
}

func TestConfirmOption(t *testing.T) {
	for _, revision := range revisions {
		for action, want := range map[string]string{"accept": `false]`, "decline": "did not allow it", "": "cannot ask"} {
			var asked []string
			client := answering(action, &asked)
			if action == "" {
				client = nil
			}
			session := connect(t, registry.Default, &mcpserver.Options{Confirm: true}, client, revision)
			// The first is marked destructive, and the second has no hints.
			for _, tool := range []string{"patch", "echo"} {
				if got := outcome(t, session, tool, `{}`); !strings.Contains(got, want) {
					t.Errorf("%s, %q, %s: got %s", revision, action, tool, got)
				}
			}
			if got := outcome(t, session, "attach", `{}`); !strings.Contains(got, "abcd") {
				t.Errorf("a read-only tool gives %s", got)
			}
			if action != "" && (len(asked) != 2 || !strings.Contains(asked[0], `"plain":3`)) {
				t.Errorf("%s: the questions are %q; want two, the first with its default", revision, asked)
			}
		}
	}
}

func TestFunctionAsksForItself(t *testing.T) {
	for _, revision := range revisions {
		for action, want := range map[string]string{"accept": "[Delete /home? Really?] 1", "decline": "[Delete /home?] 0"} {
			var asked []string
			before := sample.Purged.Load()
			outcome(t, connect(t, registry.Default, nil, answering(action, &asked), revision), "wipe", `{}`)
			if got := fmt.Sprint(asked, sample.Purged.Load()-before); got != want {
				t.Errorf("%s, %s: got %s, want %s", revision, action, got, want)
			}
		}
	}
}

// TestAnswerCountsOnce has a client that answers by hand, and so can put an answer where it does not belong.
func TestAnswerCountsOnce(t *testing.T) {
	client := answering("decline", new([]string))
	client.MultiRoundTrip = &mcp.MultiRoundTripOptions{Disabled: true}
	session := connect(t, registry.Default, &mcpserver.Options{Confirm: true}, client, "")
	call := func(tool, args string, question *mcp.CallToolResult) *mcp.CallToolResult {
		params := &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(args)}
		if question != nil {
			params.RequestState, params.InputResponses = question.RequestState, make(mcp.InputResponseMap)
			for id := range question.InputRequests {
				params.InputResponses[id] = &mcp.ElicitResult{Action: "accept"}
			}
		}
		result, err := session.CallTool(t.Context(), params)
		if err != nil {
			t.Fatal(err)
		}
		return result
	}
	const args = `{"limit":1}`
	used := call("echo", args, nil)
	if result := call("echo", args, used); result.InputRequests != nil || result.IsError {
		t.Fatalf("the answer was not taken: %+v", result)
	}
	forged := *used
	forged.RequestState = ""
	for name, result := range map[string]*mcp.CallToolResult{
		"again":           call("echo", args, used),
		"unasked":         call("echo", args, &forged),
		"other arguments": call("echo", `{"limit":2}`, call("echo", args, nil)),
		"another tool":    call("patch", `{}`, call("echo", `{}`, nil)),
	} {
		if result.InputRequests == nil {
			t.Errorf("%s: the call went ahead", name)
		}
	}
}

func TestStatelessServerDoesNotBlameTheClient(t *testing.T) {
	server := newServer()
	if err := mcpserver.Add(server, registry.Default, nil); err != nil {
		t.Fatal(err)
	}
	web := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: true}))
	defer web.Close()
	for i, want := range []string{"this server keeps no sessions", "wipe succeeded"} {
		client := mcp.NewClient(&mcp.Implementation{Name: "test"}, answering("accept", new([]string)))
		session, err := client.Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: web.URL}, &mcp.ClientSessionOptions{ProtocolVersion: revisions[i]})
		if err != nil {
			t.Fatal(err)
		}
		if got := outcome(t, session, "wipe", `{}`); !strings.Contains(got, want) {
			t.Errorf("%s: got %s", revisions[i], got)
		}
		_ = session.Close()
	}
}

func TestPromptsAndResourcesAsk(t *testing.T) {
	for _, revision := range []string{"2025-11-25", "2026-07-28"} {
		for action, want := range map[string]string{"accept": "Dear diary.", "decline": "the user did not allow it"} {
			for _, request := range []string{"drawer://diary", "quote"} {
				var asked []string
				got := ask(t, connect(t, drawer(t), nil, answering(action, &asked), revision), request)
				if !strings.Contains(got, want) || len(asked) != 1 {
					t.Errorf("%s on %s, %s: got %s after %d questions, want %s after one", request, revision, action, got, len(asked), want)
				}
			}
		}
	}
}

// TestReplicas sends each request to the next of two servers, as a load balancer does.
func TestReplicas(t *testing.T) {
	for key, want := range map[string]string{"a key that both servers have": "Dear diary.", "": "give them all the same Options.Key"} {
		var replicas []*mcp.Server
		for range 2 {
			replicas = append(replicas, newServer())
			if err := mcpserver.Add(replicas[len(replicas)-1], drawer(t), &mcpserver.Options{Key: []byte(key)}); err != nil {
				t.Fatal(err)
			}
		}
		var handlers []http.Handler
		for _, replica := range replicas {
			handlers = append(handlers, mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return replica }, &mcp.StreamableHTTPOptions{Stateless: true}))
		}
		var requests atomic.Int64
		balancer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { handlers[requests.Add(1)%2].ServeHTTP(w, r) }))
		t.Cleanup(balancer.Close)
		var asked []string
		client := mcp.NewClient(&mcp.Implementation{Name: "test"}, answering("accept", &asked))
		session, err := client.Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: balancer.URL}, nil)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = session.Close() })
		if got := ask(t, session, "drawer://diary"); !strings.Contains(got, want) || len(asked) != 1 {
			t.Errorf("with the key %q: got %s after %d questions, want %s after one", key, got, len(asked), want)
		}
	}
}
