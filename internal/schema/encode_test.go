package schema

import (
	"encoding/json"
	"reflect"
	"testing"

	"github.com/invopop/jsonschema"

	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// sample returns a value of the given type that omitempty does not leave out.
func sample(t reflect.Type) reflect.Value {
	switch t {
	case reflect.TypeFor[*jsonschema.Schema]():
		return reflect.ValueOf(&jsonschema.Schema{Type: "string"})
	case reflect.TypeOf(jsonschema.NewProperties()):
		properties := jsonschema.NewProperties()
		properties.Set("1", &jsonschema.Schema{Type: "string"})
		return reflect.ValueOf(properties)
	}
	v := reflect.New(t).Elem()
	switch t.Kind() {
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Uint64:
		v.SetUint(1)
	case reflect.Pointer:
		v.Set(sample(t.Elem()).Addr())
	case reflect.Slice:
		v.Set(reflect.Append(v, sample(t.Elem())))
	case reflect.Map:
		v.Set(reflect.MakeMap(t))
		v.SetMapIndex(sample(t.Key()), sample(t.Elem()))
	default:
		v.Set(reflect.ValueOf("1").Convert(t))
	}
	return v
}

// TestEncoderDropsNothing sets each field of invopop's Schema in turn, and has the library's own encoder judge ours.
func TestEncoderDropsNothing(t *testing.T) {
	for field := range reflect.TypeFor[jsonschema.Schema]().Fields() {
		if !field.IsExported() {
			continue
		}
		s := &jsonschema.Schema{Title: "a title"}
		reflect.ValueOf(s).Elem().FieldByIndex(field.Index).Set(sample(field.Type))
		want, err := json.Marshal(s)
		if err != nil {
			t.Fatal(err)
		}
		if got := newWalker(Options{Dialect: Native}).encodeRoot(s); !jsontree.Equal(got, jsontree.FromRaw(want)) {
			t.Errorf("field %s: got %s, want %s", field.Name, got, want)
		}
	}
}
