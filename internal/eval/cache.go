package eval

import "sync"

// A cache computes the value for each key once. It is safe for concurrent use, and its zero value is empty.
type cache[K comparable, V any] struct{ entries sync.Map }

// get returns the value for a key. The computation may use the cache for other keys.
func (c *cache[K, V]) get(key K, compute func() V) V {
	entry, known := c.entries.Load(key)
	if !known {
		entry, _ = c.entries.LoadOrStore(key, new(cached[V]))
	}
	e := entry.(*cached[V])
	e.once.Do(func() { e.value = compute() })
	return e.value
}

type cached[V any] struct {
	once  sync.Once
	value V
}
