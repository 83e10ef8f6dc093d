package format

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// WhyStale continues a sentence that says that a file is out of date, or returns "".
func WhyStale(have, want []byte) string {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), have) // what does not decode differs all the same
	old, current := jsontree.FromRaw(text), jsontree.FromRaw(want)
	switch {
	case bytes.HasPrefix(have, []byte("\xff\xfe")) || bytes.HasPrefix(have, []byte("\xfe\xff")):
		return ": it is in UTF-16, as PowerShell's > writes it, and toolvet writes UTF-8"
	case current == nil:
		return ""
	case old == nil:
		return ": it is not valid JSON"
	case jsontree.Equal(old, current):
		return ": it has the same content with other indentation or order, so match -indent, or keep formatters off it"
	}
	before, after := namedParts(old), namedParts(current)
	names := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	slices.Sort(names)
	names = slices.DeleteFunc(slices.Compact(names), func(name string) bool { return jsontree.Equal(before[name], after[name]) })
	const shown = 10
	switch {
	case len(names) == 0:
		return ""
	case len(names) > shown:
		return fmt.Sprintf(": it differs in %s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
	}
	return ": it differs in " + strings.Join(names, ", ")
}

// namedParts returns the entries of any JSON format, which are its outermost objects that have a name.
func namedParts(root *jsontree.Value) map[string]*jsontree.Value {
	parts := make(map[string]*jsontree.Value)
	var visit func(v *jsontree.Value)
	visit = func(v *jsontree.Value) {
		if name := v.Get("name").Str(); name != "" && v != root {
			parts[name] = jsontree.Array(append(parts[name].Elems(), v)...) // a tool and an agent may share it
			return
		}
		for _, m := range v.Members {
			visit(m.Value)
		}
		for _, item := range v.Items {
			visit(item)
		}
	}
	visit(root)
	return parts
}
