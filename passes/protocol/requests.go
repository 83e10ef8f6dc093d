package protocol

import (
	"slices"

	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/handling"
	"github.com/toolvet/toolvet/passes/calls"
)

// This file has the rules about what a handler sends its client before it answers.

// clientRequests finds a request to the client on a server that speaks revision 2026-07-28, which has none.
func clientRequests(h *calls.Handler) (findings []finding.Finding) {
	if !h.Setup.RefusesClientRequests || !h.Summary.AsksClient {
		return nil
	}
	for _, request := range h.General().ClientRequests {
		asks := func(r *handling.Record) bool {
			return slices.ContainsFunc(r.ClientRequests, func(a handling.Action) bool { return a.Is(request.Location) })
		}
		record := h.Find(handling.Goal{Event: request.Event, Options: handling.Options{ClientRefuses: true}, IsReached: asks})
		level, consequence := rule.Warning, ""
		if record == nil {
			record, level = h.General(), rule.Note
		} else if request.What == handling.AsksUser && record.ActsAfterRefusal && record.MaySucceed() {
			level, consequence = rule.Error, ", and then does its work unconfirmed"
		}
		f := h.About(rule.ProtocolClientRequest, request.Location, "%s, which fails for any client that speaks revision 2026-07-28%s; "+
			"return the question among the result's InputRequests", request.What, consequence)
		findings = append(findings, f.As(level).ShownBy(h.Evidence(record, "", request.Location, request.What)))
	}
	return findings
}

// progress finds a notification of progress that lacks what MCP requires of one.
func progress(h *calls.Handler) (findings []finding.Finding) {
	for _, sent := range h.General().Notifications {
		last := len(sent.Operands) - 1
		params, lacking := sent.Operands[last], ""
		switch {
		case !params.IsContainer || params.HasMore:
		case params.Part("ProgressToken").IsNil():
			lacking = "ProgressToken"
		case sent.Operands[last-1].Constant.Str() != "notifications/progress":
		case params.Part("progressToken") == nil:
			lacking = "progressToken"
		case params.Part("progress") == nil:
			lacking = "progress"
		}
		if lacking != "" {
			f := h.About(rule.ProtocolProgress, sent.Location,
				"sends a notification of progress without %s, which MCP requires, so clients drop it; send the request's token and a number", lacking)
			record := h.Try(h.Guess(sent.Event), handling.Options{})
			findings = append(findings, f.ShownBy(h.Evidence(record, "", sent.Location, "sends the notification")))
		}
	}
	return findings
}
