// Command httpserver serves the assistant's tools over HTTP, each to those whose token allows it.
//
// The variable SUPPORT_TOKEN has a token for every tool, and GUEST_TOKEN one for all but get_user.
package main

import (
	"context"
	"crypto/subtle"
	"encoding/json"
	"flag"
	"log"
	"log/slog"
	"net/http"
	"os"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolvet/toolvet/examples/assistant"
	"github.com/toolvet/toolvet/registry"
	"github.com/toolvet/toolvet/registry/mcpserver"
)

func main() {
	address := flag.String("http", "127.0.0.1:8080", "the `address` to listen on")
	flag.Parse()
	handler, err := newHandler()
	if err != nil {
		log.Fatal(err)
	}
	log.Fatal((&http.Server{Addr: *address, Handler: handler, ReadHeaderTimeout: time.Minute}).ListenAndServe())
}

func newHandler() (http.Handler, error) {
	tools := registry.Default.Filter(func(registry.Definition) bool { return true })
	if err := assistant.RegisterService(tools, assistant.NewService()); err != nil {
		return nil, err
	}
	tools.Use(logCalls)
	server := mcp.NewServer(&mcp.Implementation{Name: "assistant", Version: "1.0.0"}, nil)
	if err := mcpserver.Add(server, tools, &mcpserver.Options{Filter: mcpserver.FilterFunc(allows)}); err != nil {
		return nil, err
	}
	// Without sessions, the SDK serves every revision of MCP, and takes no GET.
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: true})
	return sameOrigin(auth.RequireBearerToken(verify, nil)(handler)), nil
}

// sameOrigin refuses any request from a page of another origin. The standard check alone would let a GET pass.
func sameOrigin(next http.Handler) http.Handler {
	protection := http.NewCrossOriginProtection()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asPost := r.Clone(r.Context())
		asPost.Method = http.MethodPost
		if err := protection.Check(asPost); err != nil {
			http.Error(w, err.Error(), http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// verify stands in for the check of a token with whoever issued it.
func verify(_ context.Context, token string, _ *http.Request) (*auth.TokenInfo, error) {
	for user, scopes := range map[string][]string{"SUPPORT": {"accounts"}, "GUEST": nil} {
		if known := os.Getenv(user + "_TOKEN"); known != "" && subtle.ConstantTimeCompare([]byte(token), []byte(known)) == 1 {
			return &auth.TokenInfo{UserID: user, Scopes: scopes, Expiration: time.Now().Add(time.Hour)}, nil
		}
	}
	return nil, auth.ErrInvalidToken
}

func allows(_ context.Context, request mcp.Request, d registry.Definition) bool {
	return d.Name != "get_user" || slices.Contains(request.GetExtra().TokenInfo.Scopes, "accounts")
}

func logCalls(next registry.Handler) registry.Handler {
	return func(ctx context.Context, d registry.Definition, args json.RawMessage) (json.RawMessage, error) {
		result, err := next(ctx, d, args)
		slog.Info("call", "tool", d.Name, "user", mcpserver.Request(ctx).Extra.TokenInfo.UserID, "error", err)
		return result, err
	}
}
