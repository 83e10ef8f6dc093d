package registry

import (
	"context"
	"sync"
)

// Shutdown cancels the context of each call in flight, in the registry and in its copies, and waits for
// their functions to return. It returns ctx's error if that is done first. Any later call fails.
func (r *Registry) Shutdown(ctx context.Context) error {
	set := r.calls()
	set.mu.Lock()
	if set.idle == nil {
		set.idle = make(chan struct{})
		if len(set.cancels) == 0 {
			close(set.idle)
		}
	}
	for cancel := range set.cancels {
		(*cancel)()
	}
	set.mu.Unlock()
	select {
	case <-set.idle:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// A callSet holds the calls whose functions have not returned, which may be long after the calls have.
type callSet struct {
	mu      sync.Mutex
	cancels map[*context.CancelFunc]bool
	// idle is made at shutdown, and is closed once no call is left.
	idle chan struct{}
}

func (r *Registry) calls() *callSet {
	if r.running.Load() == nil {
		r.running.CompareAndSwap(nil, &callSet{cancels: make(map[*context.CancelFunc]bool)})
	}
	return r.running.Load()
}

// start adds a call. Its context ends when it has finished, so that whatever its function has started can stop.
func (s *callSet) start(ctx context.Context) (_ context.Context, finished func()) {
	ctx, cancel := context.WithCancel(ctx)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.idle != nil {
		cancel()
		return ctx, cancel
	}
	s.cancels[&cancel] = true
	return ctx, func() {
		cancel()
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.cancels, &cancel)
		if s.idle != nil && len(s.cancels) == 0 {
			close(s.idle)
		}
	}
}
