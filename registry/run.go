package registry

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"runtime/debug"

	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/registry/internal/caller"
)

// This file runs a function, once any middleware has let its call through.

const defaultMaxResult = 16 << 20

// SetMaxResult sets the most bytes of JSON that a call may give, which is 16 MiB unless it is set.
// An iterator is stopped there, unless [Definition.Items] yields its items as they come, where the limit is on each item.
func (r *Registry) SetMaxResult(bytes int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.maxResult = bytes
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
// In a registry with middleware, the message is not sent, since it could tell what that would hide.
func Progress(ctx context.Context, done, total float64, message string) {
	if hasMiddleware(ctx) {
		message = ""
	}
	if report := caller.From(ctx).Progress; report != nil {
		report(done, total, message)
	}
}

var (
	errUnregistered = errors.New("registry: the definition does not come from a registry")
	errExited       = errors.New("the function ended its goroutine without returning")
)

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
			err = fmt.Errorf("%s %q returned a nil %T as its error, which to Go is an error all the same", d.Kind(), d.Name, returned)
		default:
			err = fmt.Errorf("%s %q %w", d.Kind(), d.Name, &PanicError{cause, debug.Stack()})
		}
		if err != nil {
			result = nil
		}
		end(result, err)
	}()
	result, returned = work()
	if returned != nil {
		_ = returned.Error() // if that panics, it must do so here, and not in a server
	}
	err = returned
}

// Kind returns agent, tool, prompt, resource or template. Two definitions of different kinds may have one name.
func (d Definition) Kind() string {
	if d.function == nil {
		return kindTool
	}
	return d.function.Kind
}

func (d Definition) run(ctx context.Context, args json.RawMessage, pass func(json.RawMessage) bool, limit int) (json.RawMessage, error) {
	if d.refusal != nil {
		return nil, d.refusal
	}
	f := d.function
	ctx, finished := d.registry.calls().start(ctx)
	defer finished()
	in, err := d.parameters(ctx, args)
	if err != nil {
		return nil, err
	}
	var result json.RawMessage
	items, tooLarge := 0, false
	err = f.invoke(d.blobs.watch(ctx), in, func(item json.RawMessage) bool {
		tooLarge = len(result)+len(item) > limit
		if tooLarge {
			return false
		}
		items++
		switch {
		case !f.stream:
			result = item
		case pass != nil:
			return pass(item)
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

// parameters returns what to call the function with, once the caller has approved of it.
func (d Definition) parameters(ctx context.Context, args json.RawMessage) ([]reflect.Value, error) {
	p := d.prepared
	if p == nil {
		p = new(preparedArguments)
		p.object, p.err = d.function.prepare(ctx, args)
	}
	if err := cmp.Or(ctx.Err(), p.err); err != nil {
		return nil, err
	}
	in, err := d.function.decode(ctx, p.object)
	if err != nil {
		return nil, d.function.invalid(err)
	}
	if c := caller.From(ctx); c.Approve != nil && c.Tool == d.Name {
		if err := c.Approve(ctx, encodeArguments(p.object)); err != nil {
			return nil, fmt.Errorf("%s was not run: %w", d.Name, err)
		}
	}
	return in, ctx.Err()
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
	if !kinds.Kind(f.Kind).IsCallable() {
		args = f.parseStrings(args)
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
		d.prepared = nil
		_, err := d.parameters(context.Background(), args)
		return nil, err
	})
	return err
}
