package arguments

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestPrepare(t *testing.T) {
	schema, err := Compile([]byte(`{"type":"object","additionalProperties":false,"properties":{
		"count":{"type":"integer","maximum":9},
		"page":{"type":"object","properties":{"size":{"type":"integer","default":20}}},
		"tags":{"type":"array","items":{"type":"string"}}}}`))
	if err != nil {
		t.Fatal(err)
	}
	for arguments, want := range map[string]string{
		``:                           `{"page":{"size":20}}`,
		`{"count":2.0,"tags":null}`:  `{"count":2,"page":{"size":20}}`,
		`{"count":10}`:               `count: got 10, want at most 9`,
		`{"tags":["a",1]}`:           `tags[1]: got number, want string`,
		`{"count":1e999}`:            `a number has more than 400 digits`,
		strings.Repeat("[", 100_000): `they are nested more than 256 levels deep`,
	} {
		prepared, err := schema.Prepare(t.Context(), []byte(arguments))
		got, _ := json.Marshal(prepared)
		if err != nil {
			got = []byte(err.Error())
		}
		if string(got) != want {
			t.Errorf("%.40s gives %s, want %s", arguments, got, want)
		}
	}
}
