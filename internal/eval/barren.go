package eval

import (
	"go/types"
	"slices"

	"github.com/toolvet/toolvet/internal/eval/ir"
)

// Barren reports whether a function has nowhere to put the values that the model cares about.
//
// It may make some, as one that writes their documentation does. But it takes and
// returns only text and numbers, and neither it nor what it calls assigns to a
// package's variable or reaches a goal that does anything.
func (p *Program) Barren(fn *ir.Func) bool {
	barren, known := p.barren[fn]
	if !known {
		barren = fn.Role == ir.Function && fn.Name != "main" && isPlainSignature(fn.Code().Signature) && !p.hasOutlet(fn, make(map[*ir.Func]bool))
		p.barren[fn] = barren
	}
	return barren
}

func isPlainSignature(signature *ir.Type) bool {
	holdsMore := func(t *ir.Type) bool {
		if t.Kind == ir.Slice {
			t = t.Elem()
		}
		return t.Basic == types.Invalid && t.ID() != "error"
	}
	return !slices.ContainsFunc(signature.Detail().Params, holdsMore) && !slices.ContainsFunc(signature.Detail().Results, holdsMore)
}

func (p *Program) hasOutlet(fn *ir.Func, seen map[*ir.Func]bool) bool {
	if fn == nil || fn.Unit.Library || seen[fn] {
		return false
	}
	seen[fn] = true
	// A variable that is set from nothing, as a cache is, can only be given what its own type shows.
	stores := func(use ir.Use) bool {
		variable := p.Func(use.Variable)
		return use.Assigns && (variable != nil && p.Leads(variable) || fn.Role != ir.Variable && fn.Code().Params > 0 && !isPlainSignature(fn.Code().Signature))
	}
	return slices.ContainsFunc(fn.Uses(), stores) || slices.ContainsFunc(fn.Refs, func(id string) bool {
		acts := slices.Contains(p.model.Goals, id) && !slices.Contains(p.model.Data, id)
		return acts || p.hasOutlet(p.Func(id), seen)
	})
}
