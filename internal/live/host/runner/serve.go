package runner

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolvet/toolvet/registry"
	"github.com/toolvet/toolvet/registry/mcpserver"
)

// A Serve is the job of toolvet serve.
type Serve struct {
	Name string
	// Address is where to serve over HTTP, or "" for standard input and output.
	Address               string
	Agents, Confirm, Meta bool
}

// Run is a [Job].
func (s Serve) Run(ctx context.Context, output io.Writer) (int, error) {
	server := mcp.NewServer(&mcp.Implementation{Name: s.Name, Version: "devel"}, nil)
	err := mcpserver.Add(server, registry.Default, &mcpserver.Options{Agents: s.Agents, Confirm: s.Confirm, Meta: s.Meta})
	if err == nil && s.Address != "" {
		err = serveHTTP(ctx, server, s.Address)
	} else if err == nil {
		err = serveLines(ctx, server, os.Stdin, output)
	}
	if err != nil {
		return exitBroken, err
	}
	return 0, nil
}

func serveHTTP(ctx context.Context, server *mcp.Server, address string) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "toolvet: serving at http://%s/mcp\n", listener.Addr())
	failed := make(chan error, 1)
	go func() {
		failed <- (&http.Server{Handler: newHandler(server), ReadHeaderTimeout: time.Minute}).Serve(listener)
	}()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		return listener.Close()
	}
}

func newHandler(server *mcp.Server) http.Handler {
	// The SDK serves revision 2026-07-28 only without sessions, and can ask an earlier client for consent only with them.
	get := func(*http.Request) *mcp.Server { return server }
	withSessions := mcp.NewStreamableHTTPHandler(get, nil)
	stateless := mcp.NewStreamableHTTPHandler(get, &mcp.StreamableHTTPOptions{Stateless: true, PropagateRequestCancellation: true})
	protection := http.NewCrossOriginProtection()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// A page in a browser can reach loopback too. The standard check lets a GET pass, which here opens a stream.
		asPost := r.Clone(r.Context())
		asPost.Method = http.MethodPost
		switch err := protection.Check(asPost); {
		case err != nil:
			http.Error(w, err.Error(), http.StatusForbidden)
		case r.Header.Get("Mcp-Protocol-Version") >= "2026-07-28":
			stateless.ServeHTTP(w, r)
		default:
			withSessions.ServeHTTP(w, r)
		}
	})
}
