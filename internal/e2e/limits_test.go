package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/toolvet/toolvet/analyzer"
	"github.com/toolvet/toolvet/internal/schema"
	"github.com/toolvet/toolvet/internal/schema/schematest"
	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// nested returns a package with a tool over levels of structs, each with the given fields of the next.
func nested(levels int, fields string) string {
	var src strings.Builder
	src.WriteString("package m\n\n//toolvet:tool\nfunc F(in L0) L0 { return in }\n")
	for i := range levels {
		fmt.Fprintf(&src, "type L%d struct{ %sL%d }\n", i, fields, i+1)
	}
	fmt.Fprintf(&src, "type L%d struct{ Leaf string }\n", levels)
	return src.String()
}

func TestLargeTypes(t *testing.T) {
	t.Parallel()
	var wide strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&wide, "F%d int\n", i)
	}
	for name, c := range map[string]struct {
		source   string
		maxBytes int
		leaf     string // the path of a property that must be there
	}{
		"doubling": {nested(25, "Left, Right *"), 200_000, strings.Repeat("Right.", 25) + "Leaf"},
		"by value": {nested(16, "Left, Right "), 200_000, strings.Repeat("Right.", 16) + "Leaf"}, // go/types doubles its time with each such level
		"deep":     {nested(200, "Next []*"), 4_000_000, strings.Repeat("Next.", 200) + "Leaf"},
		"wide":     {"package m\n\n//toolvet:tool\nfunc F(in struct{\n" + wide.String() + "}) {}\n", 1_000_000, "F4999"},
	} {
		t.Run(name, func(t *testing.T) {
			doc, err := analyzer.Load(t.Context(), analyzer.Config{Dir: module(t, c.source)})
			if err != nil {
				t.Fatal(err)
			}
			if data, _ := doc.Marshal(map[bool]int{true: 2}[name != "deep"]); len(data) > c.maxBytes {
				t.Errorf("the document has %d bytes, want at most %d", len(data), c.maxBytes)
			}
			schematest.Compile(t, doc.Tools["F"].InputSchema, "")
			root := jsontree.FromRaw(doc.Tools["F"].InputSchema)
			at := root
			for step := range strings.SplitSeq(c.leaf, ".") {
				if at.Get("items") != nil {
					at = at.Get("items")
				}
				if at = at.NonNull(); at.Get("$ref") != nil {
					at = root.Resolve(at.Get("$ref").Str())
				}
				at = at.Get("properties").Get(step)
			}
			if at.Types() == nil {
				t.Errorf("there is no property at %s", c.leaf)
			}
		})
	}
}

func TestNestingLimit(t *testing.T) {
	t.Parallel()
	_, err := analyzer.Load(t.Context(), analyzer.Config{Dir: module(t, nested(schema.MaxDepth, "Next *"))})
	if want := `tool "F" has an input that is nested more than 1000 levels deep`; err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want %s", err, want)
	}
}
