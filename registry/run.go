package registry

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"runtime/debug"
	"slices"

	"github.com/toolvet/toolvet/registry/internal/caller"
)

// This file takes a call through the middleware to its function.

// A Handler makes a call. Its arguments are as the caller sent them, not yet validated.
type Handler func(ctx context.Context, d Definition, args json.RawMessage) (json.RawMessage, error)

// Use adds middleware around every call, by whichever route it comes. The first that is added is the outermost.
// It applies to definitions that have been handed out already, and not to copies of the registry that have been made.
func (r *Registry) Use(middleware ...func(Handler) Handler) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.middleware = append(slices.Clip(r.middleware), middleware...)
	r.chain = nil
}

const defaultMaxResult = 16 << 20

// SetMaxResult sets the most bytes of JSON that a call may give, which is 16 MiB unless it is set.
// An iterator is stopped there, unless it is read with [Definition.Items], where the limit is on each item.
func (r *Registry) SetMaxResult(bytes int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.maxResult = bytes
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
	chain = innermost
	for _, wrap := range slices.Backward(middleware) {
		chain = wrap(chain)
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

// A PanicError is what a function, or middleware, panicked with.
type PanicError struct {
	// Value is the argument of panic.
	Value any
	// Stack is the goroutine's stack at that moment.
	Stack []byte
}

func (e *PanicError) Error() string { return fmt.Sprint("panicked: ", e.Value) }

// Progress tells an MCP client how far a call has come, if the client has asked. Otherwise it does nothing.
// The total is 0 if it is not known. A report is dropped unless done is more than in the last one.
func Progress(ctx context.Context, done, total float64, message string) {
	if report := caller.From(ctx).Progress; report != nil {
		report(done, total, message)
	}
}

var (
	errUnregistered = errors.New("registry: the definition does not come from a registry")
	errExited       = errors.New("the function ended its goroutine without returning")
)

// throughMiddleware makes a call on the current goroutine, and calls end once, however that ends.
// If pass is not nil, it is given the items of an iterator, which are then not gathered.
func (d Definition) throughMiddleware(ctx context.Context, args json.RawMessage, pass func(json.RawMessage) bool, end func(json.RawMessage, error)) {
	if d.function == nil {
		end(nil, errUnregistered)
		return
	}
	d.pass = pass
	d.guard(end, func() (json.RawMessage, error) {
		chain, limit := d.registry.settings()
		if chain == nil {
			return d.run(ctx, args, limit)
		}
		return chain(ctx, d, args)
	})
}

// innermost is what the last middleware calls. It returns once ctx is done, so that middleware can set a time limit on a function that ignores it.
func innermost(ctx context.Context, d Definition, args json.RawMessage) (json.RawMessage, error) {
	if d.function == nil {
		return nil, errUnregistered
	}
	_, limit := d.registry.settings()
	p := &Pending{done: make(chan struct{})}
	go d.guard(p.finish, func() (json.RawMessage, error) { return d.run(ctx, args, limit) })
	return p.Wait(ctx)
}

// guard calls end with the outcome of some work, even if that panics or ends the goroutine.
func (d Definition) guard(end func(json.RawMessage, error), work func() (json.RawMessage, error)) {
	var result json.RawMessage
	var returned error
	err := errExited
	defer func() {
		cause := recover()
		switch v := reflect.ValueOf(returned); {
		case cause == nil:
		case v.Kind() == reflect.Pointer && v.IsNil():
			err = fmt.Errorf("%s %q returned a nil %T as its error, which to Go is an error all the same", d.function.Kind, d.function.Name, returned)
		default:
			err = fmt.Errorf("%s %q %w", d.function.Kind, d.function.Name, &PanicError{cause, debug.Stack()})
		}
		if err != nil {
			result = nil
		}
		end(result, err)
	}()
	if result, returned = work(); returned != nil {
		_ = returned.Error() // if that panics, it must do so here, and not in a server
	}
	err = returned
}

func (d Definition) run(ctx context.Context, args json.RawMessage, limit int) (json.RawMessage, error) {
	f := d.function
	ctx, cancel := context.WithCancel(ctx) // so that whatever the function started can stop
	defer cancel()
	var result json.RawMessage
	items, tooLarge := 0, false
	err := f.call(ctx, args, func(item json.RawMessage) bool {
		if tooLarge = len(result)+len(item) > limit; tooLarge {
			return false
		}
		switch items++; {
		case !f.stream:
			result = item
		case d.pass != nil:
			return d.pass(item)
		default:
			result = append(append(result, ','), item...)
			Progress(ctx, float64(items), 0, "")
		}
		return true
	})
	switch {
	case tooLarge:
		return nil, fmt.Errorf("the result of %s is over the limit of %d bytes; ask for less", f.Name, limit)
	case err != nil || !f.stream:
		return result, err
	case result == nil:
		return json.RawMessage("[]"), nil
	}
	result[0] = '['
	return append(result, ']'), nil
}

func (f *function) call(ctx context.Context, args json.RawMessage, emit func(json.RawMessage) bool) error {
	object, err := f.prepare(ctx, args)
	if err != nil {
		return err
	}
	in, err := f.decode(ctx, object)
	if err != nil {
		return f.invalid(err)
	}
	return f.invoke(ctx, in, emit)
}

// prepare returns valid arguments with their defaults.
func (f *function) prepare(ctx context.Context, args json.RawMessage) (map[string]any, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	schema, err := f.schema()
	if err != nil {
		return nil, fmt.Errorf("%s %q has an input schema that does not compile: %w", f.Kind, f.Name, err)
	}
	object, err := schema.Prepare(ctx, args)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), f.invalid(err))
	}
	return object, nil
}

func (f *function) invalid(err error) error {
	return fmt.Errorf("%w for %s: %w", ErrInvalidArguments, f.Name, err)
}

// Validate returns the error that [Definition.Call] would refuse the arguments with, or nil. It runs neither the function nor middleware.
func (d Definition) Validate(args json.RawMessage) (err error) {
	if d.function == nil {
		return errUnregistered
	}
	d.guard(func(_ json.RawMessage, outcome error) { err = outcome }, func() (json.RawMessage, error) {
		object, err := d.function.prepare(context.Background(), args)
		if err != nil {
			return nil, err
		}
		if _, err := d.function.decode(context.Background(), object); err != nil { // a type's own unmarshaler may refuse more
			return nil, d.function.invalid(err)
		}
		return nil, nil
	})
	return err
}
