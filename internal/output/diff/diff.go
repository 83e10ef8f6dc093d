// Package diff compares two documents, and says which changes break a caller.
package diff

import (
	"fmt"
	"maps"
	"slices"

	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/manifest"
)

// An Impact is what a change means for those who call an entry.
type Impact string

// The impacts.
const (
	Breaking     Impact = "breaking"
	Risky        Impact = "risky" // it breaks no caller, but lowers a guard
	Unclassified Impact = "unclassified"
	Compatible   Impact = "compatible"
)

// A Change is one difference between two documents.
type Change struct {
	Impact  Impact `json:"impact"`
	Kind    string `json:"kind"`
	Name    string `json:"name"`
	Path    string `json:"path"` // such as input.filter.tags[], or "" for the entry itself
	Message string `json:"message"`
	// Allowed says that the user has accepted it.
	Allowed bool `json:"allowed,omitempty"`

	topic topic
	// before and after are the two texts, for a change to a description.
	before, after string
}

func (c Change) String() string {
	subject := fmt.Sprintf("%s %q", c.Kind, c.Name)
	if c.Path != "" {
		subject += ": " + c.Path
	}
	return fmt.Sprintf("%s: %s %s", c.Impact, subject, c.Message)
}

// Fails reports whether the change must stop a release. What cannot be classified may break a caller, so it must not pass unseen.
func (c Change) Fails() bool { return c.Impact != Compatible && !c.Allowed }

// A topic sorts out the changes that a reviewer most wants to see, though they break nothing.
type topic uint8

const (
	otherTopic topic = iota
	effectTopic
	hintTopic
	descriptionTopic
)

type differ struct {
	changes    []Change
	kind, name string
}

func (d *differ) add(impact Impact, path, format string, args ...any) {
	if c := (Change{Impact: impact, Kind: d.kind, Name: d.name, Path: path, Message: fmt.Sprintf(format, args...)}); len(d.changes) == 0 || d.changes[len(d.changes)-1] != c {
		d.changes = append(d.changes, c)
	}
}

// Compare returns the changes from one document to another, by kind and name.
func Compare(before, after *manifest.Document) []Change {
	d := &differ{changes: []Change{}}
	for _, section := range kinds.Sections {
		d.entries(section.Kind, *section.In(before), *section.In(after))
	}
	if n := len(after.Unresolved) - len(before.Unresolved); n != 0 {
		d.kind, d.name = "document", "unresolved"
		impact := Compatible
		if n < 0 {
			impact = Unclassified // it may have been removed, or may now be listed by name
		}
		d.add(impact, "", "went from %d to %d registrations whose name is not known", len(before.Unresolved), len(after.Unresolved))
	}
	d.oneSidedEffects(before, after)
	return d.changes
}

func (d *differ) entries(kind kinds.Kind, before, after map[string]*manifest.Entry) {
	successors := make(map[string]*manifest.Entry) // by an earlier name
	for _, e := range after {
		for _, alias := range e.Aliases {
			successors[alias] = e
		}
	}
	names := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		d.kind, d.name = string(kind), name
		switch isRenamed := func(alias string) bool { return before[alias] != nil && after[alias] == nil }; {
		case before[name] == nil && slices.ContainsFunc(after[name].Aliases, isRenamed): // it is compared under that name
		case before[name] == nil:
			d.add(Compatible, "", "was added")
			d.addedEffects(after[name])
		case after[name] != nil:
			d.variants(before[name], after[name])
		case successors[name] != nil:
			d.add(Compatible, "", "was renamed to %q, and still answers to its old name", successors[name].Name)
			d.variants(before[name], successors[name])
		case kind == kinds.Template:
			d.replacedTemplate(before[name], before, after)
		case kind == kinds.Server:
			d.add(Compatible, "", "lost its instructions, or has another name")
		default:
			d.add(Breaking, "", "was removed")
		}
	}
}

// formsOf returns an entry and its variants.
func formsOf(e *manifest.Entry) []*manifest.Entry { return append([]*manifest.Entry{e}, e.Variants...) }

// variants compares the registrations of one name. A form that both documents have is no change, however often and
// wherever each registers it. The others are paired in their order.
func (d *differ) variants(before, after *manifest.Entry) {
	defer d.effects(before, after)
	if before.Variants == nil && after.Variants == nil {
		d.entry(before, after)
		return
	}
	isUnchanged := func(old, current *manifest.Entry) bool {
		trial := &differ{kind: d.kind}
		trial.entry(old, current)
		return trial.changes == nil
	}
	olds := slices.DeleteFunc(formsOf(before), func(old *manifest.Entry) bool {
		return slices.ContainsFunc(formsOf(after), func(current *manifest.Entry) bool { return isUnchanged(old, current) })
	})
	news := slices.DeleteFunc(formsOf(after), func(current *manifest.Entry) bool {
		return slices.ContainsFunc(formsOf(before), func(old *manifest.Entry) bool { return isUnchanged(old, current) })
	})
	for i, old := range olds {
		if i < len(news) {
			d.entry(old, news[i])
		} else {
			d.add(Unclassified, "", "lost its variant in %s; whether that was served depends on run time", old.Source.Function)
		}
	}
	for _, added := range news[min(len(olds), len(news)):] {
		d.add(Unclassified, "", "has a new variant in %s; which one is served depends on run time", added.Source.Function)
	}
}
