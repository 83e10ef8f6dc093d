// Package caller carries, in a context, what a server has to offer to the call that it makes.
package caller

import (
	"context"
	"encoding/json"
	"sync/atomic"
)

// A Caller is the server's side of one call.
type Caller struct {
	// Tool is the name that was called. The context may go on to calls of others, to which Refusal and Approve do not apply.
	Tool string
	// Request is the MCP SDK's request.
	Request any
	// Refusal, if not nil, is the error of a call that only middleware is to see.
	Refusal error
	// Approve, if not nil, is asked last of all, with the arguments that the function is about to get.
	Approve func(ctx context.Context, args json.RawMessage) error
	// Progress, if not nil, tells the client how far the call has come.
	Progress func(done, total float64, message string)
	// Own is set by a function that has returned the SDK's own result.
	Own atomic.Pointer[OwnResult]
}

// An OwnResult is the SDK's own result, with the JSON that middleware has been given for it.
type OwnResult struct {
	Result any
	JSON   json.RawMessage
	// IsWhole says that the JSON is that of the result itself, since no less would show middleware all of it.
	IsWhole bool
}

type key struct{}

// With returns a context that carries c.
func With(ctx context.Context, c *Caller) context.Context { return context.WithValue(ctx, key{}, c) }

// From returns the caller that a context carries, or else one that offers nothing.
func From(ctx context.Context) *Caller {
	if c, ok := ctx.Value(key{}).(*Caller); ok {
		return c
	}
	return new(Caller)
}
