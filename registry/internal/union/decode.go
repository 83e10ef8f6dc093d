package union

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"

	"github.com/toolvet/toolvet/registry/internal/arguments"
)

// Decode turns a valid value, which is at the given path, into a Go value.
func (c *Codec) Decode(from any, to reflect.Type, path ...string) (reflect.Value, error) {
	if !c.holds(to, reading) {
		return arguments.Decode(from, to, path...)
	}
	object, isObject := from.(map[string]any)
	list, isList := from.([]any)
	switch kind := to.Kind(); {
	case from == nil:
		return reflect.Zero(to), nil
	case kind == reflect.Pointer:
		content, err := c.Decode(from, to.Elem(), path...)
		if err != nil {
			return content, err
		}
		pointer := reflect.New(to.Elem())
		pointer.Elem().Set(content)
		return pointer.Convert(to), nil
	case kind == reflect.Interface && isObject:
		return c.decodeVariant(object, to, path)
	case kind == reflect.Struct && isObject:
		return c.decodeStruct(object, to, path)
	case kind == reflect.Map && isObject:
		return c.decodeMap(object, to, path)
	case (kind == reflect.Slice || kind == reflect.Array) && isList:
		return c.decodeList(list, to, path)
	}
	return reflect.Value{}, errors.New(arguments.At(path, "it does not fit in "+to.String()))
}

func (c *Codec) decodeVariant(object map[string]any, to reflect.Type, path []string) (reflect.Value, error) {
	u := c.unions[to]
	tag, _ := object[u.key].(string)
	if u.byTag[tag] == nil {
		return reflect.Value{}, errors.New(arguments.At(path, fmt.Sprintf("%s is %q, which names no variant", u.key, tag)))
	}
	// encoding/json would put the key in a field whose name differs only in case.
	if c.fieldsOf(deref(u.byTag[tag]))[u.key] == nil {
		object = maps.Clone(object)
		delete(object, u.key)
	}
	variant, err := c.Decode(object, u.byTag[tag], path...)
	if err != nil {
		return variant, err
	}
	return variant.Convert(to), nil
}

func (c *Codec) decodeStruct(object map[string]any, to reflect.Type, path []string) (reflect.Value, error) {
	fields, plain := c.fieldsOf(to), make(map[string]any)
	var own []string
	for name, member := range object {
		if index := fields[name]; index != nil && c.holds(to.FieldByIndex(index).Type, reading) {
			own, member = append(own, name), nil // for null, encoding/json still makes any embedded struct that has the field
		}
		plain[name] = member
	}
	value, err := arguments.Decode(plain, to, path...)
	if err != nil {
		return value, err
	}
	slices.Sort(own)
	for _, name := range own {
		field := value.FieldByIndex(fields[name])
		member, err := c.Decode(object[name], field.Type(), append(path, name)...)
		if err != nil {
			return value, err
		}
		field.Set(member)
	}
	return value, nil
}

func (c *Codec) decodeMap(object map[string]any, to reflect.Type, path []string) (reflect.Value, error) {
	value := reflect.MakeMapWithSize(to, len(object))
	for _, name := range slices.Sorted(maps.Keys(object)) {
		keyed, err := arguments.Decode(map[string]any{name: true}, reflect.MapOf(to.Key(), reflect.TypeFor[bool]()), path...)
		if err != nil {
			return value, err
		}
		member, err := c.Decode(object[name], to.Elem(), append(path, name)...)
		if err != nil {
			return value, err
		}
		value.SetMapIndex(keyed.MapKeys()[0], member)
	}
	return value, nil
}

func (c *Codec) decodeList(list []any, to reflect.Type, path []string) (reflect.Value, error) {
	value := reflect.New(to).Elem()
	if to.Kind() == reflect.Slice {
		value = reflect.MakeSlice(to, len(list), len(list))
	}
	for i := range min(len(list), value.Len()) {
		item, err := c.Decode(list[i], to.Elem(), append(path, strconv.Itoa(i))...)
		if err != nil {
			return value, err
		}
		value.Index(i).Set(item)
	}
	return value, nil
}
