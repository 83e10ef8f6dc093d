package live

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/jsontree"
	"github.com/toolvet/toolvet/internal/output/provider"
	"github.com/toolvet/toolvet/manifest"
)

// A Report says how a server's list compares with a document.
type Report struct {
	// Differences are where the server contradicts what the document states.
	Differences []string
	// Remarks are about what the document leaves open.
	Remarks  []string
	Agreeing int
}

// keys gives the key of a listed tool for each key of an entry.
var keys = [][2]string{
	{"title", "title"}, {"description", "description"}, {"input_schema", "inputSchema"}, {"output_schema", "outputSchema"},
	{"annotations", "annotations"}, {"_meta", "_meta"}, {"icons", "icons"}, {"execution", "execution"}, {"defer_loading", "defer_loading"},
}

// Compare holds the tools that a server lists against those of a document. The tools named in always are served whatever the settings.
func Compare(exported *manifest.Document, always []string, listed *Listing) Report {
	r := Report{Differences: slices.Clone(listed.Faults)}
	for _, tool := range listed.AllTools() {
		e := exported.Tools[tool.Name]
		if e == nil {
			if slices.ContainsFunc(exported.Unresolved, func(u manifest.Unresolved) bool { return u.Kind == "tool" }) {
				r.Remarks = append(r.Remarks, fmt.Sprintf("tool %q is listed, and may be one of those whose name is not known from source", tool.Name))
			} else {
				r.Differences = append(r.Differences, fmt.Sprintf("tool %q is listed, and was not found in the source", tool.Name))
			}
			continue
		}
		best, differences := e, differ(e, tool)
		for _, variant := range e.Variants {
			if other := differ(variant, tool); len(other) < len(differences) {
				best, differences = variant, other
			}
		}
		switch {
		case differences == nil:
			r.Agreeing++
		case best.Unconfirmed:
			r.Remarks = append(r.Remarks, differences...)
		default:
			r.Differences = append(r.Differences, differences...)
		}
	}
	var absent []string
	for _, e := range exported.AllTools() {
		if listed.Tools[e.Name] == nil && slices.Contains(always, e.Name) {
			r.Differences = append(r.Differences, fmt.Sprintf("tool %q is not listed, though the source registers it whatever the settings", e.Name))
		} else if listed.Tools[e.Name] == nil {
			absent = append(absent, fmt.Sprintf("%q", e.Name))
		}
	}
	if absent != nil && r.Agreeing == 0 && r.Differences == nil {
		r.Differences = []string{"the server lists none of the tools in the source"}
	} else if absent != nil {
		r.Remarks = append(r.Remarks, "in the source, and not listed with these settings: "+strings.Join(absent, ", "))
	}
	return r
}

func differ(e, listed *manifest.Entry) (differences []string) {
	want, have := provider.AsListed(e), provider.AsListed(listed)
	for _, key := range keys {
		if slices.Contains(e.Unresolved, key[0]) || slices.Contains(e.Defaulted, key[0]) {
			continue
		}
		a, b := want.Get(key[1]), have.Get(key[1])
		if key[0] == "annotations" && e.Source.Framework == "" { // the SDK that serves a marked tool adds the hints that are false
			a, b = withoutDefaults(a), withoutDefaults(b)
		}
		if path, a, b := firstDifference(key[0], a, b); path != "" {
			differences = append(differences, fmt.Sprintf("tool %q: %s is %s on the server, and %s in the source", e.Name, path, show(b), show(a)))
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
