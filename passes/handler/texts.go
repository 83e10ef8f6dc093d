package handler

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/handling"
	"github.com/toolvet/toolvet/internal/support/jsontree"
	"github.com/toolvet/toolvet/passes/calls"
)

// This file has the rules about the text that a tool answers with.

// soleText returns the text of a result that has nothing else, or nil.
func soleText(result *handling.Value) *handling.Value {
	content := result.Part("Content")
	if content == nil || len(content.Parts) != 1 || content.HasMore {
		return nil
	}
	return content.Parts[0].Part("Text")
}

// isPlainSuccess reports whether an outcome is certainly marked as a success, and has no output by which to tell otherwise.
func isPlainSuccess(o handling.Outcome) bool {
	isEmpty := func(v *handling.Value) bool { return v == nil || v.IsNil() || v.IsContainer && v.Parts == nil }
	return o.Kind == handling.Success && o.Result.Part("IsError").IsZero() && isEmpty(o.Output) && isEmpty(o.Result.Part("StructuredContent"))
}

// verdictName matches the name of a tool whose work is to find errors, so that to tell of one is a success.
var verdictName = regexp.MustCompile(`(?i)(^|[_.-])(check|validate|verify|lint|test|ping|diagnose|compile|parse|health|status)([_.-]|$)`)

// errorAsSuccess finds the text of an error that is all of a successful result:
//
//	return mcp.NewToolResultText("failed: " + err.Error()), nil
func errorAsSuccess(h *calls.Handler) []finding.Finding {
	endsInError := func(text handling.Text) bool {
		i := slices.IndexFunc(text, func(p handling.Piece) bool { return p.IsErrorText })
		// A report of several lines, or one that has been put together in a loop, tells of more than the error.
		return i >= 0 && !text[i].IsRest && !strings.Contains(text[:i].String(), "\n")
	}
	for _, o := range h.General().Outcomes {
		isErrorText := func(v *handling.Value) bool {
			if v.Texts == nil { // JSON may have the error of one item among the results of others
				return v.ErrorText.IsValid() && (o.NeedsOutsideResult || !v.IsJSON)
			}
			return v.ErrorText.IsValid() && slices.ContainsFunc(v.Texts, endsInError)
		}
		if !isPlainSuccess(o) || !slices.ContainsFunc(slices.Collect(soleText(o.Result).Cases()), isErrorText) {
			continue
		}
		at := madeAt(o)
		f := h.About(rule.HandlerErrorAsSuccess, at,
			"returns the text of an error as a success, so the client cannot tell that the call failed; mark the result as an error")
		if verdictName.MatchString(h.Entry.Name) {
			f = f.As(rule.Note)
		}
		return []finding.Finding{f.ShownBy(h.Evidence(cmp.Or(h.ReachOutcome(o), h.General()), "", at, "returns the error's text"))}
	}
	return nil
}

// refusalAsSuccess finds a handler that turns a call away for lack of a required argument, and does not mark that as an error:
//
//	if in.Card == "" {
//		return text("card is required"), nil
//	}
//
// Such a call does nothing, and gets a constant text that names the argument and that a valid call does not get.
func refusalAsSuccess(h *calls.Handler) []finding.Finding {
	for _, key := range refusable(h, isPlainSuccess) {
		record, o, text := refusal(h, key)
		if record == nil || !isPlainSuccess(o) || !names(text, key) || record.Effects != nil || record.Unfollowed != nil || record.HasReplayedEffects {
			continue
		}
		f := h.About(rule.HandlerRefusal, madeAt(o),
			"refuses a call without %s and returns that as a success, so the client cannot tell that it failed; mark the result as an error", h.Argument(key))
		return []finding.Finding{f.On(strconv.Quote(key)).ShownBy(h.Evidence(record, key, madeAt(o), "returns "+strconv.Quote(text)))}
	}
	return nil
}

// refusable returns the required arguments, if the general call has some outcome of the given kind with a constant text.
func refusable(h *calls.Handler, isMeant func(handling.Outcome) bool) (keys []string) {
	if h.Entry.Kind != kinds.Tool {
		return nil
	}
	for _, o := range h.General().Outcomes {
		if !isMeant(o) || constantText(o) == "" {
			continue
		}
		for _, c := range o.Conditions {
			for _, key := range c.Arguments {
				if p := h.Input.Properties[key]; p != nil && p.IsRequired && !slices.Contains(keys, key) {
					keys = append(keys, key)
				}
			}
		}
	}
	return keys
}

func constantText(o handling.Outcome) string {
	if text := soleText(o.Result); text != nil {
		return text.Constant.Str()
	}
	return ""
}

// refusal returns the call that lacks a required argument, with its only outcome and the text of that.
// The record is nil unless that text is constant, and is not what a valid call gets.
func refusal(h *calls.Handler, key string) (*handling.Record, handling.Outcome, string) {
	ordinary := h.Ordinary()
	if ordinary == nil {
		return nil, handling.Outcome{}, ""
	}
	for _, value := range []*jsontree.Value{nil, jsontree.String("")} {
		call := h.With(*ordinary.Call, key, value)
		if !h.Accepts(call) {
			continue
		}
		record := h.Try(call, handling.Options{})
		answers := slices.DeleteFunc(slices.Clone(record.Outcomes), func(o handling.Outcome) bool {
			return slices.ContainsFunc(ordinary.Outcomes, func(usual handling.Outcome) bool {
				return usual.Is(o.Location) && constantText(usual) == constantText(o)
			})
		})
		if len(answers) == 1 && constantText(answers[0]) != "" {
			return record, answers[0], constantText(answers[0])
		}
	}
	return nil, handling.Outcome{}, ""
}

// names reports whether a text has the name of an argument, in any way of joining its words.
func names(text, key string) bool {
	plain := strings.NewReplacer("_", "", "-", "", " ", "")
	return strings.Contains(plain.Replace(strings.ToLower(text)), plain.Replace(strings.ToLower(key)))
}

// demand matches a refusal that gives the name of an argument, and nothing else that could be one.
var demand = regexp.MustCompile(`(?i)^(?:error: )?(?:(?:the )?(?:parameter |argument )?['"]?(\w+)['"]?(?: parameter| argument)? is (?:required|missing)|` +
	`missing (?:or invalid )?(?:required )?(?:parameter|argument):? ['"]?(\w+)['"]?)(?: and must be .*)?\.?$`)

// misnamed finds a refusal that asks for one argument when another is missing. A model then sends the one that was named.
func misnamed(h *calls.Handler) (findings []finding.Finding) {
	isSuspect := func(o handling.Outcome) bool {
		match := demand.FindStringSubmatch(constantText(o))
		return o.Kind == handling.ErrorResult && match != nil && h.Input.Properties[match[1]+match[2]] == nil
	}
	for _, key := range refusable(h, isSuspect) {
		record, o, text := refusal(h, key)
		if record == nil || !isSuspect(o) {
			continue
		}
		match := demand.FindStringSubmatch(text)
		if named := match[1] + match[2]; !names(key, named) && !names(named, key) {
			f := h.AboutArgument(rule.HandlerMisnamed, key, madeAt(o),
				"asks for %q when a call lacks %s, and has no such argument, so the model cannot correct its call; name the right one", named, h.Argument(key))
			findings = append(findings, f.ShownBy(h.Evidence(record, key, madeAt(o), "returns "+strconv.Quote(text))))
		}
	}
	return findings
}

// pointerPrinted finds a pointer that fmt prints into a successful result:
//
//	fmt.Sprintf("Review: %v", node)   // Review: &{first [0xc000012345]}
func pointerPrinted(h *calls.Handler) []finding.Finding {
	for _, o := range h.General().Ends(handling.Success) {
		for _, part := range o.Result.All() {
			if at := part.Address; at.IsValid() && !at.IsInDependency() {
				f := h.About(rule.HandlerAddress, at,
					"prints a value with a pointer in it into its result, so the model gets an address in place of data; encode it as JSON, or print its parts")
				return []finding.Finding{f.ShownBy(h.Evidence(cmp.Or(h.ReachOutcome(o), h.General()), "", at, "prints a pointer"))}
			}
		}
	}
	return nil
}
