package registry

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"reflect"
	"sync"
)

// ErrInvalidArguments is wrapped by the error of a call that was refused before its function ran.
var ErrInvalidArguments = errors.New("invalid arguments")

// Call validates the arguments, fills in defaults, calls the function and
// returns its result as JSON. It waits for the value of a channel, and gathers
// the items of an iterator in an array. A function with no result gives null.
//
// Empty arguments count as {}, and null for an optional property as absent.
// Arguments of more than 4 MiB, or nested more than 256 deep, are refused.
//
// A panic becomes the call's error. When ctx is done, Call returns at once; the
// function, whose context is done too, is left to return in its own time.
func (d Definition) Call(ctx context.Context, args json.RawMessage) (json.RawMessage, error) {
	return d.Start(ctx, args).Wait(context.WithoutCancel(ctx))
}

// A Pending is a call that has been started.
type Pending struct {
	done   chan struct{}
	once   sync.Once
	result json.RawMessage
	err    error
}

// Start is like [Definition.Call], but does not wait. Cancel ctx to stop the call.
func (d Definition) Start(ctx context.Context, args json.RawMessage) *Pending {
	p := &Pending{done: make(chan struct{})}
	stop := context.AfterFunc(ctx, func() { p.finish(nil, ctx.Err()) })
	var items []json.RawMessage
	gather := func(item json.RawMessage) bool {
		items = append(items, item)
		return true
	}
	go d.run(ctx, bytes.Clone(args), gather, func(err error) {
		stop()
		switch {
		case err != nil:
			p.finish(nil, err)
		case d.function.stream:
			p.finish(join(items), nil)
		default:
			p.finish(items[0], nil)
		}
	})
	return p
}

func join(items []json.RawMessage) json.RawMessage {
	array := json.RawMessage("[")
	for i, item := range items {
		if i > 0 {
			array = append(array, ',')
		}
		array = append(array, item...)
	}
	return append(array, ']')
}

func (p *Pending) finish(result json.RawMessage, err error) {
	p.once.Do(func() {
		p.result, p.err = result, err
		close(p.done)
	})
}

// Done returns a channel that is closed when [Pending.Wait] would not block.
func (p *Pending) Done() <-chan struct{} { return p.done }

// Wait returns the call's result. If ctx is done first, the call goes on, and can be waited for again.
func (p *Pending) Wait(ctx context.Context) (json.RawMessage, error) {
	select {
	case <-p.done:
		return p.result, p.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// Items is like [Definition.Call], but yields the items of an iterator one by
// one, and any other result once. An error comes last. Leaving the loop stops the call.
func (d Definition) Items(ctx context.Context, args json.RawMessage) iter.Seq2[json.RawMessage, error] {
	return func(yield func(json.RawMessage, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		items, more, end := make(chan json.RawMessage), make(chan struct{}), make(chan error, 1)
		// The iterator waits for the loop's body, as it would if it were called directly.
		pass := func(item json.RawMessage) bool {
			select {
			case items <- item:
			case <-ctx.Done():
				return false
			}
			select {
			case more <- struct{}{}:
				return true
			case <-ctx.Done():
				return false
			}
		}
		go d.run(ctx, bytes.Clone(args), pass, func(err error) { end <- err })
		for {
			select {
			case item := <-items:
				if !yield(item, nil) {
					return
				}
				select {
				case <-more:
				case <-ctx.Done():
				}
			case err := <-end:
				if err != nil {
					yield(nil, err)
				}
				return
			case <-ctx.Done():
				yield(nil, ctx.Err())
				return
			}
		}
	}
}

// run makes a call on a goroutine of its own. However the function ends, it calls end once.
func (d Definition) run(ctx context.Context, args json.RawMessage, emit func(json.RawMessage) bool, end func(error)) {
	f := d.function
	if f == nil {
		end(errors.New("registry: the definition does not come from a registry"))
		return
	}
	ctx, cancel := context.WithCancel(ctx) // so that whatever the function started can stop
	err := errExited
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%s %q panicked: %v", f.Kind, f.Name, cause)
		}
		cancel()
		end(err)
	}()
	err = f.call(ctx, args, emit)
}

var errExited = errors.New("the function ended its goroutine without returning")

func (f *function) call(ctx context.Context, args json.RawMessage, emit func(json.RawMessage) bool) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	schema, err := f.schema()
	if err != nil {
		return fmt.Errorf("%s %q has an input schema that does not compile: %w", f.Kind, f.Name, err)
	}
	object, err := schema.Prepare(args)
	var in []reflect.Value
	if err == nil {
		in, err = f.decode(ctx, object)
	}
	if err != nil {
		return fmt.Errorf("%w for %s: %w", ErrInvalidArguments, f.Name, err)
	}
	return f.invoke(ctx, in, emit)
}
