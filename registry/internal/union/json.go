package union

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
)

// Marshal is like [Codec.Encode], for a value that may have lost the type of its union on the way into an any.
func (c *Codec) Marshal(v reflect.Value) ([]byte, error) {
	var home reflect.Type
	for iface, u := range c.unions {
		tag, isVariant := u.tags[deref(v.Type())]
		if !isVariant || !v.Type().Implements(iface) {
			continue
		}
		if other := c.unions[home]; other != nil && (other.key != u.key || other.tags[deref(v.Type())] != tag) {
			return nil, fmt.Errorf("%s is a variant of several unions; pass a pointer to a variable of the one that is meant", v.Type())
		}
		home = iface
	}
	if home != nil {
		v = v.Convert(home)
	}
	data, err := c.Encode(v)
	if err != nil {
		return nil, err
	}
	var escaped bytes.Buffer
	json.HTMLEscape(&escaped, data)
	return escaped.Bytes(), nil
}

// Unmarshal decodes some JSON into what v points to.
func (c *Codec) Unmarshal(data []byte, v any) error {
	target := reflect.ValueOf(v)
	if target.Kind() != reflect.Pointer || target.IsNil() || !c.holds(target.Type().Elem(), reading) || !json.Valid(data) {
		return json.Unmarshal(data, v)
	}
	var plain any
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.UseNumber()
	if err := dec.Decode(&plain); err != nil {
		return err
	}
	value, err := c.Decode(plain, target.Type().Elem())
	if err == nil {
		target.Elem().Set(value)
	}
	return err
}
