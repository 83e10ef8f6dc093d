package lower

import (
	"slices"
	"testing"

	"github.com/toolvet/toolvet/internal/gosrc/srctest"
)

// TestUses finds which functions may change a package's variable, on which the evaluator's knowledge of it rests.
func TestUses(t *testing.T) {
	unit := Unit(srctest.Pass(t, `package p
type counter struct{ n int }
func (c *counter) add() { c.n++ }
var v counter
func reads() int { return v.n }
func assigns() { v.n = 1 }
func takesAddress() *int { return &v.n }
func callsMethod() { v.add() }
`), Options{})
	var users []string
	for _, fn := range unit.Users("example.com/p.v") {
		if users = append(users, fn.Name); (len(fn.Uses()) > 0) == (fn.Name == "reads") {
			t.Errorf("%s has the uses %v", fn.Name, fn.Uses())
		}
	}
	if slices.Sort(users); !slices.Equal(users, []string{"assigns", "callsMethod", "reads", "takesAddress"}) {
		t.Errorf("the users are %v", users)
	}
}
