package registrations

import (
	"slices"
	"testing"

	"github.com/toolvet/toolvet/internal/eval/ir"
)

func TestTrimDropsTheFarthestCodeThatRegistersNothing(t *testing.T) {
	lib := &library{Code: []code{
		{Unit: &ir.Unit{Path: "far"}, Size: maxCarried / 2, Distance: 2},
		{Unit: &ir.Unit{Path: "farther, with tools"}, Size: 2 * maxCarried, Distance: 3, Reaches: true},
		{Unit: &ir.Unit{Path: "far and small"}, Size: 1, Distance: 2},
		{Unit: &ir.Unit{Path: "near"}, Size: maxCarried / 2, Distance: 1},
		{Unit: &ir.Unit{Path: "own"}, Size: 2 * maxCarried},
	}}
	lib.trim()
	var kept []string
	for _, c := range lib.Code {
		kept = append(kept, c.Unit.Path)
	}
	// The order stays, since packages start up in it.
	if want := []string{"farther, with tools", "far and small", "near", "own"}; !slices.Equal(kept, want) {
		t.Errorf("kept %q, want %q", kept, want)
	}
}
