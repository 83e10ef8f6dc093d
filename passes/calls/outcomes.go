package calls

import (
	"cmp"
	"slices"

	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/handling"
)

// A Fault is something wrong with one way in which a call returns.
type Fault struct {
	// At is where it is made. If that is not valid, it is the return statement.
	At handling.Location
	// Text continues a sentence that starts with the entry, and Happens ends the trace.
	Text, Happens string
	// Subject is that of the finding, or "".
	Subject string
	// IsDoubtful says that the value with the fault is only one of several, between which the evaluator cannot choose.
	IsDoubtful bool
}

// Outcomes applies a rule to each way in which a handler returns. Each fault of the general call is then
// looked for in a concrete one. It is proved if that call cannot succeed without it; if it can, that takes
// a particular answer from a backend, and the finding is a warning. With no such call it is a note.
func (h *Handler) Outcomes(r *rule.Rule, faultOf func(handling.Outcome) *Fault) (findings []finding.Finding) {
	var seen []Fault
	for _, o := range h.General().Outcomes {
		fault := faultOf(o)
		if fault == nil {
			continue
		}
		isSame := func(other Fault) bool { return other.Text == fault.Text && other.At.IsAt(fault.At) }
		if slices.ContainsFunc(seen, isSame) {
			continue
		}
		seen = append(seen, *fault)
		shows := func(o handling.Outcome) bool { other := faultOf(o); return other != nil && isSame(*other) }
		isSound := func(o handling.Outcome) bool { return o.Kind == handling.Success && faultOf(o) == nil }
		record := h.Find(handling.Goal{Event: o.Event, IsReached: func(r *handling.Record) bool { return slices.ContainsFunc(r.Outcomes, shows) }})
		at := o.Location
		if fault.At.IsValid() {
			at = fault.At
		}
		f := h.About(r, at, "%s", fault.Text).On(fault.Subject)
		isCertain := func(o handling.Outcome) bool { return shows(o) && !faultOf(o).IsDoubtful }
		if record == nil || !slices.ContainsFunc(record.Outcomes, isCertain) {
			record, f = cmp.Or(record, h.General()), f.As(rule.Note)
		} else if slices.ContainsFunc(record.Outcomes, isSound) {
			f = f.AtMost(rule.Warning)
		}
		findings = append(findings, f.ShownBy(h.Evidence(record, "", at, fault.Happens)))
	}
	return findings
}
