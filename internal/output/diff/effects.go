package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/support/effect"
	"github.com/toolvet/toolvet/internal/support/jsontree"
	"github.com/toolvet/toolvet/internal/support/uri"
	"github.com/toolvet/toolvet/manifest"
)

// This file compares what the handlers of two documents do.

// hasEffects reports whether a document was exported with -effects.
func hasEffects(doc *manifest.Document) bool {
	return slices.ContainsFunc(kinds.All(doc), func(e *manifest.Entry) bool { return e.Effects != nil })
}

// oneSidedEffects says so if only one of two documents has effects.
func (d *differ) oneSidedEffects(before, after *manifest.Document) {
	couldHaveEffects := func(doc *manifest.Document) bool {
		return slices.ContainsFunc(kinds.Sections, func(s kinds.Section) bool { return s.Kind.HasEffects() && len(*s.In(doc)) > 0 })
	}
	if hasEffects(before) == hasEffects(after) || !couldHaveEffects(before) || !couldHaveEffects(after) {
		return
	}
	side := "old"
	if hasEffects(after) {
		side = "new"
	}
	d.kind, d.name = "document", "effects"
	d.add(Compatible, "", "are only in the %s document, and were not compared; export both with -effects", side)
}

// A behaviour is all that the variants of one entry do.
type behaviour struct {
	effects []entry.Effect
	// isComplete says that the list is certainly whole.
	isComplete bool
}

func behaviourOf(e *manifest.Entry) behaviour {
	b := behaviour{isComplete: true}
	for _, form := range formsOf(e) {
		b.isComplete = b.isComplete && !slices.Contains(form.Unresolved, "effects")
		for _, one := range form.Effects {
			b.effects = entry.AddEffect(b.effects, entry.Effect{Effect: one})
		}
	}
	return b
}

// find returns the behaviour's effect with the kind, the method and the target of another, and whether it has one.
func (b behaviour) find(other entry.Effect) (entry.Effect, bool) {
	i := slices.IndexFunc(b.effects, func(e entry.Effect) bool {
		return e.Kind == other.Kind && e.Method == other.Method && e.Target == other.Target
	})
	if i < 0 {
		return entry.Effect{}, false
	}
	return b.effects[i], true
}

// arguments returns, sorted, those that reach any effect.
func (b behaviour) arguments() (names []string) {
	for _, e := range b.effects {
		names = append(names, e.Arguments...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// effects compares what two forms of an entry do, if both say.
func (d *differ) effects(before, after *manifest.Entry) {
	if before.Effects == nil || after.Effects == nil {
		return
	}
	old, current := behaviourOf(before), behaviourOf(after)
	first := len(d.changes)
	for _, e := range current.effects {
		was, isKept := old.find(e)
		switch {
		case !isKept:
			d.add(impactOf(e), "", "now %s", effect.Describe(e.Effect))
		case !slices.Equal(was.Arguments, e.Arguments):
			d.add(impactOf(e), "", "now %s with %s, and did with %s", effect.Describe(e.Effect), listOrNone(e.Arguments), listOrNone(was.Arguments))
		}
	}
	noLonger := "no longer"
	if !current.isComplete {
		noLonger = "as far as is known, no longer"
	}
	for _, e := range old.effects {
		if _, isKept := current.find(e); !isKept {
			d.add(impactOf(e), "", "%s %s", noLonger, effect.Describe(e.Effect))
		}
	}
	for _, name := range old.arguments() {
		if !slices.Contains(current.arguments(), name) && takes(after, name) {
			d.add(Risky, "input."+name, "%s reaches any effect", noLonger)
		}
	}
	if old.isComplete && !current.isComplete {
		d.add(Risky, "", "may now do more than its effects say; toolvet list -effects says why")
	}
	for i := range d.changes[first:] {
		d.changes[first+i].topic = effectTopic
	}
}

// addedEffects lists what a new entry does. That is for a reviewer to see, and changes nothing that a caller has had.
func (d *differ) addedEffects(added *manifest.Entry) {
	for _, e := range behaviourOf(added).effects {
		d.add(Compatible, "", "is new, and %s", effect.Describe(e.Effect))
		d.changes[len(d.changes)-1].topic = effectTopic
	}
}

// impactOf returns the impact of any change to an effect.
func impactOf(e entry.Effect) Impact {
	if effect.OnlyReads(e.Effect) {
		return Compatible
	}
	return Risky
}

func listOrNone(names []string) string { return cmp.Or(strings.Join(names, ", "), "no argument") }

// takes reports whether an entry has an argument of the given name. One that is gone is a change of its own.
func takes(e *manifest.Entry, name string) bool {
	return jsontree.FromRaw(e.InputSchema).Get("properties").Get(name) != nil ||
		slices.ContainsFunc(e.Arguments, func(a manifest.Argument) bool { return a.Name == name }) ||
		slices.ContainsFunc(uri.Variables(e.URITemplate), func(v uri.Variable) bool { return v.Name == name })
}
