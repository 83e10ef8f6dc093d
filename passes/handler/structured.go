package handler

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/eval/library"
	"github.com/toolvet/toolvet/internal/handling"
	"github.com/toolvet/toolvet/internal/support/jsontree"
	"github.com/toolvet/toolvet/passes/calls"
)

// This file compares what a tool returns with an output schema that was not derived from it.

func structuredContent(h *calls.Handler) []finding.Finding {
	if h.Entry.Kind != kinds.Tool || !h.Entry.Known("output_schema") || !h.Entry.MCP && !h.Entry.Marked() {
		return nil
	}
	return h.Outcomes(rule.HandlerStructured, func(o handling.Outcome) *calls.Fault {
		if text := structuredFault(h, o); o.Kind == handling.Success && text != "" {
			content := o.Result.Part("StructuredContent")
			isOneOfSeveral := content != nil && len(content.Alternatives) > 1
			return &calls.Fault{At: madeAt(o), Text: text, Happens: "makes that result", IsDoubtful: isOneOfSeveral}
		}
		return nil
	})
}

// madeAt returns the place in the handler that makes the result of an outcome, or else that returns it.
func madeAt(o handling.Outcome) handling.Location {
	if o.Result != nil && o.Result.Made.IsValid() {
		return o.Result.Made.OutsideConstructors()
	}
	return o.Location
}

// structuredFault words what is wrong with the structured content of a successful call, or returns "".
func structuredFault(h *calls.Handler, o handling.Outcome) string {
	schema, content := jsontree.FromRaw(h.Entry.OutputSchema), o.Result.Part("StructuredContent")
	if isTyped := len(h.Signature.Results) == 3; isTyped { // go-sdk makes the content from the second result
		if h.Entry.Output != nil && h.Signature.Results[1].Kind != ir.Interface {
			return ""
		}
		content = o.Output
	} else if content.IsNil() && schema != nil && hasText(o.Result) && o.Result.Part("IsError").IsZero() && !hasRawContent(o.Result) {
		return "has an output schema but succeeds with text alone, which clients reject; return structured content too"
	}
	for v := range content.Cases() {
		if v.Type == nil || v.IsNil() {
			continue
		}
		// An output schema whose root is no object is a fault of its own.
		if kind := jsonKind(v.Type); kind != "" && kind != "object" && (schema == nil || schema.HasType("object")) {
			return fmt.Sprintf("returns structured content of type %s, which is no JSON object, so clients reject it; wrap it in a struct", handling.TypeName(v.Type))
		}
		d := disagree(v.Type, schema, "", true)
		if d == nil && v.Type.Kind == ir.Map && v.IsContainer && !v.HasMore && !handling.HasOwnJSON(v.Type) {
			d = disagreeOnKeys(v.Names(), nil, schema, "")
		}
		// What a reflector gets wrong about its own type is for the sdkschema check.
		if d != nil && !h.Entry.Output.Describes(v.Type.Deref().QualifiedName()) {
			return d.text
		}
	}
	return ""
}

func hasText(result *handling.Value) bool {
	content := result.Part("Content")
	return content != nil && len(content.Parts) > 0
}

func hasRawContent(result *handling.Value) bool {
	raw := result.Part("RawStructuredContent")
	return raw != nil && !raw.IsZero()
}

// emptyOutput finds a tool of go-sdk's that returns text, and whose output type adds an empty object to that.
func emptyOutput(h *calls.Handler) []finding.Finding {
	results := h.Signature.Results
	if len(results) != 3 || results[1].Kind != ir.Struct || len(results[1].Detail().Fields) > 0 || handling.HasOwnJSON(results[1]) {
		return nil
	}
	for _, o := range h.General().Ends(handling.Success) {
		if hasText(o.Result) {
			f := finding.About(rule.HandlerEmptyOutput, h.Entry,
				"has struct{} for its output, so clients that prefer structured content show {} in place of its text; use any, and return nil")
			return []finding.Finding{f.Once(h.Entry.ID()).ShownBy(h.Evidence(cmp.Or(h.ReachOutcome(o), h.General()), "", o.Location, "returns text"))}
		}
	}
	return nil
}

// jsonKind returns the JSON type that a Go type is written as, or "" if that is not known.
func jsonKind(t *ir.Type) string {
	t = t.Deref()
	if handling.HasOwnJSON(t) || handling.HasOwnJSON(ir.PointerTo(t)) || t.IsBytes() || t.QualifiedName() == "encoding/json.Number" {
		return ""
	}
	return map[ir.Kind]string{
		ir.Bool: "boolean", ir.Int: "integer", ir.Float: "number", ir.String: "string",
		ir.Slice: "array", ir.Array: "array", ir.Map: "object", ir.Struct: "object",
	}[t.Kind]
}

// A disagreement is a place where no value of a type fits a schema.
type disagreement struct{ text string }

// disagree returns such a place, or nil. If the value is written, its keys count too.
func disagree(t *ir.Type, s *jsontree.Value, path string, isWritten bool) *disagreement {
	kind, allowed := jsonKind(t), handling.TypesOf(s)
	isNumber := func(name string) bool { return name == "integer" || name == "number" }
	fits := func(name string) bool { return name == kind || isNumber(name) && isNumber(kind) }
	t = t.Deref()
	switch {
	case kind == "" || !s.Is(jsontree.KindObject):
		return nil
	case len(allowed) > 0 && !slices.ContainsFunc(allowed, fits):
		return &disagreement{fmt.Sprintf("returns %s as %s, but its output schema says %s, so clients reject it; make them agree",
			cmp.Or(path, "its result"), handling.TypeName(t), strings.Join(allowed, " or "))}
	case kind == "array":
		return disagree(t.Elem(), s.Get("items"), path+"[]", isWritten)
	case t.Kind != ir.Struct:
		return nil
	}
	var keys, certain []string
	var first *disagreement
	for _, member := range library.Members(t) {
		keys = append(keys, member.Key)
		if slices.Equal(member.Options, []string{""}) {
			certain = append(certain, member.Key)
		}
		if !slices.Contains(member.Options, "string") {
			first = cmp.Or(first, disagree(member.Field().Type, s.Get("properties").Get(member.Key), jsontree.JoinPath(path, member.Key), isWritten))
		}
	}
	if first != nil || !isWritten {
		return first
	}
	return disagreeOnKeys(keys, certain, s, path)
}

// disagreeOnKeys compares an object with a schema, given the keys that it may have and those that it certainly has.
func disagreeOnKeys(possible, certain []string, s *jsontree.Value, path string) *disagreement {
	const consequence = "so clients reject it; return the declared type"
	for _, name := range s.Get("required").StringItems() {
		if !slices.Contains(possible, name) {
			return &disagreement{fmt.Sprintf("returns structured content without %q, which its output schema requires, %s", jsontree.JoinPath(path, name), consequence)}
		}
	}
	for _, key := range certain {
		if s.Get("additionalProperties").IsFalse() && s.Get("patternProperties") == nil && s.Get("properties").Get(key) == nil {
			return &disagreement{fmt.Sprintf("returns structured content with %q, which its output schema forbids, %s", jsontree.JoinPath(path, key), consequence)}
		}
	}
	return nil
}
