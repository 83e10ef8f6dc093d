package jsontree

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
	"testing"
)

// FuzzRoundTrip has encoding/json judge what is parsed and what is written.
func FuzzRoundTrip(f *testing.F) {
	for _, seed := range []string{`{"b":1,"a":[true,null,"<é\u2028>"],"b":1e400}`, `18446744073709551615`, `"\ud800"`, `[1,]`, `{} {}`, ``} {
		f.Add([]byte(seed))
	}
	decode := func(data []byte) (value any) {
		dec := json.NewDecoder(bytes.NewReader(data))
		dec.UseNumber()
		_ = dec.Decode(&value) // invalid JSON gives nil, which the comparison shows
		return value
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		tree, err := Parse(data)
		if valid := json.Valid(data); valid != (err == nil) {
			t.Fatalf("valid is %v, but the error is %v", valid, err)
		}
		if err == nil && (!reflect.DeepEqual(decode(tree.Raw()), decode(data)) || !Equal(tree, tree.Clone())) {
			t.Errorf("%s became %s", data, tree)
		}
	})
}

func TestEqual(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{`{"a":1,"b":2}`, `{"b":2.0,"a":1e0}`}: true, {`[1,2]`, `[2,1]`}: false, {`"1"`, `1`}: false,
		{`9007199254740993`, `9007199254740992`}: false, {`{"a":null}`, `{"b":null}`}: false,
	} {
		if got := Equal(FromRaw([]byte(pair[0])), FromRaw([]byte(pair[1]))); got != want {
			t.Errorf("%s equals %s: %v, want %v", pair[0], pair[1], got, want)
		}
	}
}

func TestWalkAndResolve(t *testing.T) {
	root := FromRaw([]byte(`{"properties":{"a":{"items":{"additionalProperties":{"title":"x"}}}},"$defs":{"p/q":{"anyOf":[{"type":"null"},{"title":"y"}]}}}`))
	var paths []string
	root.Walk(func(path string, _ Child) { paths = append(paths, path) })
	if want := []string{"", "a", "a[]", "a[].*", "$defs.p/q", "$defs.p/q", "$defs.p/q"}; !slices.Equal(paths, want) {
		t.Errorf("the paths are %q, want %q", paths, want)
	}
	if got := root.Resolve("#/%24defs/p~1q").NonNull().Get("title").Str(); got != "y" {
		t.Errorf("the reference leads to %q, want y", got)
	}
	if got := root.Resolve("other.json#/properties"); got != nil {
		t.Errorf("a remote reference leads to %s", got)
	}
}

// FuzzParse finds that a tree means what its text means to encoding/json.
func FuzzParse(f *testing.F) {
	for _, text := range []string{` {"a" : [1e+3, -0.5, true, false, null, {}], "b\\": "\u00e9\"é\ud800", "a": []} `, `7`, `[1,]`, "\"\xff\""} {
		f.Add([]byte(text))
	}
	decode := func(data []byte) (value any) {
		dec := json.NewDecoder(bytes.NewReader(data))
		dec.UseNumber()
		_ = dec.Decode(&value) // both are valid
		return value
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		tree, err := Parse(data)
		if (err == nil) != json.Valid(data) || err == nil && !reflect.DeepEqual(decode(tree.Raw()), decode(data)) {
			t.Errorf("%q gives %s, %v", data, tree, err)
		}
	})
}
