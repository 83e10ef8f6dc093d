package sdkschema

import (
	"fmt"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/gosrc/typeref"
	"github.com/toolvet/toolvet/internal/schema"
	"github.com/toolvet/toolvet/internal/schema/problem"
	"github.com/toolvet/toolvet/passes/internal/check"
)

func word(result *schema.Result, p schema.Problem) check.Wording {
	switch p.Code.Cause() {
	case problem.Rejected:
		wording := rejection(p.Code)
		wording.Rule = rule.SDKRejectedType
		wording.Text += fmt.Sprintf(", so %s %s", result.Library, result.Failure)
		return wording
	case problem.Disagrees:
		wording := disagreement(result, p.Code)
		wording.Rule = rule.SDKMismatch
		if isAboutNil(p) {
			wording.Rule = rule.SDKNilOutput
		}
		return wording
	}
	return check.Wording{}
}

func say(remedy, format string, args ...any) check.Wording {
	return check.Wording{Text: fmt.Sprintf(format, args...), Remedy: remedy}
}

// rejection words what a reflector derives no schema for.
func rejection(code problem.Code) check.Wording {
	switch code := code.(type) {
	case problem.Cycle:
		return say("break the cycle, or write the schema by hand", "makes type %s recursive", typeref.String(code.Type))
	case problem.RejectedType:
		return say(check.SkipRemedy, "has type %s", typeref.String(code.Type))
	case problem.RejectedMapKey:
		return say("use string keys", "is a map with keys of type %s", typeref.String(code.Key))
	case problem.RejectedEmbedding:
		return say("give the field a name", "embeds %s", typeref.String(code.Type))
	case problem.EmptyTag:
		return say("describe the field there, or remove the tag", "has an empty jsonschema tag")
	case problem.KeywordInTag:
		return say("make the whole tag the description", "has a jsonschema tag that starts with %q", code.Prefix)
	case problem.InapplicableTag:
		return say("correct the tag", "has a jsonschema tag that its reflector cannot apply")
	case problem.EqualsBesideEnum:
		return say("move the text to a jsonschema_description tag", "has an = in its description while another tag starts with enum=")
	}
	return check.Wording{}
}

// disagreement words where a reflector's schema is not what encoding/json does.
func disagreement(result *schema.Result, code problem.Code) check.Wording {
	const byHand = "use a plain type, or write the schema by hand"
	library, consequence := result.Library, "calls that follow the schema fail"
	if result.Direction == schema.Output {
		consequence = "the server rejects its own result"
	}
	switch code := code.(type) {
	case problem.TypeMismatch:
		return say("use a plain type, such as string or any", "has type %s, which is %s to encoding/json but %s to %s, so %s",
			typeref.String(code.Type), strings.Join(code.Actual, " or "), code.Declared, library, consequence)
	case problem.MarshalerMismatch:
		return say(byHand, "has type %s, whose MarshalJSON writes %s where %s expects %s, so %s",
			typeref.String(code.Type), code.Actual, library, code.Declared, consequence)
	case problem.PreemptedUnmarshaler:
		return say(byHand, "has type %s, whose UnmarshalJSON never sees anything but %s, since %s validates first",
			typeref.String(code.Type), code.Declared, library)
	case problem.IgnoredQuoting:
		return say("remove the option, or use a string field", "has the ,string option, which %s ignores, so %s", library, consequence)
	case problem.NilAsNull:
		return say("add omitempty", "is written as null when it is nil, which the schema of %s forbids, so %s", library, consequence)
	case problem.RequiredBehindPointer:
		return say("embed it by value", "is an embedded pointer whose fields %s requires, so when it is nil %s", library, consequence)
	case problem.NestingMismatch:
		if result.Direction == schema.Input {
			consequence = "its arguments are accepted and then dropped"
		}
		return say("give the field a Go name and a json tag",
			"is embedded, and %s and encoding/json disagree on whether its fields are nested, so %s", library, consequence)
	case problem.UnreadKey:
		return say("give it a json tag of its own", "is published as %q, a key that encoding/json does not read, so the argument is dropped", code.Name)
	}
	return check.Wording{}
}

// failure words what a framework fails on in a registration. It continues a sentence that starts with the entry.
func failure(f entry.Failure) string {
	switch f.Code {
	case entry.NoInputSchema:
		return "has no input schema, so Server.AddTool panics at start-up; set one, or use the generic mcp.AddTool"
	case entry.SharedSubschema:
		return "has one *jsonschema.Schema in two places of a schema, so go-sdk panics at start-up; make a new one for each, or call CloneSchemas"
	case entry.RootNotObject:
		return fmt.Sprintf(`has an %s schema whose type is not "object", so go-sdk panics at start-up; wrap the value in a struct or an object`, f.Direction)
	case entry.Uncompilable:
		return fmt.Sprintf("has an %s schema that does not compile (%s), so go-sdk panics at start-up; correct the schema", f.Direction, f.Detail)
	case entry.InvalidRawJSON:
		return fmt.Sprintf("has a raw %s schema that is not valid JSON (%s), so it cannot be served; correct the JSON", f.Direction, f.Detail)
	case entry.RivalFields:
		return fmt.Sprintf("sets both %s in its %s schema, so it cannot be served; keep one", f.Detail, f.Direction)
	case entry.InputNotStruct:
		return fmt.Sprintf("has an input of type %s, which is no struct or map, so the ADK returns an error; wrap the value in a struct", f.Detail)
	case entry.BuiltAndRawInput:
		if f.Direction == schema.Output {
			return "has both a built and a raw output schema, so mcp-go fails every tools/list request; keep one"
		}
		return "has both a built and a raw input schema, so mcp-go fails every tools/list request; " +
			"put every property in the type or the raw schema, or use only the builders"
	}
	return ""
}

// isAboutNil reports whether a problem arises only when its field is nil.
func isAboutNil(p schema.Problem) bool {
	_, is := p.Code.(problem.NilAsNull)
	return is && p.Field != nil
}
