package handler

import (
	"slices"

	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/handling"
	"github.com/toolvet/toolvet/passes/calls"
)

// This file has the rules about what a handler shares with the rest of its program.

// sharedMap finds a write to a map that outlives the call, with no lock. Two at once end the process, which no recovery can prevent.
func sharedMap(h *calls.Handler) []finding.Finding {
	if !h.Entry.Concurrent {
		return nil
	}
	for _, write := range h.General().SharedWrites {
		writes := func(r *handling.Record) bool {
			return slices.ContainsFunc(r.SharedWrites, func(e handling.Event) bool { return e.Is(write.Location) })
		}
		if record := h.Find(handling.Goal{Event: write, IsReached: writes}); record != nil {
			f := h.About(rule.HandlerSharedMap, write.Location,
				"writes to a map that outlives the call, with no lock, so two calls at once can end the process; guard it with a sync.Mutex")
			return []finding.Finding{f.ShownBy(h.Evidence(record, "", write.Location, "writes to the map"))}
		}
	}
	return nil
}

// contextValue finds a prompt or a resource that looks in its context for what only the middleware for tools puts there.
func contextValue(h *calls.Handler) []finding.Finding {
	if h.Entry.Kind == kinds.Tool || h.General().ContextReads == nil || h.Server.Middleware == nil {
		return nil
	}
	forTools := h.ContextKeysSetFor(kinds.Tool)
	for _, read := range h.General().ContextReads {
		if read.What == "" || !slices.Contains(forTools, read.What) {
			continue
		}
		if record := h.Try(h.Guess(read.Event), handling.Options{EmptyKey: read.What}); !record.MaySucceed() {
			f := h.About(rule.HandlerContextValue, read.Location,
				"needs a value in its context that only the middleware for tools puts there, so every request fails; add that middleware for it too")
			if h.HasContextMaker() { // that may put the value there too
				f = f.As(rule.Note)
			}
			return []finding.Finding{f.ShownBy(h.Evidence(record, "", read.Location, "finds no value in the context"))}
		}
	}
	return nil
}
