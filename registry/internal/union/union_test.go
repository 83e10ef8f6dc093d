package union

import (
	"bytes"
	"encoding/json"
	"maps"
	"reflect"
	"strings"
	"testing"
)

type shape interface{ isShape() }

type circle struct {
	Radius int `json:"radius"`
}

type group struct {
	Parts []shape `json:"parts"`
}

// A stranger is a shape that the codec is not told of.
type stranger struct{}

func (circle) isShape()   {}
func (*group) isShape()   {}
func (stranger) isShape() {}

type Frame struct {
	Border shape `json:"border"`
}

type drawing struct {
	*Frame

	Layers map[int]shape `json:"layers"`
	Pair   [2]shape      `json:"pair"`
}

func newCodec(t *testing.T) *Codec {
	t.Helper()
	c := new(Codec)
	variants := map[string]reflect.Type{"circle": reflect.TypeFor[circle](), "group": reflect.TypeFor[*group]()}
	if err := c.Add(reflect.TypeFor[shape](), "kind", variants); err != nil {
		t.Fatal(err)
	}
	return c
}

func parse(t *testing.T, data []byte) (value any) {
	t.Helper()
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		t.Fatal(err)
	}
	return value
}

func TestRoundTrip(t *testing.T) {
	c := newCodec(t)
	value := drawing{&Frame{circle{1}}, map[int]shape{7: &group{[]shape{circle{2}}}}, [2]shape{nil, circle{3}}}
	const want = `{"border":{"kind":"circle","radius":1},` +
		`"layers":{"7":{"kind":"group","parts":[{"kind":"circle","radius":2}]}},"pair":[null,{"kind":"circle","radius":3}]}`
	data, err := c.Encode(reflect.ValueOf(value))
	if err != nil || string(data) != want {
		t.Fatalf("Encode = %s, %v; want %s", data, err, want)
	}
	back, err := c.Decode(parse(t, data), reflect.TypeFor[drawing]())
	if err != nil || !reflect.DeepEqual(back.Interface(), value) {
		t.Errorf("Decode = %+v, %v; want %+v", back, err, value)
	}
}

func TestUnknownVariants(t *testing.T) {
	c := newCodec(t)
	if _, err := c.Encode(reflect.ValueOf(Frame{stranger{}})); err == nil || !strings.Contains(err.Error(), "stranger is not among the variants") {
		t.Errorf("Encode gave the error %v", err)
	}
	_, err := c.Decode(parse(t, []byte(`{"border":{"kind":"oval"}}`)), reflect.TypeFor[Frame]())
	if err == nil || !strings.Contains(err.Error(), "border") || !strings.Contains(err.Error(), `"oval"`) {
		t.Errorf("Decode gave the error %v", err)
	}
}

// Each field has a number of its own, so the JSON shows which field encoding/json chose for a name.
func TestFieldsAreThoseOfEncodingJSON(t *testing.T) {
	type left struct{ Tied, Shadowed, Untagged int }
	type right struct {
		Tied   int
		Tagged int `json:"Untagged"`
	}
	type outer struct {
		left
		right

		Shadowed int
		Skipped  int `json:"-"`
		hidden   int
	}
	value := outer{left{1, 2, 3}, right{4, 5}, 6, 7, 8}
	data, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	var want map[string]int64
	if err := json.Unmarshal(data, &want); err != nil {
		t.Fatal(err)
	}
	got := make(map[string]int64)
	for name, index := range new(Codec).fieldsOf(reflect.TypeFor[outer]()) {
		got[name] = reflect.ValueOf(value).FieldByIndex(index).Int()
	}
	if !maps.Equal(got, want) {
		t.Errorf("the fields are %v, and encoding/json writes %v", got, want)
	}
}
