package tags

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var cases = map[string]Tag{
	"The name, required unless a=b": {Text: "The name, required unless a=b"},
	"required,The name, in full":    {Keywords: []Keyword{{Key: "required", Flag: true}}, Text: "The name, in full"},
	`description=a\, b,enum=x`:      {Keywords: []Keyword{{Key: "description", Value: "a, b"}, {Key: "enum", Value: "x"}}},
	"description=a, b,c,required": {
		Keywords: []Keyword{{Key: "description", Value: "a, b,c"}, {Key: "required", Flag: true}}, Cut: []string{"description"},
	},
	"enum=a,b":            {Keywords: []Keyword{{Key: "enum", Value: "a"}, {Key: "b", Flag: true}}},
	"required, minimum=1": {Keywords: []Keyword{{Key: "required", Flag: true}, {Key: "minimum", Value: "1"}}, Spaced: []string{"minimum"}},
	"":                    {},
}

func TestParse(t *testing.T) {
	for value, want := range cases {
		if diff := cmp.Diff(want, Parse(value)); diff != "" {
			t.Errorf("%q (-want +got):\n%s", value, diff)
		}
	}
}

// FuzzTags finds that pairs agree with package reflect, and that what a fix writes is read back as it was meant.
func FuzzTags(f *testing.F) {
	for value := range cases {
		f.Add(`json:"a,omitempty" jsonschema:"\d"`, value)
	}
	f.Fuzz(func(t *testing.T, tag, value string) {
		Parse(value)
		Extras(value)
		pairs, _ := ParsePairs(reflect.StructTag(tag))
		for i, pair := range pairs {
			first := slices.IndexFunc(pairs, func(p Pair) bool { return p.Key == pair.Key }) == i
			if got, ok := reflect.StructTag(tag).Lookup(pair.Key); first && (ok == pair.Broken || ok && got != pair.Value) {
				t.Fatalf("%q: reflect has %q, %v for %+v", tag, got, ok, pair)
			}
		}
		if strings.HasSuffix(value, `\`) || strings.TrimSpace(value) != value {
			return // no fix writes these
		}
		written := pairs.With("jsonschema", Keyword{Key: "description", Value: value}.String()).String()
		if got := Parse(reflect.StructTag(written).Get("jsonschema")).Description(); got != value {
			t.Fatalf("the description %q is written as %s, and read as %q", value, written, got)
		}
	})
}
