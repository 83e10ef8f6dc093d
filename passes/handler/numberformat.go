package handler

import (
	"regexp"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/handling"
	"github.com/toolvet/toolvet/passes/calls"
)

// From a million up, %v prints a float64 with an exponent.
const (
	largeNumber  = 34000000
	withExponent = "3.4e+07"
)

// identifierName matches the arguments that are whole numbers though their type is only "number".
var identifierName = regexp.MustCompile(`(^|[_.-])(?i:id|ids|number|timestamp)$|[a-z](ID|Id|Number)$`)

// numberFormat finds a whole number that is printed as the float64 which JSON makes of it:
//
//	fmt.Sprintf("/issues/%v", args["id"])   // /issues/3.4e+07
func numberFormat(h *calls.Handler) (findings []finding.Finding) {
	for _, op := range h.General().Operations {
		if !strings.HasPrefix(op.Operator, "fmt.Sprint") {
			continue
		}
		for _, operand := range op.Operands[len(op.Operands)-1].All() {
			if key := operand.Argument; h.Input.Properties[key] != nil && operand.Type != nil && operand.Type.Kind == ir.Float {
				findings = append(findings, proveExponent(h, op, key)...)
			}
		}
	}
	return findings
}

func proveExponent(h *calls.Handler, op handling.Operation, key string) []finding.Finding {
	base := h.Reach(op)
	if base == nil {
		return nil
	}
	call := h.With(*base.Call, key, handling.Number(largeNumber))
	record := h.Try(call, handling.Options{})
	i := slices.IndexFunc(record.Joins, func(j handling.Join) bool {
		return j.Key == key && j.Site.Func == op.Site.Func && strings.Contains(j.Result.String(), withExponent)
	})
	if i < 0 || !h.IsValid(call) {
		return nil
	}
	p, text := h.Input.Properties[key], record.Joins[i].Result.String()
	isInRoute := slices.ContainsFunc(record.Effects, func(e handling.Effect) bool { return strings.Contains(e.Target.String(), "/"+withExponent) })
	isIdentifier := isInRoute || identifierName.MatchString(key)
	if !isIdentifier && !slices.Equal(p.Types, []string{"integer"}) { // it may well be a fraction
		return nil
	}
	f := h.AboutArgument(rule.HandlerNumberFormat, key, record.Blame(key, op.Location), "prints %s with %%v, which gives %s for %d, "+
		"since JSON numbers are float64; convert it to an integer first", h.Argument(key), withExponent, largeNumber)
	if isSentence := strings.Contains(text, " "); isSentence && !isIdentifier { // an amount is read well enough that way
		f = f.As(rule.Note)
	}
	return []finding.Finding{f.ShownBy(h.Evidence(record, key, op.Location, "makes the text "+text))}
}
