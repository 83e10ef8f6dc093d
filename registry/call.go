package registry

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"iter"
	"sync"
)

// ErrInvalidArguments is wrapped by the error of a call that was refused before its function ran.
var ErrInvalidArguments = errors.New("invalid arguments")

// Call validates the arguments, fills in defaults, calls the function and
// returns its result as JSON. It waits for the value of a channel, and gathers
// the items of an iterator in an array. A function with no result gives null.
//
// Empty arguments count as {}. Null for an optional property counts as absent, unless its type can tell the two apart.
// Arguments of more than 4 MiB, or nested more than 256 deep, are refused, as is a result past [Registry.SetMaxResult].
//
// A panic becomes the call's error, which wraps a [*PanicError]. When ctx is done, Call returns at once; the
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
	go d.throughMiddleware(ctx, bytes.Clone(args), nil, func(result json.RawMessage, err error) {
		stop()
		p.finish(result, err)
	})
	return p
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
//
// In a registry with middleware, the items come only after that has seen them all, as one array.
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
		go d.throughMiddleware(ctx, bytes.Clone(args), pass, func(result json.RawMessage, err error) {
			var rest []json.RawMessage
			if err == nil && (!d.function.stream || json.Unmarshal(result, &rest) != nil) {
				rest = []json.RawMessage{result}
			}
			for _, item := range rest {
				if !pass(item) {
					break
				}
			}
			end <- err
		})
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
