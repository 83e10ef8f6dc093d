package annotations

import (
	"regexp"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/handling"
	"github.com/toolvet/toolvet/internal/support/effect"
	"github.com/toolvet/toolvet/passes/calls"
)

// This file compares what a tool says of itself with its effects.

var (
	destroyingCommand = regexp.MustCompile(`^(\S*/)?(rm|rmdir|mv|unlink|shred|truncate|kill|pkill|chmod|chown|` +
		`git (push|commit|reset|clean|rm)|kubectl (delete|apply|patch|scale)|docker (rm|rmi|kill|stop))\b`)
	onlyTries           = regexp.MustCompile(` (--dry-run|-0\b|-n\b)`)
	destroyingStatement = regexp.MustCompile(`(?i)^\s*(DELETE|UPDATE|DROP|TRUNCATE|ALTER)\b`)
	deletion            = regexp.MustCompile(`(?i)^(DELETE|runs (\S*/)?(rm|rmdir|DELETE|DROP|TRUNCATE|\w+ (delete|rm))|removes)\b`)
)

// destruction says how an effect deletes or overwrites something, or returns "".
// A POST may only be a search, and an INSERT or a new directory only a note of the read.
func destruction(e handling.Effect) string {
	target := calls.TargetOf(e)
	switch name := ir.LastName(e.Function); {
	case e.Kind == effect.HTTP && slices.Contains([]string{"DELETE", "PUT", "PATCH"}, e.Method):
		return "sends " + e.Method + " " + target
	case e.Kind == effect.SQL && destroyingStatement.MatchString(target):
		return "runs " + target
	case e.Kind == effect.Command && destroyingCommand.MatchString(target) && !onlyTries.MatchString(target):
		return "runs " + target
	case e.Kind == effect.Write && strings.HasPrefix(name, "Remove"):
		return "removes " + target
	case e.Kind == effect.Write && slices.Contains([]string{"WriteFile", "Create", "Rename", "Truncate"}, name):
		return "writes " + target
	}
	return ""
}

// writes finds a tool that is marked read-only and destroys something, or that is named like a read and deletes something.
func writes(h *calls.Handler) []finding.Finding {
	e := h.Entry
	if e.Kind != kinds.Tool || !e.ReadOnly() && !isNamedLikeRead(e.Name) {
		return nil
	}
	for _, general := range h.General().Effects {
		what := destruction(general)
		isDeletion := deletion.MatchString(strings.TrimPrefix(what, "sends "))
		if what == "" || !e.ReadOnly() && !isDeletion || general.Kind == effect.Write && h.General().UsesScratchFiles {
			continue
		}
		// A helper that many tools share may have a branch for each method, so the call must show this very effect.
		isSame := func(other handling.Effect) bool { return other.Method == general.Method && destruction(other) != "" }
		shows := func(r *handling.Record) bool { return slices.ContainsFunc(r.EffectsAt(general.Location), isSame) }
		record := h.Find(handling.Goal{Event: general.Event, IsReached: shows})
		if record == nil {
			continue
		}
		claim, remedy := "is marked read-only", "so clients let it act without asking; remove the hint"
		if !e.ReadOnly() {
			claim, remedy = "is named like a read", "which neither a model nor a user expects; check its handler, or rename it"
		}
		shown := record.EffectsAt(general.Location)[0]
		f := h.About(rule.HintsWrites, general.InHandler(), "%s, but %s, %s", claim, what, remedy).Once(e.Name)
		if isHousekeeping(general, shown) {
			f = f.As(rule.Note)
		}
		return []finding.Finding{f.ShownBy(h.Evidence(record, "", general.Location, destruction(shown)))}
	}
	return nil
}

// isHousekeeping reports whether an effect may only keep the program's own state, as that of a cache, a token or a cursor does.
// No argument chooses its target, and either the source does not name that or only some calls have it.
func isHousekeeping(general, shown handling.Effect) bool {
	isSometimes := shown.NeedsOutsideResult || slices.ContainsFunc(shown.Conditions, func(c *handling.Condition) bool { return c.IsSetting && c.Holds })
	isOwnFile := general.Kind == effect.Write && (len(general.Target) == 0 || general.Target[0].Constant == "")
	return general.InTarget == nil && (isSometimes || isOwnFile) || general.Kind == effect.Write && isSometimes
}

// onlyReads reports whether all of a tool's effects are known, and none may change anything.
func onlyReads(b *entry.Behaviour) bool {
	mayChange := func(e entry.Effect) bool { return !effect.OnlyReads(e.Effect) }
	return b != nil && b.IsComplete && !b.KeepsState && !slices.ContainsFunc(b.Effects, mayChange)
}
