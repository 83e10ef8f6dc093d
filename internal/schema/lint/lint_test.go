package lint

import (
	"fmt"
	"slices"
	"testing"

	"github.com/toolvet/toolvet/internal/schema/problem"
	"github.com/toolvet/toolvet/internal/schema/validate"
	"github.com/toolvet/toolvet/internal/support/jsontree"
)

func TestSchema(t *testing.T) {
	for schema, want := range map[string][]string{
		`{"type":"object","properties":{"a":{"type":"integer","format":"int32","default":1}},"required":["a"]}`: nil,
		`{"properties":{"a":{}},"anyOf":[{"properties":{},"required":["a"]}]}`:                                  nil,

		`{"properties":{"a":{"type":"int"}}}`:                  {"a: problem.InvalidSchema"},
		`{"properties":{"a":{"items":{"pattern":"("}}}}`:       {"a[]: problem.InvalidPattern"},
		`{"properties":{"a":{"type":"string","maximum":1}}}`:   {"a: problem.MisplacedKeyword"},
		`{"properties":{"a":{"type":"string","enum":["",1]}}}`: {"a: problem.MistypedEnum"},
		`{"properties":{"a":{"maximum":1,"default":2}}}`:       {"a: problem.RefusedValue"},
		`{"properties":{"a":{}},"required":["a","b"]}`:         {": problem.UndeclaredRequired"},
	} {
		var got []string
		Schema(jsontree.FromRaw([]byte(schema)), func(path string, code problem.Code) { got = append(got, fmt.Sprintf("%s: %T", path, code)) })
		if !slices.Equal(got, want) {
			t.Errorf("%s has %q, want %q", schema, got, want)
		}
	}
}

// TestEmptyRanges has a validator try every quarter between the bounds.
func TestEmptyRanges(t *testing.T) {
	for _, jsonType := range []string{"integer", "number"} {
		for _, keys := range boundPairs[:4] {
			for i := range 25 {
				low, high := float64(i/5)/2-1, float64(i%5)/2-1
				s := jsontree.FromRaw(fmt.Appendf(nil, `{"type":%q,%q:%v,%q:%v}`, jsonType, keys[0], low, keys[1], high))
				refuses, empty := validate.Refuser(s), true
				for n := -1.0; n <= 1; n += 0.25 {
					empty = empty && refuses(jsontree.Number(fmt.Sprint(n)))
				}
				if got := EmptyRanges(s) != nil; got != empty {
					t.Errorf("%s is said to be empty: %v, want %v", s, got, empty)
				}
			}
		}
	}
}
