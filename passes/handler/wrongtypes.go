package handler

import (
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/handling"
	"github.com/toolvet/toolvet/passes/calls"
)

// wrongTypes finds the arguments that are only ever taken as a type which they cannot have:
//
//	mcp.WithNumber("limit")
//	limit, ok := args["limit"].(int)   // decoded JSON has float64
func wrongTypes(h *calls.Handler) (findings []finding.Finding) {
	for _, key := range h.Input.Keys {
		op, text := misreading(h, key)
		if text == "" {
			continue
		}
		record := h.Reach(op)
		if record == nil {
			record = h.Try(h.Including(h.Guess(op.Event), key), handling.Options{})
		}
		f := h.AboutArgument(rule.HandlerWrongType, key, h.General().Blame(key, op.Location), "%s", text)
		if record.MaySucceed() { // the value is ignored, and the call goes on
			f = f.As(rule.Warning)
		}
		findings = append(findings, f.ShownBy(h.Evidence(record, key, op.Location, "takes it as "+handling.TypeName(op.Type))))
	}
	return findings
}

// misreading returns the operation that takes an argument as a wrong type, and the words for that. They are empty if there is none.
func misreading(h *calls.Handler, key string) (handling.Operation, string) {
	p, possible := h.Input.Properties[key], h.DecodedTypes(key)
	declared := strings.Join(p.Types, " or ")
	var assertions []handling.Operation
	for _, op := range h.General().Operations {
		switch {
		case len(op.Operands) == 0 || op.Operands[0].Key() != key:
		case op.Operator == handling.Assert, op.Operator == handling.CheckedAssert:
			assertions = append(assertions, op)
		case op.Operator == handling.Decode && h.Entry.Input == nil: // a schema that is derived from the type is for the sdkschema check
			if d := disagree(op.Type, p.Schema, key, false); d != nil && p.Members == nil {
				return op, "binds " + h.Argument(key) + " to a field of type " + handling.TypeName(op.Type) +
					", but its schema says " + declared + ", so decoding fails; make them agree"
			}
		}
	}
	fits := func(op handling.Operation) bool {
		return op.Type.Kind == ir.Interface || op.Type.Generic() || hasType(possible, op.Type)
	}
	i := slices.IndexFunc(assertions, func(op handling.Operation) bool { return op.Operator == handling.Assert })
	if isHandedOn := i < 0 && h.General().Uses[key].IsUsed; assertions == nil || isHandedOn || slices.ContainsFunc(assertions, fits) {
		return handling.Operation{}, ""
	}
	if i < 0 { // a helper that tries many types is best named by one that JSON has
		i = max(0, slices.IndexFunc(assertions, func(op handling.Operation) bool { return hasType(handling.JSONTypes, op.Type) }))
	}
	op := assertions[i]
	asserted := "asserts that " + h.Argument(key) + " is " + handling.TypeName(op.Type)
	switch takesOtherForNumber := op.Type.Kind == ir.Int && !hasType(possible, ir.Float64Type); {
	case h.Entry.Kind.HasURI():
		return op, asserted + ", which always fails, since mcp-go gives a []string; assert that, and take its first item"
	case hasType(handling.JSONTypes, op.Type) || takesOtherForNumber:
		return op, "reads " + h.Argument(key) + " as " + handling.TypeName(op.Type) + ", but its schema says " + declared +
			", so the model's value is never used; make them agree"
	}
	right := "float64, string, bool, []any or map[string]any"
	if declared != "" {
		right = handling.TypeName(possible[0])
	}
	return op, asserted + ", which decoded JSON never is, so the assertion always fails; assert " + right + ", and convert that"
}

func hasType(list []*ir.Type, t *ir.Type) bool {
	return slices.ContainsFunc(list, func(other *ir.Type) bool { return other.ID() == t.ID() })
}

// isMisread reports whether an argument has a finding of this rule, which then explains any other about it.
func isMisread(h *calls.Handler, key string) bool {
	_, text := misreading(h, key)
	return text != ""
}
