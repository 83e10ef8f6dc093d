package validate

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// TestKeywordsAgainstCompiler finds that a walk with Keywords refuses just the schemas that the validator will not compile.
func TestKeywordsAgainstCompiler(t *testing.T) {
	keywords := strings.Fields(`type items prefixItems properties additionalProperties required enum const anyOf not minimum exclusiveMinimum
		multipleOf minLength uniqueItems description title format examples deprecated dependentRequired propertyNames $defs x-own`)
	values := strings.Fields(`null true 0 1 -1 1.5 "string" "text" [] ["string"] ["string","null"] ["string","string"] [1] [{}] [{},true] {} {"a":{}} {"a":1} {"a":["b"]}`)
	for _, draft := range []string{"", `"$schema":"http://json-schema.org/draft-07/schema#",`} {
		for _, keyword := range keywords {
			for _, value := range values {
				text := fmt.Sprintf(`{%s%q:%s}`, draft, keyword, value)
				isLeftToOthers := keyword == "required" && value == `["string","string"]` || keyword == "enum" && value[0] == '['
				isUnknownToDraft := draft != "" && (keyword == "prefixItems" || keyword == "$defs")
				if isLeftToOthers || isUnknownToDraft {
					continue
				}
				var got error
				root := jsontree.FromRaw([]byte(text))
				root.Walk(func(_ string, at jsontree.Child) { got = cmp.Or(got, Keywords(at.Schema, root)) })
				if _, want := Compile([]byte(text)); (got == nil) != (want == nil) {
					t.Errorf("%s: got %v, and the compiler says %v", text, got, want)
				}
			}
		}
	}
}
