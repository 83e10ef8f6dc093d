package jsontype

import (
	_ "embed"
	"fmt"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/gosrc/typeref"
	"github.com/toolvet/toolvet/internal/schema"
	"github.com/toolvet/toolvet/internal/schema/problem"
	"github.com/toolvet/toolvet/passes/internal/check"
	"github.com/toolvet/toolvet/passes/schemas"
)

//go:embed doc.go
var doc string

// Analyzer is the jsontype check.
var Analyzer = check.Once[tag]("jsontype", doc, schemas.Analyzer, find)

func find(_ *analysis.Pass, pkg *fragment.Package) []finding.Finding {
	var findings []finding.Finding
	for _, e := range pkg.Entries {
		findings = append(findings, check.Problems(e, word)...)
	}
	return findings
}

func word(_ *schema.Result, p schema.Problem) check.Wording {
	say := func(remedy, format string, args ...any) check.Wording {
		return check.Wording{Rule: ruleOf(p.Code), Text: fmt.Sprintf(format, args...), Remedy: remedy}
	}
	hasTag := p.Field != nil && !p.Field.IsParam()
	avoid := "use another type"
	if hasTag {
		avoid = check.SkipRemedy
	}
	switch code := p.Code.(type) {
	case problem.NotJSON:
		return say(avoid, "has type %s, which JSON cannot carry", typeref.String(code.Type))
	case problem.InterfaceInput:
		return say(avoid, "has type %s, an interface with methods, which JSON cannot be read into", typeref.String(code.Type))
	case problem.PromotedUnmarshaler:
		return say(avoid, "has type %s, whose promoted %s encoding/json cannot be relied on to call", typeref.String(code.Type), code.Method)
	case problem.MapKey:
		return say("use string or integer keys", "is a map with keys of type %s, which not every Go release can put in JSON", typeref.String(code.Key))
	case problem.UnportableName:
		return say("use letters, digits and plain punctuation", "has the JSON name %q, which Go releases read differently", p.Field.Name)
	case problem.VariantOutOfSight:
		return say("export it, and import "+code.Package+" in this package", "has the union %s, whose variant %s cannot be named here", typeref.String(code.Union), code.Name)
	case problem.VariantWithOwnForm:
		return say("put it in a field of a plain struct", "has the union %s, whose variant %s has a JSON form of its own", typeref.String(code.Union), typeref.String(code.Variant))
	case problem.Reader:
		return say("return its content, as a string, a []byte or a registry.Blob", "has type %s, which encoding/json does not read, so it is mostly sent as {}", typeref.String(code.Type))
	case problem.NewerMethod:
		return say("add MarshalText, or require go 1.27 in go.mod", "has type %s, whose AppendText method Go 1.27 calls and Go 1.26 does not", typeref.String(code.Type))
	case problem.UnknownEnum:
		return say("list them with //toolvet:schema, or write //toolvet:enum off",
			"has type %s, whose %s method toolvet cannot follow, so the model is not told its values", typeref.String(code.Type), code.Method)
	case problem.NewerOption:
		if code.Settled {
			return say("remove it", "has the json option %q, for which encoding/json refuses the whole struct", code.Option)
		}
		return say("remove it", "has the json option %q, which Go 1.26 ignores and later releases do not", code.Option)
	case problem.QuotedNamedPointer:
		return say("remove the option", "has the ,string option and a named pointer type, which Go releases combine differently")
	case problem.QuotedUnmarshaler:
		return say("remove the option", "has the ,string option and an %s method, which Go releases combine differently", code.Method)
	case problem.TooDeep:
		return say("flatten it", "is nested more than %d levels deep, which is past toolvet's limit", schema.MaxDepth)
	case problem.TooLarge:
		return say("split it", "has more than %d parts, which is past toolvet's limit", schema.MaxNodes)
	case problem.ErrorValue:
		return say("use a string, with the error's message", "has type error, whose values are mostly written as {}")
	case problem.Duration:
		return say("take a number of seconds, or a string", "is a time.Duration, which JSON counts in nanoseconds, so that 7200 is read as 7.2µs")
	case problem.UnexportedEmbeddedPointer:
		return say("embed it by value, or export its type",
			"is an embedded pointer to an unexported struct, which encoding/json cannot fill, so it is left out of the input")
	case problem.UnreadableMethod:
		return say("state its schema with //toolvet:schema on "+placeForSchema(code.Editable, hasTag),
			"has type %s, whose %s method toolvet cannot read, so its schema is incomplete", typeref.String(code.Type), code.Method)
	case problem.NoFields:
		remedy := "export the fields that the model should see"
		if code.PointerMarshaler {
			remedy = "use a pointer, since its marshaler has a pointer receiver"
		}
		return say(remedy, "has type %s, a struct with no JSON fields, which is always {}", typeref.String(code.Type))
	}
	return check.Wording{}
}

func ruleOf(code problem.Code) *rule.Rule {
	switch code.(type) {
	case problem.UnportableName, problem.NewerMethod, problem.NewerOption, problem.QuotedNamedPointer, problem.QuotedUnmarshaler:
		return rule.JSONGoRelease
	case problem.TooDeep, problem.TooLarge:
		return rule.JSONTooLarge
	case problem.UnknownEnum, problem.UnreadableMethod:
		return rule.JSONUnknownSchema
	case problem.Reader, problem.ErrorValue, problem.UnexportedEmbeddedPointer, problem.NoFields:
		return rule.JSONLostValue
	case problem.Duration:
		return rule.JSONDuration
	}
	return rule.JSONUnsupported
}

// placeForSchema says where the user can put a schema directive.
func placeForSchema(ownType, inField bool) string {
	switch {
	case ownType:
		return "the type or the field"
	case inField:
		return "the field"
	}
	return "a type of your own that embeds it"
}

// tag sets this check's facts apart from those of the others.
type tag struct{}
