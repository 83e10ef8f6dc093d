package sdkschema

import (
	"slices"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/handling"
	"github.com/toolvet/toolvet/internal/schema"
	"github.com/toolvet/toolvet/passes/calls"
	"github.com/toolvet/toolvet/passes/internal/check"
)

// This file judges the fields of an output that encoding/json writes as null when they are nil, where the schema forbids null.
// That is a fault only if the handler leaves one nil, so each is looked for in what its calls return:
//
//	return nil, Report{Branch: "central"}, nil   // Counts is nil

func nilOutputs(c *check.Calls) []finding.Finding {
	findings := c.Apply(provenNils)
	for _, e := range c.Entries {
		if e.SetupNumber == 0 && e.Behaviour == nil && e.MayWriteNull() { // its handler is not in sight
			for _, f := range nilProblems(e) {
				findings = append(findings, f.As(rule.Note).Revisable())
			}
		}
	}
	return findings
}

func nilProblems(e *entry.Entry) []finding.Finding {
	return slices.DeleteFunc(check.Problems(e, word), func(f finding.Finding) bool { return f.Rule != rule.SDKNilOutput })
}

// A filling says what is known of a field in the results of a call.
type filling uint8

const (
	filled     filling = iota // it is never nil, or never written
	notKnown                  // it comes from code that is not followed
	mayBeNil                  // it is nil on some path
	alwaysNull                // it is nil on each
)

func provenNils(h *calls.Handler) (findings []finding.Finding) {
	if !h.Entry.MayWriteNull() {
		return nil
	}
	for _, f := range nilProblems(h.Entry) {
		worst, outcome := filled, handling.Outcome{}
		for _, o := range h.General().Ends(handling.Success) {
			if state := fillingIn(o, f.Field()); state > worst {
				worst, outcome = state, o
			}
		}
		if worst == filled && !h.General().IsCut {
			continue
		}
		f = f.As(rule.Note)
		if worst >= mayBeNil {
			f = prove(h, f, outcome)
		}
		findings = append(findings, f)
	}
	return findings
}

// prove looks for a call that leaves a field nil. The finding is an error if every success of that call does.
func prove(h *calls.Handler, f finding.Finding, general handling.Outcome) finding.Finding {
	leavesNil := func(o handling.Outcome) bool { return fillingIn(o, f.Field()) >= mayBeNil }
	record := h.Find(handling.Goal{Event: general.Event, IsReached: func(r *handling.Record) bool {
		return slices.ContainsFunc(r.Ends(handling.Success), leavesNil)
	}})
	if record == nil {
		return f
	}
	successes := record.Ends(handling.Success)
	f = f.As(rule.Error)
	if slices.ContainsFunc(successes, func(o handling.Outcome) bool { return fillingIn(o, f.Field()) != alwaysNull }) {
		f = f.As(rule.Warning)
	}
	at := successes[slices.IndexFunc(successes, leavesNil)].Location
	evidence := h.Evidence(record, "", at, "returns nil in "+f.Field().Var.Name())
	if h.Entry.Kind == kinds.Agent { // no MCP client can call a flow
		evidence.Call = nil
	}
	return f.ShownBy(evidence)
}

// fillingIn returns what is known of a field in the output of one outcome.
func fillingIn(o handling.Outcome, field *schema.Field) filling {
	var path []string
	for f := field; f != nil; f = f.Parent {
		path = slices.Insert(path, 0, f.Name)
	}
	output := o.Output
	if output == nil {
		output = o.Result.Part("StructuredContent")
	}
	if output.IsNil() && o.Output != nil { // go-sdk writes the zero value in the place of a nil pointer
		return map[bool]filling{true: alwaysNull, false: notKnown}[len(path) == 1]
	}
	return fillingAt(output, path)
}

// fillingAt returns what is known of the property at a path in a value, through any lists and maps.
func fillingAt(v *handling.Value, path []string) filling {
	var inner []filling
	switch {
	case v == nil:
		return notKnown
	case v.Alternatives != nil:
		for _, one := range v.Alternatives {
			inner = append(inner, fillingAt(one, path))
		}
		if slices.Min(inner) < alwaysNull {
			return min(mayBeNil, slices.Max(inner))
		}
		return alwaysNull
	case v.IsNil():
		return map[bool]filling{true: alwaysNull, false: filled}[len(path) == 0]
	case len(path) == 0 && (v.IsContainer || v.IsNonZero || v.Constant != nil):
		return filled
	case !v.IsContainer:
		return notKnown
	}
	for member, part := range v.Members() {
		if member.Key == path[0] {
			return fillingAt(part, path[1:])
		}
	}
	for _, element := range v.Parts {
		inner = append(inner, fillingAt(element.Value, path))
	}
	if worst := slices.Max(append(inner, filled)); v.HasMore { // the element may not be there
		return min(mayBeNil, worst)
	}
	return slices.Max(append(inner, filled))
}
