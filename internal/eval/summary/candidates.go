package summary

import (
	"slices"

	"github.com/toolvet/toolvet/internal/eval/ir"
)

// This file resolves calls of function values by their type. A function of the type func(*Config), where the program
// declares Config, has to mention Config. So the possible callees are among the users of Config and the literals inside
// them.

// candidates returns the functions and function literals that a value of the function type t may be. It returns nil if
// it finds none, or if they cannot be listed because no parameter of t has a type that the program itself declares.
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
