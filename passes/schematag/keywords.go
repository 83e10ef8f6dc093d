package schematag

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/gosrc/tags"
	"github.com/toolvet/toolvet/internal/schema"
	"github.com/toolvet/toolvet/internal/schema/lint"
	"github.com/toolvet/toolvet/internal/schema/problem"
	"github.com/toolvet/toolvet/internal/support/jsontree"
	"github.com/toolvet/toolvet/internal/support/spell"
	"github.com/toolvet/toolvet/passes/internal/check"
)

// This file words the keywords that are read but do not fit, in a tag or in a handwritten schema.

func word(result *schema.Result, p schema.Problem) check.Wording {
	if dropped, ok := p.Code.(problem.DroppedKeyword); ok {
		return check.Wording{Rule: ruleOf(p.Code), Text: fmt.Sprintf("has %q, which %s ignores on this field; say it in the description", dropped.Keyword, result.Library)}
	}
	return check.Wording{Rule: ruleOf(p.Code), Text: describe(p.Code)}
}

func ruleOf(code problem.Code) *rule.Rule {
	switch code.(type) {
	case problem.UnenforcedRules:
		return rule.TagUnenforced
	case problem.UndeclaredRequired:
		return rule.TagUndeclaredRequired
	}
	return rule.TagKeyword
}

// describe continues a sentence that starts with a field or a property. It returns "" for another check's code.
func describe(code problem.Code) string {
	switch code := code.(type) {
	case problem.Keyword:
		return fmt.Sprintf("has %q, %s", code.Keyword, objection(code))
	case problem.UnenforcedRules:
		const remedy = "say it in the description, and check it in the function"
		return fmt.Sprintf("has %q in its validate tag, which the model is not told and the registry does not enforce; %s", strings.Join(code.Rules, ","), remedy)
	case problem.ExtraWithoutValue:
		return fmt.Sprintf("has %q in its jsonschema_extras tag, with no value; write key=value", code.Key)
	case problem.InvalidExtra:
		return fmt.Sprintf("has %q in its jsonschema_extras tag, which makes the schema invalid; use //toolvet:schema", code.Keyword)
	case problem.EmptyRange:
		return fmt.Sprintf("has %s %s and %s %s, which no value can meet; correct the bounds", code.Low.Key, code.Low.Value, code.High.Key, code.High.Value)
	case problem.RefusedValue:
		what := code.Keyword
		if what == "enum" {
			what = "enum value"
		}
		return fmt.Sprintf("has the %s %s, which its own schema refuses; correct one or the other", what, code.Value)
	case problem.InvalidSchema:
		return fmt.Sprintf("is not valid JSON Schema (%v), so clients may refuse the tool; correct it", code.Err)
	case problem.InvalidPattern:
		return fmt.Sprintf("has a pattern that does not compile (%v); correct it", code.Err)
	case problem.MisplacedKeyword:
		return fmt.Sprintf("has %s, %s", code.Keyword, misplaced(code.Keyword, strings.Join(code.Types, " or ")))
	case problem.MistypedEnum:
		return fmt.Sprintf("has the enum value %s, which does not have its JSON type, %s; correct one or the other", code.Value, strings.Join(code.Types, " or "))
	case problem.UndeclaredRequired:
		return fmt.Sprintf("requires %q, which is not among its properties, so the model is not told what to send; declare it, or correct the name", code.Name)
	}
	return ""
}

func misplaced(keyword, jsonType string) string {
	return fmt.Sprintf("which applies to %ss, not to its JSON type, %s; remove it", lint.AppliesTo[keyword], jsonType)
}

var plainObjections = map[problem.Objection]string{
	problem.BadAnchor:      "which is not a valid anchor; start with a letter, and use only letters, digits, dots, - and _",
	problem.NotACount:      "whose value is not a count; write a whole number, 0 or more",
	problem.NotANumber:     "whose value is not a number; correct it",
	problem.NotPositive:    "whose value is not above 0; correct it",
	problem.NotAFlag:       "whose value is neither true nor false; correct it",
	problem.NotATime:       "whose value is not a time; write it as 2006-01-02T15:04:05Z",
	problem.DanglingRef:    "which refers to a definition that the schema does not have; state the union with //toolvet:schema",
	problem.ValueOverflows: "whose value does not fit in its Go type; correct the value",
}

func objection(code problem.Keyword) string {
	switch code.Why {
	case problem.UnknownKeyword:
		return "which is not a keyword" + keywordHint(code, "; remove it")
	case problem.BareEnumValue:
		return "which is not a keyword" + keywordHint(code, "; write enum= before each value")
	case problem.WrongType:
		return misplaced(code.Keyword.Key, code.JSONType)
	case problem.BadPattern:
		return fmt.Sprintf("which does not compile (%v); correct the pattern", code.Err)
	case problem.NotATypeName:
		return "which is not a JSON type" + spell.Hint(code.Word, jsontree.TypeNames, "; use one of "+strings.Join(jsontree.TypeNames, ", "))
	case problem.ValueOfWrongType:
		return fmt.Sprintf("whose value does not have its JSON type, %s; correct the value", code.JSONType)
	}
	return plainObjections[code.Why]
}

func keywordHint(code problem.Keyword, otherwise string) string {
	key := code.Keyword.Key
	if key != "min" && key != "max" {
		return spell.Hint(key, tags.Keywords, otherwise)
	}
	// Validation libraries have one word for all three kinds of bound.
	suffix := map[string]string{"string": "Length", "array": "Items"}[code.JSONType]
	return fmt.Sprintf("; did you mean %q?", key+cmp.Or(suffix, "imum"))
}

// restsOnAbsence reports whether a problem is that something is missing, which a schema that is only partly known cannot show.
func restsOnAbsence(code problem.Code) bool {
	_, isUndeclared := code.(problem.UndeclaredRequired)
	return isUndeclared
}

// levelOf returns the highest level for a problem of a handwritten schema. An empty default only says that there is
// none, and does no harm where the server does not apply it.
func levelOf(e *entry.Entry, code problem.Code) rule.Level {
	if refused, ok := code.(problem.RefusedValue); ok && refused.Value.String() == `""` && !e.Defaulting {
		return rule.Note
	}
	return rule.Error
}
