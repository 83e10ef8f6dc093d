package mcpserver

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// This file completes the arguments of prompts and templates.

// withCompletions returns a server's capabilities with that of completions, and notes whether it had that already.
func (c *catalog) withCompletions(capabilities *mcp.ServerCapabilities) *mcp.ServerCapabilities {
	amended := *cmp.Or(capabilities, new(mcp.ServerCapabilities))
	c.hasOwnCompletions.Store(amended.Completions != nil)
	amended.Completions = cmp.Or(amended.Completions, new(mcp.CompletionCapabilities))
	return &amended
}

// errNoCompletions returns the very error with which the SDK answers for a server that has no handler of completions.
// Middleware may refuse a client with another error of the same code, and that refusal must stand.
var errNoCompletions = sync.OnceValue(func() *jsonrpc.Error {
	ctx, server := context.Background(), mcp.NewServer(&mcp.Implementation{Name: "trial"}, nil)
	var sdk mcp.MethodHandler
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler { sdk = next; return next })
	transport, _ := mcp.NewInMemoryTransports()
	session, err := server.Connect(ctx, transport, nil)
	if err != nil {
		return nil
	}
	defer func() { _ = session.Close() }() // nothing was sent
	params := &mcp.CompleteParams{Ref: new(mcp.CompleteReference), Argument: mcp.CompleteParamsArgument{Name: "trial"}}
	_, err = sdk(ctx, "completion/complete", &mcp.CompleteRequest{Session: session, Params: params})
	refusal, _ := errors.AsType[*jsonrpc.Error](err)
	return refusal
})

// complete is given what the server, with its middleware, has answered to a request about one of the registry's entries.
// If the request has been let through, it offers the values of an enum or a boolean in place of that.
func (c *catalog) complete(ctx context.Context, s served, request *mcp.CompleteRequest, own mcp.Result, err error) (mcp.Result, error) {
	refusal, isRefusal := errors.AsType[*jsonrpc.Error](err)
	isUnhandled := isRefusal && refusal == errNoCompletions()
	property := jsontree.FromRaw(s.InputSchema).Get("properties").Get(request.Params.Argument.Name).NonNull()
	values := property.Get("enum").Elems()
	if values == nil && property.HasType("boolean") {
		values = []*jsontree.Value{jsontree.Bool(true), jsontree.Bool(false)}
	}
	switch {
	case err != nil && !isUnhandled:
		return nil, err
	case s.isHidden(ctx, request):
		return completions(nil, ""), nil
	case isUnhandled, values != nil && c.hasOwnCompletions.Load():
		return completions(values, request.Params.Argument.Value), nil
	}
	return own, nil // it is that of the server's handler, or of middleware that has answered in its place
}

// maxCompletions is MCP's limit on the values in one answer.
const maxCompletions = 100

// completions returns those of some values that start with what has been typed.
func completions(values []*jsontree.Value, typed string) *mcp.CompleteResult {
	details := mcp.CompletionResultDetails{Values: []string{}}
	for _, v := range values {
		if !v.Is(jsontree.KindNull) && strings.HasPrefix(strings.ToLower(v.Text), strings.ToLower(typed)) {
			details.Values = append(details.Values, v.Text)
		}
	}
	details.Total, details.HasMore = len(details.Values), len(details.Values) > maxCompletions
	details.Values = details.Values[:min(details.Total, maxCompletions)]
	return &mcp.CompleteResult{Completion: details}
}
