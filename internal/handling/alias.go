package handling

import (
	"go/token"
	"regexp"
	"slices"

	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
)

var picksOne = regexp.MustCompile(`^(?i:or|coalesce|first|either|pick)|Or([A-Z]|$)|(?i:default|fallback)`)

// areAlternatives reports whether two reads are in one expression that takes whichever of them has a value, as cmp.Or does.
func areAlternatives(a, b eval.Site) bool {
	if a.Func != b.Func || a.Func == nil {
		return false
	}
	holds := func(root *ir.Node, at eval.Site) bool {
		for n := range root.Preorder() {
			if n.Pos == at.Pos {
				return true
			}
		}
		return false
	}
	holdsBoth := func(n *ir.Node) bool { return holds(n, a) && holds(n, b) }
	var parent *ir.Node
	n := a.Func.Code().Body
	for i := slices.IndexFunc(n.Args, holdsBoth); i >= 0; i = slices.IndexFunc(n.Args, holdsBoth) {
		parent, n = n, n.Args[i]
	}
	isKey := func(arg *ir.Node) bool {
		return arg != nil && arg.Op == ir.OpString && (arg.Pos == a.Pos || arg.Pos == b.Pos)
	}
	switch {
	case n.Op == ir.OpBinary:
		return token.Token(n.Int) == token.LOR || token.Token(n.Int) == token.LAND
	case slices.ContainsFunc(n.Args, isKey): // one call is given both keys, or one and the other's value as its default
		return true
	case n.Op == ir.OpList && parent != nil: // variadic arguments
		n = parent
	}
	return n.Op == ir.OpCall && picksOne.MatchString(ir.LastName(n.Args[0].Text))
}
