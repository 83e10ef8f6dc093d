package jsontree

import (
	"fmt"
	"slices"

	"github.com/toolvet/toolvet/internal/spell"
)

// TypeNames lists the values of the type keyword.
var TypeNames = []string{"string", "integer", "number", "boolean", "array", "object", "null"}

// IsSchema reports whether v is of a kind that a schema can be.
func (v *Value) IsSchema() bool { return v.Is(KindObject) || v.Is(KindBool) }

// Invalid says why the meta-schema refuses one of a schema's own keywords, or returns nil. It knows the
// keywords that people get wrong. A validator would know more, but takes longer to start than a small run lasts.
func (v *Value) Invalid() error {
	if !v.IsSchema() {
		return fmt.Errorf("a schema is a JSON object, not %s", v.TypeName())
	}
	for _, name := range v.Types() {
		if !slices.Contains(TypeNames, name) {
			return fmt.Errorf("%q is not a JSON type%s", name, spell.Hint(name, TypeNames, ""))
		}
	}
	for _, m := range v.Pairs() {
		if !fitsKeyword(m.Key, m.Value) {
			return fmt.Errorf("%s cannot be %s", m.Key, m.Value)
		}
	}
	return nil
}

func fitsKeyword(key string, v *Value) bool {
	isStrings := func() bool { return v.Is(KindArray) && len(v.StringItems()) == len(v.Items) }
	switch key {
	case "type":
		return v.Str() != "" || isStrings() && len(v.Items) > 0
	case "required":
		return isStrings()
	case "title", "description", "pattern", "format", "$ref":
		return v.Is(KindString)
	case "properties", "patternProperties", "$defs":
		return v.Is(KindObject)
	case "enum", "examples":
		return v.Is(KindArray)
	case "allOf", "anyOf", "oneOf", "prefixItems":
		return len(v.Elems()) > 0
	case "uniqueItems":
		return v.Is(KindBool)
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum":
		return v.Is(KindNumber)
	case "multipleOf":
		return v.Rat() != nil && v.Rat().Sign() > 0
	case "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties":
		return v.Rat() != nil && v.Rat().IsInt() && v.Rat().Sign() >= 0
	}
	return true
}
