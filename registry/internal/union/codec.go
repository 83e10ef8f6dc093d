// Package union reads and writes Go values that have unions in them.
//
// encoding/json does all the work for every part that has none, so the two cannot disagree.
package union

import (
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"sync"
)

// A Codec knows some unions. Its zero value knows none. It is safe for concurrent use once they are added.
type Codec struct {
	unions map[reflect.Type]*union
	// holding and fields cache what [Codec.holds] and [Codec.fieldsOf] find.
	holding, fields sync.Map
}

type union struct {
	key   string
	byTag map[string]reflect.Type
	tags  map[reflect.Type]string // by the struct type, less any pointer
}

// Add adds the union of an interface type.
func (c *Codec) Add(iface reflect.Type, key string, variants map[string]reflect.Type) error {
	u := &union{key, variants, make(map[reflect.Type]string)}
	for tag, t := range variants {
		if iface == nil || iface.Kind() != reflect.Interface || t == nil || !t.Implements(iface) || deref(t).Kind() != reflect.Struct {
			return fmt.Errorf("%v is no longer a variant of %v", t, iface)
		}
		u.tags[deref(t)] = tag
	}
	if c.unions == nil {
		c.unions = make(map[reflect.Type]*union)
	}
	c.unions[iface] = u
	return nil
}

func deref(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

// A direction has the interfaces by which a type takes reading, or writing, into its own hands.
type direction [2]reflect.Type

var (
	reading = direction{reflect.TypeFor[json.Unmarshaler](), reflect.TypeFor[encoding.TextUnmarshaler]()}
	writing = direction{reflect.TypeFor[json.Marshaler](), reflect.TypeFor[encoding.TextMarshaler]()}
)

// holds reports whether encoding/json would come to a union inside a type.
func (c *Codec) holds(t reflect.Type, dir direction) bool {
	if c.unions == nil {
		return false
	}
	type question struct {
		t   reflect.Type
		dir direction
	}
	answer, known := c.holding.Load(question{t, dir})
	if !known {
		answer = c.search(t, dir, make(map[reflect.Type]bool))
		c.holding.Store(question{t, dir}, answer)
	}
	return answer.(bool)
}

func (c *Codec) search(t reflect.Type, dir direction, seen map[reflect.Type]bool) bool {
	if c.unions[t] != nil {
		return true
	}
	if self := reflect.PointerTo(t); seen[t] || self.Implements(dir[0]) || self.Implements(dir[1]) {
		return false
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		return c.search(t.Elem(), dir, seen)
	case reflect.Struct:
		for _, index := range c.fieldsOf(t) {
			if c.search(t.FieldByIndex(index).Type, dir, seen) {
				return true
			}
		}
	default:
	}
	return false
}
