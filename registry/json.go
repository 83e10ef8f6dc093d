package registry

import (
	"encoding/json"
	"reflect"

	"github.com/toolvet/toolvet/registry/internal/union"
)

// Marshal is encoding/json's, with the registry's unions: each of their values gets the property that names its variant.
func (r *Registry) Marshal(v any) ([]byte, error) {
	if v == nil {
		return json.Marshal(v)
	}
	return r.codec().Marshal(reflect.ValueOf(v))
}

// Unmarshal is encoding/json's, with the registry's unions. A value that holds one is replaced, and not merged into.
func (r *Registry) Unmarshal(data []byte, v any) error { return r.codec().Unmarshal(data, v) }

func (r *Registry) codec() *union.Codec {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.unions == nil {
		r.unions = new(union.Codec)
		for _, f := range r.functions {
			for _, u := range f.Unions {
				_ = r.unions.Add(u.Interface, u.Key, u.Variants) // Register has checked it
			}
		}
	}
	return r.unions
}
