package mcpserver_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolvet/toolvet/registry"
	"github.com/toolvet/toolvet/registry/mcpserver"
)

// answeringWith returns middleware that gives the same answer to each request but those that open a session.
func answeringWith(result mcp.Result, err error) mcp.Middleware {
	return func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			if method == "initialize" || method == "server/discover" || strings.HasPrefix(method, "notifications/") {
				return next(ctx, method, request)
			}
			return result, err
		}
	}
}

// serveWith serves a registry on a server that has some middleware of its own, which is added first or last.
func serveWith(t *testing.T, server *mcp.Server, r *registry.Registry, opts *mcpserver.Options, own mcp.Middleware, isFirst bool) *mcp.ClientSession {
	t.Helper()
	if isFirst {
		server.AddReceivingMiddleware(own)
	}
	if err := mcpserver.Add(server, r, opts); err != nil {
		t.Fatal(err)
	}
	if !isFirst {
		server.AddReceivingMiddleware(own)
	}
	return inMemory(t, server)
}

var moodOfReview = &mcp.CompleteParams{Ref: &reviewPrompt, Argument: mcp.CompleteParamsArgument{Name: "mood"}}

func TestServersMiddlewareRefusesEveryRequest(t *testing.T) {
	hideAll := &mcpserver.Options{Filter: mcpserver.FilterFunc(func(context.Context, mcp.Request, registry.Definition) bool { return false })}
	for _, refusal := range []error{errors.New("not allowed"), &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: "method not found"}} {
		for _, isFirst := range []bool{true, false} {
			for _, opts := range []*mcpserver.Options{nil, hideAll} {
				r := library(t)
				if err := r.Register(binding("tool", "ping")); err != nil {
					t.Fatal(err)
				}
				r.Use(func(registry.Handler) registry.Handler {
					return func(_ context.Context, d registry.Definition, _ json.RawMessage) (json.RawMessage, error) {
						t.Errorf("a refused request has reached %s", d.Name)
						return nil, refusal
					}
				})
				session := serveWith(t, newServer(), r, opts, answeringWith(nil, refusal), isFirst)
				_, completionErr := session.Complete(t.Context(), moodOfReview)
				_, callErr := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "ping"})
				for _, got := range []string{ask(t, session, "review"), ask(t, session, "library://rules"), fmt.Sprint(completionErr), fmt.Sprint(callErr)} {
					if !strings.Contains(got, refusal.Error()) {
						t.Errorf("middleware first: %v; got %s", isFirst, got)
					}
				}
			}
		}
	}
}

func TestMiddlewaresOwnCompletionStands(t *testing.T) {
	session := serveWith(t, newServer(), library(t), nil, answeringWith(new(mcp.CompleteResult), nil), true)
	if got := complete(t, session, reviewPrompt, "mood", ""); got != "" {
		t.Errorf("got %q, want nothing", got)
	}
}

func TestEnumsCompleteBesideTheServersHandler(t *testing.T) {
	server := mcp.NewServer(&mcp.Implementation{Name: "server"}, &mcp.ServerOptions{
		CompletionHandler: func(context.Context, *mcp.CompleteRequest) (*mcp.CompleteResult, error) {
			return &mcp.CompleteResult{Completion: mcp.CompletionResultDetails{Values: []string{"5"}}}, nil
		},
	})
	session := serveWith(t, server, library(t), nil, func(next mcp.MethodHandler) mcp.MethodHandler { return next }, true)
	if got := complete(t, session, reviewPrompt, "mood", "h") + " " + complete(t, session, reviewPrompt, "stars", ""); got != "harsh 5" {
		t.Errorf("got %q, want the enum's value and the handler's", got)
	}
}
