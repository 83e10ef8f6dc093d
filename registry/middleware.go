package registry

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/toolvet/toolvet/internal/support/jsontree"
	"github.com/toolvet/toolvet/registry/internal/caller"
)

// This file takes a call through the middleware.

// A Handler makes a call.
//
// Valid arguments come exactly as the function will decode them, with their defaults. So do any that earlier middleware
// has put in their place. Others come as they were sent, and the call then ends in an error unless middleware mends them.
type Handler func(ctx context.Context, d Definition, args json.RawMessage) (json.RawMessage, error)

// Use adds middleware around every call, by whichever route it comes. The first that is added is the outermost.
// It applies to definitions that have been handed out already, and not to copies of the registry that have been made.
//
// Middleware also sees the calls that are refused, as errors. For a name that no tool has, the definition holds only that.
// Nothing that a function gives gets past it: [Definition.Items] waits for the whole result, and [Progress] sends no message.
func (r *Registry) Use(middleware ...func(Handler) Handler) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.middleware = append(slices.Clip(r.middleware), middleware...)
	r.chain = nil
}

// settings returns the middleware as one handler, or nil if there is none, and the limit on results.
func (r *Registry) settings() (Handler, int) {
	r.mu.RLock()
	chain, middleware, limit := r.chain, r.middleware, cmp.Or(r.maxResult, defaultMaxResult)
	r.mu.RUnlock()
	if chain != nil || len(middleware) == 0 {
		return chain, limit
	}
	// Each wraps once, since it may keep state in what it returns. That is not done under the lock, since it may look at the registry.
	chain = preparing(innermost)
	for _, wrap := range slices.Backward(middleware) {
		chain = preparing(wrap(chain))
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.middleware) != len(middleware) {
		return chain, limit
	}
	if r.chain == nil {
		r.chain = chain
	}
	return r.chain, limit
}

// preparedArguments are a call's arguments once they have been validated and given their defaults.
type preparedArguments struct {
	function *function
	text     json.RawMessage // shared with no middleware, which may write to what it is given
	object   map[string]any
	err      error
}

// preparing returns a handler that prepares the arguments for the next, unless they are still those that were last prepared.
func preparing(next Handler) Handler {
	return func(ctx context.Context, d Definition, args json.RawMessage) (json.RawMessage, error) {
		if last := d.prepared; d.function == nil || last != nil && last.function == d.function && bytes.Equal(last.text, args) {
			return next(ctx, d, args)
		}
		p := &preparedArguments{function: d.function, text: bytes.Clone(args)}
		p.object, p.err = d.function.prepare(ctx, args)
		if p.err == nil {
			p.text = encodeArguments(p.object)
		}
		d.prepared = p
		return next(ctx, d, bytes.Clone(p.text))
	}
}

func encodeArguments(object map[string]any) json.RawMessage {
	text, _ := jsontree.Encode(object, 0) // it was decoded from JSON
	return bytes.TrimSpace(text)
}

// throughMiddleware makes a call on the current goroutine, and calls end once, however that ends.
// If pass is not nil and there is no middleware, it is given the items of an iterator, which are then not gathered.
func (d Definition) throughMiddleware(ctx context.Context, args json.RawMessage, pass func(json.RawMessage) bool, end func(json.RawMessage, error)) {
	if d.registry == nil {
		end(nil, errUnregistered)
		return
	}
	if c := caller.From(ctx); c.Tool == d.Name {
		d.refusal = cmp.Or(d.refusal, c.Refusal)
	}
	d.prepared = nil
	d.guard(end, func() (json.RawMessage, error) {
		chain, limit := d.registry.settings()
		if chain == nil {
			return d.run(ctx, args, pass, limit)
		}
		result, err := chain(context.WithValue(ctx, behindMiddleware{}, true), d, args)
		return result, cmp.Or(err, d.refusal) // a cache must not answer a call that is refused
	})
}

// behindMiddleware is the key under which a context says that its call has middleware.
type behindMiddleware struct{}

func hasMiddleware(ctx context.Context) bool { return ctx.Value(behindMiddleware{}) != nil }

// innermost is what the last middleware calls. It returns once ctx is done, so that middleware can set a time limit on a function that ignores it.
func innermost(ctx context.Context, d Definition, args json.RawMessage) (json.RawMessage, error) {
	if d.registry == nil {
		return nil, errUnregistered
	}
	_, limit := d.registry.settings()
	p := &Pending{done: make(chan struct{})}
	go d.guard(p.finish, func() (json.RawMessage, error) { return d.run(ctx, args, nil, limit) })
	return p.Wait(ctx)
}
