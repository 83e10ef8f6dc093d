package eval

import (
	"go/types"
	"slices"

	"github.com/toolvet/toolvet/internal/eval/ir"
)

// IsTextOnly reports whether a function has nowhere to put the values that the model cares about.
//
// It may make some, as one that writes their documentation does. But it takes and
// returns only text and numbers, and neither it nor what it calls assigns to a
// package's variable or reaches a goal that does anything.
func (p *Program) IsTextOnly(fn *ir.Func) bool {
	return p.textOnly.get(fn, func() bool {
		isPlain := fn.Role == ir.Function && fn.Name != "main" && isPlainSignature(fn.Code().Signature)
		return isPlain && !p.hasOutlet(fn, make(map[*ir.Func]bool))
	})
}

// holdsMore reports whether a type can hold anything but text, numbers and errors.
func holdsMore(t *ir.Type) bool {
	if t.Kind == ir.Slice {
		t = t.Elem()
	}
	return t.Basic == types.Invalid && t.ID() != "error"
}

// onlyReports reports whether a loop of the running function calls nothing that leads to the model, and can return only text.
func (m *Machine) onlyReports(loop *ir.Node) bool {
	for n := range loop.Preorder() {
		if n.Op == ir.OpFunc && m.program.leadingIDs()[n.Text] {
			return false
		}
	}
	return !slices.ContainsFunc(m.frame.code.Signature.Detail().Results, holdsMore)
}

func isPlainSignature(signature *ir.Type) bool {
	return !slices.ContainsFunc(signature.Detail().Params, holdsMore) && !slices.ContainsFunc(signature.Detail().Results, holdsMore)
}

func (p *Program) hasOutlet(fn *ir.Func, seen map[*ir.Func]bool) bool {
	if fn == nil || fn.Unit.Library || seen[fn] {
		return false
	}
	seen[fn] = true
	stores := func(use ir.Use) bool {
		if !use.Assigns {
			return false
		}
		if variable := p.Func(use.Variable); variable != nil && p.Leads(variable) {
			return true
		}
		// A variable that is set from nothing, as a cache is, can only be given what its own type shows.
		return fn.Code().Params > 0 && !isPlainSignature(fn.Code().Signature)
	}
	return slices.ContainsFunc(fn.Uses(), stores) || slices.ContainsFunc(fn.Refs, func(id string) bool {
		acts := slices.Contains(p.model.Goals, id) && !slices.Contains(p.model.Data, id) || slices.Contains(p.model.Means, id)
		return acts || p.hasOutlet(p.Func(id), seen)
	})
}
