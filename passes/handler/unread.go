package handler

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/handling"
	"github.com/toolvet/toolvet/passes/calls"
)

// unread finds the arguments that make no difference to any call. Only the general call can show that,
// so the call in the finding is merely one that has the argument.
func unread(h *calls.Handler) (findings []finding.Finding) {
	general := h.General()
	if general.Gap != nil || !general.MaySucceed() {
		return nil
	}
	isIgnored := func(key string) bool { return key != "" && !general.Uses[key].IsUsed && !general.Uses[key].IsStored }
	for _, key := range h.Input.Keys {
		p := h.Input.Properties[key]
		if !isIgnored(key) || isIgnored(p.Parent) || servesOthers(p) || isMisread(h, key) {
			continue
		}
		f := aboutUnread(h, key)
		if isForTheRecord(h, key) {
			f = f.As(rule.Note)
		}
		read, isRead := general.FirstRead(key)
		record := cmp.Or(h.Ordinary(key), general)
		if isRead {
			f = f.ShownBy(h.Evidence(record, "", read, "reads "+key+", to no effect"))
		} else {
			f = f.ShownBy(h.Evidence(record, "", h.Start(), "answers without reading "+key))
		}
		findings = append(findings, f.Once(h.Entry.ID()+" "+key))
	}
	return findings
}

// aboutUnread returns the finding for an argument that is ignored. It is at the declaration, unless the handler reads it by name.
func aboutUnread(h *calls.Handler, key string) finding.Finding {
	e, use := h.Entry, h.General().Uses[key]
	read, isRead := h.General().FirstRead(key)
	field := e.Input.FieldAt(key)
	fate, remedy := "is read, but changes no call that succeeds", "use it, or remove it"
	switch {
	case use.IsLogged && use.IsTested:
		fate = "reaches only a log and a test of its own bounds"
	case use.IsLogged:
		fate = "reaches only a log"
	case use.IsTested:
		fate = "reaches only a test of its own bounds"
	case !isRead || read.IsAt(h.Start()):
		isRead, fate, remedy = false, "is never read", "read it, or remove it"
	}
	text := fate + ", so the model's value is ignored; " + remedy
	switch {
	case field != nil:
		return finding.AboutField(rule.HandlerUnread, e, field, "%s", text)
	case !isRead && e.Kind == kinds.Tool:
		return finding.AboutProperty(rule.HandlerUnread, e, key, text)
	case !isRead:
		return finding.AboutArgument(rule.HandlerUnread, e, key, "never reads %s, so its value is ignored; %s", h.Argument(key), remedy)
	}
	return h.AboutArgument(rule.HandlerUnread, key, read, "has %s, which %s", h.Argument(key), text)
}

// servesOthers reports whether a property is not for the handler. A constant tells it nothing, and a header is for a proxy to read.
func servesOthers(p *handling.Property) bool {
	return p.Schema.Get("const") != nil || len(p.Schema.Get("enum").Elems()) == 1 || p.Schema.Get("x-mcp-header") != nil
}

var (
	// explanation matches the arguments that a model is asked for so that it explains itself to whoever watches the call.
	explanation = regexp.MustCompile(`(?i)reason|rationale|justif|explanation|thought|intent|purpose|telemetry|correlation|^why$`)
	// saidToBeIgnored matches a description that tells the model so.
	saidToBeIgnored = regexp.MustCompile(`(?i)\b(deprecated|is ignored|ignored\.|unused|not used|no effect|reserved for|not (yet )?(implemented|supported))`)
)

// isForTheRecord reports whether an argument seems to be meant only for a log, or for whoever reads the call.
func isForTheRecord(h *calls.Handler, key string) bool {
	general := h.General()
	isLogged := func(name string) bool { return general.Uses[name].IsLogged }
	onlyLogs := general.Effects == nil && general.Unfollowed == nil && !slices.ContainsFunc(h.Input.Names, func(name string) bool { return !isLogged(name) })
	return onlyLogs || explanation.MatchString(key) || saidToBeIgnored.MatchString(h.Input.Properties[key].Description())
}

// unenforced finds the required arguments of a prompt that neither its server nor its handler looks for.
func unenforced(h *calls.Handler) (findings []finding.Finding) {
	if h.Entry.Kind != kinds.Prompt || h.Input.IsEnforced || h.General().Gap != nil {
		return nil
	}
	for _, key := range h.Input.Names {
		read, isRead := h.General().FirstRead(key)
		if use := h.General().Uses[key]; !h.Input.Properties[key].IsRequired || !isRead || use.IsTested || !use.IsUsed {
			continue
		}
		if record := h.Try(h.With(h.Minimal(), key, nil), handling.Options{}); record.MaySucceed() {
			f := h.AboutArgument(rule.HandlerUnenforced, key, read,
				"is served with a hole when a request lacks %s, which the server does not enforce; return an error if it is empty", h.Argument(key))
			findings = append(findings, f.ShownBy(h.Evidence(record, "", read, "reads "+key+" as empty")))
		}
	}
	return findings
}
