package handler

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/handling"
	"github.com/toolvet/toolvet/internal/support/spell"
	"github.com/toolvet/toolvet/passes/calls"
	"github.com/toolvet/toolvet/passes/internal/check"
)

// This file finds the arguments that a handler reads and its schema lacks:
//
//	mcp.WithString("repo_name")
//	repo := req.GetString("repo", "")   // the model never sends that

// neighbours is what the entries of a package say about one another.
type neighbours struct {
	// declaredReads has each read of an argument that its own entry declares.
	declaredReads map[placedKey]bool
	// declared has the arguments of each entry, in any of its variants.
	declared map[[2]string]bool
	// completable has the arguments of all prompts and templates. It is nil if some may be out of sight.
	completable map[string]bool
}

type placedKey struct {
	key   string
	place entry.Place
}

func survey(c *check.Calls) *neighbours {
	n := &neighbours{make(map[placedKey]bool), make(map[[2]string]bool), make(map[string]bool)}
	for _, e := range c.Entries {
		for _, name := range handling.InputOf(e).Names {
			n.completable[name], n.declared[[2]string{e.ID(), name}] = n.completable[name] || e.Kind != kinds.Tool, true
		}
	}
	for _, h := range c.ToJudge {
		for _, read := range h.General().Reads {
			if h.Input.Properties[read.Key] != nil {
				n.declaredReads[placedKey{read.Key, read.Place()}] = true
			}
		}
	}
	if slices.ContainsFunc(c.Entries, func(e *entry.Entry) bool { return e.Reason != "" || !e.Known("arguments") }) {
		n.completable = nil
	}
	return n
}

func (n *neighbours) undeclared(h *calls.Handler) (findings []finding.Finding) {
	// Where a setting chooses the name of an argument, the same setting most likely adds it to the schema.
	if h.General().ReadsUnknownName {
		return nil
	}
	seen, declarer := make(map[string]bool), "it"
	if h.Entry.Kind == kinds.Tool {
		declarer = "its schema"
	}
	for _, read := range h.General().Reads {
		key := read.Key
		if key == "" || seen[key] || read.IsInMiddleware || !n.isUndeclared(h, key) {
			continue
		}
		seen[key] = true
		// By convention, a client adds an argument whose name starts with _, and the model is not to know of it.
		isExcused := strings.HasPrefix(key, "_") || n.isInSharedCode(read) && nearestUnread(h, key) == ""
		var f finding.Finding
		switch {
		case h.Entry.Kind == kinds.Completion:
			f = h.AboutArgument(rule.HandlerUndeclared, key, read.Location,
				"reads %s, which no prompt or template has, so it never comes; correct the name", h.Argument(key)).As(rule.Warning)
		case isNeeded(h, key):
			f = h.AboutArgument(rule.HandlerUndeclared, key, read.Location,
				"needs %s, which %s does not declare, so every call fails%s", h.Argument(key), declarer, hint(h, key))
		case isOverwritten(h, key), !isExcused && (isAlias(h, read) || isOnlyRefused(h, key)):
			continue
		default:
			f = h.AboutArgument(rule.HandlerUndeclared, key, read.Location,
				"reads %s, which %s does not declare, so the model never sends it%s", h.Argument(key), declarer, hint(h, key)).As(rule.Warning)
			if isExcused {
				f = f.As(rule.Note)
			}
		}
		reads := func(r *handling.Record) bool { return r.IsRead(key) }
		record := h.Try(h.Minimal(), handling.Options{})
		if !reads(record) {
			record = cmp.Or(h.Find(handling.Goal{Event: read.Event, IsReached: reads}), h.General())
		}
		findings = append(findings, f.ShownBy(h.Evidence(record, "", read.Location, "reads "+key)))
	}
	return findings
}

func (n *neighbours) isUndeclared(h *calls.Handler, key string) bool {
	parent, _, isMember := strings.Cut(key, ".")
	switch {
	case h.Entry.Kind == kinds.Completion:
		return h.Entry.FromMain && n.completable != nil && !n.completable[key]
	case isMember && h.Input.Properties[parent] != nil: // the object may be open
		return false
	}
	return h.Input.IsClosed && !n.declared[[2]string{h.Entry.ID(), key}]
}

// isNeeded reports whether calls can succeed only with an argument.
func isNeeded(h *calls.Handler, key string) bool {
	return h.General().MaySucceed() && h.Ordinary() == nil && !h.Explore(handling.Exploration{Omitted: []string{key}}).MaySucceed()
}

// isInSharedCode reports whether a read is in a helper that may serve tools which do declare the argument.
// Those of other packages are not in sight.
func (n *neighbours) isInSharedCode(read handling.Read) bool {
	return n.declaredReads[placedKey{read.Key, read.Place()}] || read.Site.Func.Unit != read.InHandler().Site.Func.Unit
}

// isAlias reports whether an undeclared argument stands in for a declared one, for the sake of old callers.
// One of the two is then read only if the other is missing, or a call does the same with either.
func isAlias(h *calls.Handler, read handling.Read) bool {
	if !h.Explore(handling.Exploration{Given: h.Input.Names}).IsRead(read.Key) {
		return true
	}
	with := h.Explore(handling.Exploration{Given: []string{read.Key}})
	isPassedOver := func(name string) bool { return h.General().IsRead(name) && !with.IsRead(name) }
	return with.MaySucceed() && slices.ContainsFunc(h.Input.Names, isPassedOver) || h.General().AreAlternatives(read.Key, h.Input.Names)
}

// isOverwritten reports whether an argument's value reaches nothing, though the field that it is decoded into is read.
// The handler has then put a value of its own there, as it does with the ID of a new record.
func isOverwritten(h *calls.Handler, key string) bool {
	general := h.General()
	use := general.Uses[key]
	decodes := func(op handling.Operation) bool {
		return op.Operator == handling.Decode && slices.Contains(op.Arguments(), key)
	}
	return general.Gap == nil && slices.ContainsFunc(general.Operations, decodes) && (use == nil || *use == handling.Use{})
}

// isOnlyRefused reports whether a handler looks for an argument only to tell the caller that it does not take it.
func isOnlyRefused(h *calls.Handler, key string) bool {
	ordinary := h.Ordinary()
	return ordinary != nil && !h.Explore(handling.Exploration{Given: []string{key}}).MaySucceed()
}

func hint(h *calls.Handler, key string) string {
	if name := cmp.Or(nearestUnread(h, key), nearest(key, h.Input.Names)); name != "" {
		return fmt.Sprintf("; did you mean %q?", name)
	}
	return "; declare it"
}

// nearestUnread returns the argument that is never read and that a key most likely stands for, or "".
func nearestUnread(h *calls.Handler, key string) string {
	return nearest(key, slices.DeleteFunc(slices.Clone(h.Input.Names), h.General().IsRead))
}

// nearest is like [spell.Nearest], but first allows for another way of joining words.
func nearest(key string, names []string) string {
	plain := strings.NewReplacer("_", "", "-", "")
	for _, name := range names {
		if strings.EqualFold(plain.Replace(name), plain.Replace(key)) {
			return name
		}
	}
	return spell.Nearest(key, names)
}
