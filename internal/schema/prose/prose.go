// Package prose reads what a property's description promises a model, where it says so plainly.
package prose

import (
	"regexp"
	"strings"

	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// defaultInWords matches a value that ends its clause, as in "(default: 20)" and "Defaults to true.", and not "defaults to 2 hours".
var defaultInWords = regexp.MustCompile(`(?i)\bdefaults?(?::| is| to| =| value:| value is)? (-?[0-9]+(?:\.[0-9]+)?|true|false|'[^']+'|"[^"]+")(?:\)|[.,;] |\.?$)`)

// Default returns the one default that a property's description states, if that has the property's type, and else nil.
func Default(property *jsontree.Value) *jsontree.Value {
	text := property.Get("description").Str()
	match := defaultInWords.FindStringSubmatch(text)
	if match == nil || strings.Count(strings.ToLower(text), "default") != 1 {
		return nil
	}
	stated := match[1]
	switch isBool := strings.EqualFold(stated, "true") || strings.EqualFold(stated, "false"); {
	case isBool && property.HasType("boolean"):
		return jsontree.Bool(strings.EqualFold(stated, "true"))
	case strings.ContainsAny(stated[:1], `'"`) && property.HasType("string"):
		return jsontree.String(stated[1 : len(stated)-1])
	case !isBool && (property.HasType("number") || property.HasType("integer")):
		return jsontree.FromRaw([]byte(stated))
	}
	return nil
}
