package summary

import (
	"slices"

	"github.com/toolvet/toolvet/internal/eval/ir"
)

// candidates returns the functions and literals that a value of a function type may be, or nil if they cannot be listed.
// They can be if the type names one of the program's own, since each of them has to name that too.
func (a *Analysis) candidates(t *ir.Type) []*ir.Func {
	if t == nil || t.Kind != ir.Signature || t.Generic() {
		return nil
	}
	list, known := a.ofType[t.ID()]
	if known {
		return list
	}
	params := t.Detail().Params
	own := slices.IndexFunc(params, func(p *ir.Type) bool { return a.program.Declares(p.Deref().Package) })
	consider := func(fn *ir.Func) {
		sameID := func(a, b *ir.Type) bool { return a.ID() == b.ID() }
		if d := fn.Code().Signature.Detail(); slices.EqualFunc(d.Params, params, sameID) && slices.EqualFunc(d.Results, t.Detail().Results, sameID) {
			list = append(list, fn)
		}
	}
	if own >= 0 {
		for _, user := range a.program.Users(params[own].Deref().QualifiedName()) {
			consider(user)
			for n := range user.Code().Body.Preorder() {
				if n.Op == ir.OpClosure {
					consider(n.Func)
				}
			}
		}
	}
	a.ofType[t.ID()] = list
	return list
}
