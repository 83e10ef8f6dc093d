package union

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// Encode returns the JSON of a value, in which each union has its key.
func (c *Codec) Encode(v reflect.Value) (json.RawMessage, error) {
	data, err := jsontree.Encode(v.Interface(), 0)
	if err == nil && c.holds(v.Type(), writing) {
		var tree *jsontree.Value
		tree, err = jsontree.Parse(data)
		if err == nil {
			err = c.addKeys(v, tree)
		}
		if err == nil {
			data, err = jsontree.Encode(tree, 0)
		}
	}
	return bytes.TrimSuffix(data, []byte("\n")), err
}

// addKeys goes through a value beside the JSON that encoding/json has made of it.
func (c *Codec) addKeys(v reflect.Value, tree *jsontree.Value) error {
	if tree == nil || tree.Kind == jsontree.KindNull || !c.holds(v.Type(), writing) {
		return nil
	}
	switch v.Kind() {
	case reflect.Pointer:
		return c.addKeys(v.Elem(), tree)
	case reflect.Interface:
		return c.addKey(v, tree)
	case reflect.Map:
		return c.addKeysInMap(v, tree)
	case reflect.Struct:
		for _, m := range tree.Members {
			if index := c.fieldsOf(v.Type())[m.Key]; index != nil {
				if err := c.addKeys(v.FieldByIndex(index), m.Value); err != nil {
					return err
				}
			}
		}
	default:
		for i, item := range tree.Items {
			if err := c.addKeys(v.Index(i), item); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *Codec) addKey(v reflect.Value, tree *jsontree.Value) error {
	u := c.unions[v.Type()]
	tag, known := u.tags[deref(v.Elem().Type())]
	if !known {
		return fmt.Errorf("%s is not among the variants of %s; add it to the union directive, and run toolvet gen", v.Elem().Type(), v.Type())
	}
	if err := c.addKeys(v.Elem(), tree); err != nil {
		return err
	}
	tree.Delete(u.key)
	tree.Members = slices.Insert(tree.Members, 0, jsontree.Member{Key: u.key, Value: jsontree.String(tag)})
	return nil
}

func (c *Codec) addKeysInMap(v reflect.Value, tree *jsontree.Value) error {
	members := tree.ByKey()
	for key, member := range v.Seq2() {
		// Only encoding/json knows the name that it gives a key.
		alone := reflect.MakeMap(reflect.MapOf(key.Type(), reflect.TypeFor[bool]()))
		alone.SetMapIndex(key, reflect.ValueOf(true))
		data, err := json.Marshal(alone.Interface())
		if err == nil {
			err = c.addKeys(member, members[jsontree.FromRaw(data).Members[0].Key])
		}
		if err != nil {
			return err
		}
	}
	return nil
}
