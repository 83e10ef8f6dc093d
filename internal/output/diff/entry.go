package diff

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/output/provider"
	"github.com/toolvet/toolvet/internal/support/jsontree"
	"github.com/toolvet/toolvet/manifest"
)

// This file compares two forms of one entry.

func (d *differ) entry(before, after *manifest.Entry) {
	if before.Stream != after.Stream {
		d.add(Breaking, "", "changed between one result and a stream of them")
	}
	d.annotation("", "description", jsontree.String(before.Description), jsontree.String(after.Description))
	sameJSON := func(a, b json.RawMessage) bool { return jsontree.Equal(jsontree.FromRaw(a), jsontree.FromRaw(b)) }
	for _, field := range []struct {
		name string
		same bool
	}{
		{"title", before.Title == after.Title},
		{"async flag", before.Async == after.Async},
		{"deprecated flag", before.Deprecated == after.Deprecated},
		{"defer_loading flag", before.DeferLoading == after.DeferLoading},
		{"strict flag", before.Strict == after.Strict},
		{"icons", sameJSON(before.Icons, after.Icons)},
		{"state schema", sameJSON(before.StateSchema, after.StateSchema)},
	} {
		if !field.same {
			d.add(Compatible, "", "has a change to its %s", field.name)
		}
	}
	if !sameJSON(before.Execution, after.Execution) {
		d.add(Unclassified, "", "has a change to its execution, which says whether a call must be a task; judge it yourself")
	}
	d.keyed("metadata", trees(before.Metadata), trees(after.Metadata))
	d.keyed("_meta", jsontree.FromRaw(before.Meta).ByKey(), jsontree.FromRaw(after.Meta).ByKey())
	if !kinds.Kind(d.kind).IsCallable() {
		d.listed(before, after)
		return
	}
	d.hints(before, after)
	for _, alias := range before.Aliases {
		if alias != after.Name && !slices.Contains(after.Aliases, alias) {
			d.add(Breaking, "", "no longer answers to the name %q", alias)
		}
	}
	compareSets(d, before.Tools, after.Tools, func(name string) string { return fmt.Sprintf("the tool %q", name) })
	compareSets(d, before.Nodes, after.Nodes, func(n manifest.Node) string { return fmt.Sprintf("the node %q", n.ID) })
	compareSets(d, before.Edges, after.Edges, func(e manifest.Edge) string { return fmt.Sprintf("an edge from %q to %q", e.Source, e.Target) })

	d.schema("input", before, after, before.InputSchema, after.InputSchema)
	d.schema("output", before, after, before.OutputSchema, after.OutputSchema)
	d.nesting(before, after)
}

func trees(values map[string]json.RawMessage) map[string]*jsontree.Value {
	result := make(map[string]*jsontree.Value)
	for key, value := range values {
		result[key] = cmp.Or(jsontree.FromRaw(value), jsontree.Null())
	}
	return result
}

// keyed compares two objects of remarks, key by key.
func (d *differ) keyed(name string, before, after map[string]*jsontree.Value) {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		impact := Compatible
		if after[key] == nil { // a server or a client may have gone by it, as by role=admin
			impact = Risky
		}
		d.value(impact, "", name+" "+key, before[key], after[key])
	}
}

// onByDefault lists the hints that MCP takes to be true where they are absent.
var onByDefault = []string{"destructiveHint", "openWorldHint"}

// hints compares MCP's hints. A client lets a tool run unasked because it is read-only, or is not destructive.
// So to lose such a hint breaks those who count on that, and to gain one stops clients from asking.
func (d *differ) hints(before, after *manifest.Entry) {
	tree := func(e *manifest.Entry) *jsontree.Value {
		data, _ := jsontree.Encode(e.Annotations, 0) // strings and booleans always encode
		return jsontree.FromRaw(data)
	}
	oldHints, newHints := tree(before), tree(after)
	for field := range reflect.TypeFor[manifest.Annotations]().Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		was, is := oldHints.Get(key), newHints.Get(key)
		isOn := func(hint *jsontree.Value) bool {
			return hint.IsTrue() || hint == nil && slices.Contains(onByDefault, key)
		}
		impact := Compatible
		switch {
		case key != "title" && isOn(was) == isOn(is):
			continue
		case key == "readOnlyHint" && isOn(was), key == "destructiveHint" && isOn(is) && !newHints.Get("readOnlyHint").IsTrue():
			impact = Breaking
		case key == "readOnlyHint", key == "destructiveHint" && isOn(was) && !oldHints.Get("readOnlyHint").IsTrue():
			impact = Risky
		}
		d.value(impact, "", "annotation "+key, was, is)
	}
}

// annotation records a change to what constrains nothing.
func (d *differ) annotation(path, name string, before, after *jsontree.Value) {
	d.value(Compatible, path, name, before, after)
}

// value records any change to a value, with the values unless they are prose.
func (d *differ) value(impact Impact, path, name string, before, after *jsontree.Value) {
	switch {
	case jsontree.Equal(before, after):
		return
	case name == "description" || name == "instructions" || name == "examples":
		d.add(impact, path, "has a change to its %s", name)
	case before == nil:
		d.add(impact, path, "gained the %s %s", name, after)
	case after == nil:
		d.add(impact, path, "lost the %s %s", name, before)
	default:
		d.add(impact, path, "changed its %s from %s to %s", name, before, after)
	}
	switch added := &d.changes[len(d.changes)-1]; {
	case name == "description" || name == "instructions":
		added.topic, added.before, added.after = descriptionTopic, before.Str(), after.Str()
	case strings.HasPrefix(name, "annotation "):
		added.topic = hintTopic
	}
}

func compareSets[T comparable](d *differ, before, after []T, name func(T) string) {
	report := func(verb string, list, other []T) {
		has := make(map[T]bool)
		for _, item := range other {
			has[item] = true
		}
		for _, item := range list {
			if !has[item] {
				d.add(Compatible, "", "%s %s", verb, name(item))
			}
		}
	}
	report("lost", before, after)
	report("gained", after, before)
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
	default:
		c := &comparison{
			differ: d, input: side == "input", fillsDefaults: after.Source.Function != "" && after.Source.Framework == "",
			oldRoot: old, newRoot: current, seen: make(map[[2]*jsontree.Value]bool),
		}
		if was, is := old.Get("$schema"), current.Get("$schema"); was != nil && is != nil && !jsontree.Equal(was, is) {
			c.notUnderstood(side, "$schema")
		}
		c.compare(old, current, side)
	}
}

// nesting finds a result that moves into or out of the object that MCP wraps around any other value.
func (d *differ) nesting(before, after *manifest.Entry) {
	if d.kind == "graph" || before.OutputSchema == nil || after.OutputSchema == nil || before.Stream != after.Stream {
		return
	}
	switch was, is := provider.NestsResult(before), provider.NestsResult(after); {
	case was && !is:
		d.add(Breaking, "output", `is no longer under the key "result" for MCP callers, since it is now always an object`)
	case is && !was:
		d.add(Breaking, "output", `is now under the key "result" for MCP callers, since it is not always an object`)
	}
}
