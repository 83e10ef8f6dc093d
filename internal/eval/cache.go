package eval

import "sync"

// This file has the memoization behind the queries of a [Program], which several machines may make at once.

// A cache computes the value for each key once. It is safe for concurrent use, and its zero value is empty.
type cache[K comparable, V any] struct{ entries sync.Map }

// get returns the value for a key, calling compute if this is the first request for it. Concurrent requests for the
// key wait for that call. compute may use the cache for other keys, but would deadlock on its own.
func (c *cache[K, V]) get(key K, compute func() V) V {
	entry, known := c.entries.Load(key)
	if !known {
		entry, _ = c.entries.LoadOrStore(key, new(cached[V]))
	}
	e := entry.(*cached[V])
	e.once.Do(func() { e.value = compute() })
	return e.value
}

// A cached is the entry for one key of a [cache].
type cached[V any] struct {
	once  sync.Once
	value V
}
