package typenotes

import (
	"fmt"
	"go/types"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/gosrc/srctest"
)

func TestFacts(t *testing.T) {
	pass := srctest.Pass(t, `package p
type Colour string
const (
	// Deprecated: use Grey.
	Gray Colour = "grey"
	Grey Colour = "grey" // dull
	// Deprecated: it is gone.
	Mauve Colour = "mauve"
)
type Bits int
const A, B Bits = 1, 4
func (Bits) MarshalText() ([]byte, error) { return nil, nil }

//toolvet:union
type Shape interface{ isShape() }
type Circle struct {
	// --- size ---
	Radius int // in metres
}
func (*Circle) isShape() {}
`)
	facts := make(map[string]*typeFact)
	pass.ExportObjectFact = func(obj types.Object, fact analysis.Fact) { facts[obj.Name()] = fact.(*typeFact) }
	if _, err := run(pass); err != nil {
		t.Fatal(err)
	}
	for want, got := range map[string]any{
		`[{"grey" dull false} {"mauve" Deprecated: it is gone. true}]`: facts["Colour"].Consts,
		"[]":          facts["Bits"].Consts,
		"type Circle": facts["Shape"].Union.Key + " " + facts["Shape"].Union.Variants[0].Tag,
		"in metres\n": facts["Circle"].Fields[0].Doc,
	} {
		if fmt.Sprint(got) != want {
			t.Errorf("got %q, want %q", fmt.Sprint(got), want)
		}
	}
}
