package marker

import (
	"slices"
	"strings"
	"testing"

	"github.com/toolvet/toolvet/internal/gosrc/srctest"
)

const marked = `package p

// Find looks things up.
//
//toolvet:agent name=find readonly tools=a,b
//toolvet:meta owner="the search team" rank=2
//toolvet:param limit "how many" default=5
func Find(limit int) {}

//toolvet:ignore description it is plain enough
func Quiet() {}

//toolvet:ignore descripton a slip
// toolvet:ignore description a space
// toolvet:ignore this line, which is prose
func Noisy() {}
`

func TestScan(t *testing.T) {
	for _, src := range []string{marked, "\ufeff" + strings.ReplaceAll(marked, "\n", "\r\n")} {
		pkg := Scan(srctest.Pass(t, src))
		if len(pkg.Markers) != 1 || pkg.Findings != nil {
			t.Fatalf("got %d markers, and the findings %v", len(pkg.Markers), pkg.Findings)
		}
		m := pkg.Markers[0]
		got := []string{string(m.Kind), m.Name, m.Description, strings.Join(m.Tools, " "), string(m.Metadata["owner"]), string(m.Metadata["rank"]), m.Params[0].Description}
		if want := []string{"agent", "find", "Find looks things up.", "a b", `"the search team"`, "2", "how many"}; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
		misused := pkg.MisusedIgnores([]string{"description"})
		if len(misused) != 2 || !strings.Contains(misused[0].Message, "did you mean") || !strings.Contains(misused[1].Message, "is a comment") {
			t.Errorf("the misused ignore directives are %v", misused)
		}
	}
}
