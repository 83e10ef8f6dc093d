package arguments

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"

	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// Decode turns a prepared value, which is at the given path, into a Go value. It decodes
// what was validated, not the caller's own text, in which a repeated key could hide a value.
func Decode(from any, to reflect.Type, path ...string) (reflect.Value, error) {
	d := decoder{to: to}
	value, err := d.decode(from)
	if err != nil {
		d.spent = 0
		return value, errors.New(At(d.locate(err, from, func(v any) any { return v }, path), err.Error()))
	}
	return value, nil
}

type decoder struct {
	to    reflect.Type
	spent int // bytes
}

func (d *decoder) decode(from any) (reflect.Value, error) {
	data, err := jsontree.Encode(from, 0)
	if err != nil {
		return reflect.Value{}, err
	}
	d.spent += len(data)
	dec, target := json.NewDecoder(bytes.NewReader(data)), reflect.New(d.to)
	dec.UseNumber()
	err = dec.Decode(target.Interface())
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("%s does not fit in %s", mismatch.Value, mismatch.Type)
	}
	return target.Elem(), err
}

// locate returns the path of the part of a value that gives an error, which encoding/json does
// not tell for a type's own unmarshaler. It decodes each part alone, put in its place by whole.
func (d *decoder) locate(cause error, value any, whole func(any) any, path []string) []string {
	const budget = 256 << 10
	fails := func(part any) bool {
		if d.spent > budget {
			return false
		}
		_, err := d.decode(whole(part))
		return err != nil && err.Error() == cause.Error()
	}
	switch value := value.(type) {
	case map[string]any:
		if fails(map[string]any{}) {
			break // it is the object itself that is refused
		}
		for _, name := range slices.Sorted(maps.Keys(value)) {
			if fails(map[string]any{name: value[name]}) {
				return d.locate(cause, value[name], func(v any) any { return whole(map[string]any{name: v}) }, append(path, name))
			}
		}
	case []any:
		if fails([]any{}) {
			break
		}
		for i, item := range value {
			if fails([]any{item}) {
				return d.locate(cause, item, func(v any) any { return whole([]any{v}) }, append(path, strconv.Itoa(i)))
			}
		}
	}
	return path
}
