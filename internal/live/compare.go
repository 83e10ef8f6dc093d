package live

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/output/provider"
	"github.com/toolvet/toolvet/internal/support/jsontree"
	"github.com/toolvet/toolvet/manifest"
)

// A Report says how a server's list compares with a document.
type Report struct {
	// Differences are where the server contradicts what the document states.
	Differences []string
	// Remarks are about what the document leaves open.
	Remarks []string
	// Agreeing counts, by kind, the items that are as the document says.
	Agreeing map[kinds.Kind]int
}

// keys gives the key of a listed item for each key of an entry.
var keys = [][2]string{
	{"title", "title"}, {"description", "description"}, {"input_schema", "inputSchema"}, {"output_schema", "outputSchema"},
	{"annotations", "annotations"}, {"_meta", "_meta"}, {"icons", "icons"}, {"execution", "execution"}, {"defer_loading", "defer_loading"},
	{"name", "name"}, {"arguments", "arguments"}, {"mime_type", "mimeType"}, {"size", "size"}, {"instructions", "instructions"},
}

// Compare holds what a server lists against a document. The entries whose labels are in always are served whatever the settings.
func Compare(exported *manifest.Document, always []string, listed *Listing) Report {
	r := Report{Differences: slices.Clone(listed.Faults), Agreeing: make(map[kinds.Kind]int)}
	var absent []string
	for _, section := range kinds.Sections {
		if !section.Kind.IsServed() {
			continue
		}
		for _, item := range section.Sorted(listed.Document) {
			r.compare(section.Kind, exported, item)
		}
		for _, e := range section.Sorted(exported) {
			switch label := entry.Label(section.Kind, kinds.Key(e)); {
			case section.Kind.In(listed.Document)[kinds.Key(e)] != nil:
			case slices.Contains(always, label) && !mayBeEmpty(e):
				r.Differences = append(r.Differences, label+lacks(section.Kind)+" whatever the settings")
			default:
				absent = append(absent, strings.TrimPrefix(label, "tool "))
			}
		}
	}
	if len(exported.Tools) > 0 && absent != nil && r.Agreeing[kinds.Tool] == 0 && r.Differences == nil {
		r.Differences = []string{"the server lists none of the tools in the source"}
	} else if absent != nil {
		r.Remarks = append(r.Remarks, "in the source, and not listed with these settings: "+strings.Join(absent, ", "))
	}
	return r
}

// mayBeEmpty reports whether an entry is a server whose instructions come from a setting, and so may be none.
func mayBeEmpty(e *manifest.Entry) bool {
	return slices.Contains(e.Unresolved, "instructions") || slices.Contains(e.Defaulted, "instructions")
}

// lacks continues a sentence about an entry that the source has and the server has not.
func lacks(kind kinds.Kind) string {
	if kind == kinds.Server {
		return " sends no instructions, though the source gives them"
	}
	return " is not listed, though the source registers it"
}

// compare holds one listed item against its entry, or the variant of that which it is most like.
func (r *Report) compare(kind kinds.Kind, exported *manifest.Document, item *manifest.Entry) {
	e, label := kind.In(exported)[kinds.Key(item)], entry.Label(kind, kinds.Key(item))
	// A function that was not followed stands as a tool with no name, and may register anything.
	mayBeIt := func(u manifest.Unresolved) bool {
		return u.Kind == string(kind) || u.Kind == "tool" && u.Source.Framework == ""
	}
	switch {
	case e != nil:
	case slices.ContainsFunc(exported.Unresolved, mayBeIt):
		r.Remarks = append(r.Remarks, label+" is listed, and may be one of those whose name is not known from source")
		return
	default:
		r.Differences = append(r.Differences, label+" is listed, and was not found in the source")
		return
	}
	best, differences := e, differ(kind, e, item)
	for _, variant := range e.Variants {
		if other := differ(kind, variant, item); len(other) < len(differences) {
			best, differences = variant, other
		}
	}
	switch {
	case differences == nil:
		r.Agreeing[kind]++
	case best.Unconfirmed:
		r.Remarks = append(r.Remarks, differences...)
	default:
		r.Differences = append(r.Differences, differences...)
	}
}

func differ(kind kinds.Kind, e, listed *manifest.Entry) (differences []string) {
	want := provider.Item(kind, e).SetText("instructions", e.Instructions)
	have := provider.Item(kind, listed).SetText("instructions", listed.Instructions)
	for _, key := range keys {
		if slices.Contains(e.Unresolved, key[0]) || slices.Contains(e.Defaulted, key[0]) {
			continue
		}
		a, b := want.Get(key[1]), have.Get(key[1])
		if key[0] == "annotations" && e.Source.Framework == "" { // the SDK that serves a marked tool adds the hints that are false
			a, b = withoutDefaults(a), withoutDefaults(b)
		}
		if path, a, b := firstDifference(key[0], a, b); path != "" {
			differences = append(differences, fmt.Sprintf("%s %q: %s is %s on the server, and %s in the source", kind, kinds.Key(e), path, show(b), show(a)))
		}
	}
	return differences
}

func withoutDefaults(hints *jsontree.Value) *jsontree.Value {
	kept := jsontree.Object()
	for _, m := range hints.Pairs() {
		if !m.Value.IsFalse() || m.Key != "readOnlyHint" && m.Key != "idempotentHint" {
			kept.Set(m.Key, m.Value)
		}
	}
	return kept
}

// firstDifference returns the path to the first part in which two values differ, with that part of each, or "".
func firstDifference(path string, a, b *jsontree.Value) (string, *jsontree.Value, *jsontree.Value) {
	if a.Is(jsontree.KindObject) && b.Is(jsontree.KindObject) {
		for _, m := range slices.Concat(a.Members, b.Members) {
			if where, x, y := firstDifference(path+"."+m.Key, a.Get(m.Key), b.Get(m.Key)); where != "" {
				return where, x, y
			}
		}
		return "", nil, nil
	}
	lacksFrom := func(list, other *jsontree.Value) bool {
		return slices.ContainsFunc(other.Elems(), func(item *jsontree.Value) bool { return !list.Contains(item) })
	}
	isSet := strings.HasSuffix(path, ".required") && a.Is(jsontree.KindArray) && b.Is(jsontree.KindArray)
	if a == nil && b == nil || a != nil && b != nil && jsontree.Equal(a, b) || isSet && !lacksFrom(a, b) && !lacksFrom(b, a) {
		return "", nil, nil
	}
	return path, a, b
}

func show(v *jsontree.Value) string {
	const width = 80
	if v == nil {
		return "absent"
	}
	if text := []rune(v.String()); len(text) > width {
		return string(text[:width-3]) + "..."
	}
	return v.String()
}
