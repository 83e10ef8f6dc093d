// Package diff compares two documents, and says which changes break a caller.
package diff

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/jsontree"
	"github.com/toolvet/toolvet/manifest"
)

// An Impact is what a change means for those who call an entry.
type Impact string

// The impacts.
const (
	Breaking     Impact = "breaking"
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
}

func (c Change) String() string {
	subject := fmt.Sprintf("%s %q", c.Kind, c.Name)
	if c.Path != "" {
		subject += ": " + c.Path
	}
	return fmt.Sprintf("%s: %s %s", c.Impact, subject, c.Message)
}

type differ struct {
	changes    []Change
	kind, name string
}

func (d *differ) add(impact Impact, path, format string, args ...any) {
	if c := (Change{impact, d.kind, d.name, path, fmt.Sprintf(format, args...)}); len(d.changes) == 0 || d.changes[len(d.changes)-1] != c {
		d.changes = append(d.changes, c)
	}
}

// Compare returns the changes from one document to another, by kind and name.
func Compare(before, after *manifest.Document) []Change {
	d := &differ{changes: []Change{}}
	d.entries("agent", before.Agents, after.Agents)
	d.entries("tool", before.Tools, after.Tools)
	d.entries("graph", before.Graphs, after.Graphs)
	if n := len(after.Unresolved) - len(before.Unresolved); n != 0 {
		d.kind, d.name = "document", "unresolved"
		impact := Compatible
		if n < 0 {
			impact = Unclassified // it may have been removed, or may now be listed by name
		}
		d.add(impact, "", "went from %d to %d registrations whose name is not known", len(before.Unresolved), len(after.Unresolved))
	}
	return d.changes
}

func (d *differ) entries(kind string, before, after map[string]*manifest.Entry) {
	names := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		d.kind, d.name = kind, name
		switch {
		case before[name] == nil:
			d.add(Compatible, "", "was added")
		case after[name] == nil:
			d.add(Breaking, "", "was removed")
		default:
			d.variants(before[name], after[name])
		}
	}
}

// variants pairs the registrations of one name: first those that have not changed, since their order may have.
func (d *differ) variants(before, after *manifest.Entry) {
	olds, news := append([]*manifest.Entry{before}, before.Variants...), append([]*manifest.Entry{after}, after.Variants...)
	olds = slices.DeleteFunc(olds, func(old *manifest.Entry) bool {
		i := slices.IndexFunc(news, func(e *manifest.Entry) bool {
			trial := new(differ)
			trial.entry(old, e)
			return trial.changes == nil
		})
		if i >= 0 {
			news = slices.Delete(news, i, i+1)
		}
		return i >= 0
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

func (d *differ) entry(before, after *manifest.Entry) {
	if before.Stream != after.Stream {
		d.add(Breaking, "", "changed between one result and a stream of them")
	}
	sameJSON := func(a, b json.RawMessage) bool { return jsontree.Equal(jsontree.FromRaw(a), jsontree.FromRaw(b)) }
	for _, field := range []struct {
		name string
		same bool
	}{
		{"description", before.Description == after.Description},
		{"title", before.Title == after.Title},
		{"async flag", before.Async == after.Async},
		{"metadata", maps.EqualFunc(before.Metadata, after.Metadata, sameJSON)},
		{"state schema", sameJSON(before.StateSchema, after.StateSchema)},
	} {
		if !field.same {
			d.add(Compatible, "", "has a change to its %s", field.name)
		}
	}
	oldHints, newHints := hints(before), hints(after)
	for field := range reflect.TypeFor[manifest.Annotations]().Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		d.annotation("", "annotation "+key, oldHints.Get(key), newHints.Get(key))
	}
	compareSets(d, before.Tools, after.Tools, func(name string) string { return fmt.Sprintf("the tool %q", name) })
	compareSets(d, before.Nodes, after.Nodes, func(n manifest.Node) string { return fmt.Sprintf("the node %q", n.ID) })
	compareSets(d, before.Edges, after.Edges, func(e manifest.Edge) string { return fmt.Sprintf("an edge from %q to %q", e.Source, e.Target) })

	d.schema("input", before, after, before.InputSchema, after.InputSchema)
	d.schema("output", before, after, before.OutputSchema, after.OutputSchema)
}

func hints(e *manifest.Entry) *jsontree.Value {
	data, _ := jsontree.Encode(e.Annotations, 0) // strings and booleans always encode
	return jsontree.FromRaw(data)
}

// annotation records a change to what constrains nothing, with the values unless they are prose.
func (d *differ) annotation(path, name string, before, after *jsontree.Value) {
	switch {
	case jsontree.Equal(before, after):
	case name == "description" || name == "examples":
		d.add(Compatible, path, "has a change to its %s", name)
	case before == nil:
		d.add(Compatible, path, "gained the %s %s", name, after)
	case after == nil:
		d.add(Compatible, path, "lost the %s %s", name, before)
	default:
		d.add(Compatible, path, "changed its %s from %s to %s", name, before, after)
	}
}

func compareSets[T comparable](d *differ, before, after []T, name func(T) string) {
	for _, item := range before {
		if !slices.Contains(after, item) {
			d.add(Compatible, "", "lost %s", name(item))
		}
	}
	for _, item := range after {
		if !slices.Contains(before, item) {
			d.add(Compatible, "", "gained %s", name(item))
		}
	}
}

func (d *differ) schema(side string, before, after *manifest.Entry, oldRaw, newRaw json.RawMessage) {
	old, current := jsontree.FromRaw(oldRaw), jsontree.FromRaw(newRaw)
	wasUnknown, isUnknown := slices.Contains(before.Unresolved, side+"_schema"), slices.Contains(after.Unresolved, side+"_schema")
	switch {
	case wasUnknown != isUnknown:
		d.add(Unclassified, side, "is not known from source in one of the documents")
	case old == nil && current == nil:
	case wasUnknown && (old == nil || current == nil):
		d.add(Unclassified, side, "is not known from source in either document")
	case side == "output" && old == nil:
		d.add(Compatible, side, "was added")
	case side == "output" && current == nil:
		d.add(Breaking, side, "was removed")
	case !jsontree.Equal(old, current) && (isOpaque(old) || isOpaque(current)):
		d.add(Unclassified, side, "is not a JSON Schema in one of the documents")
	default:
		c := &comparison{differ: d, input: side == "input", oldRoot: old, newRoot: current, seen: make(map[[2]*jsontree.Value]bool)}
		c.compare(old, current, side)
	}
}

// isOpaque reports whether a framework was given something else, such as a string, for a schema.
func isOpaque(s *jsontree.Value) bool {
	return s != nil && !s.IsSchema()
}
