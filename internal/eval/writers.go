package eval

import (
	"maps"
	"slices"

	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/eval/summary"
)

// This file says which code may write to a package variable. Package summary finds the functions that do so themselves.

// writers says which code may write to a variable, or to what it refers to, after start-up.
type writers struct {
	variable string
	direct   map[string]bool // by ID
	reaching map[string]bool // those that lead to one of them; nil if there are none
	// entries holds those of them that other code can call: exported functions, methods and main.
	entries []*ir.Func
}

func (w *writers) affectedBy(s skip) bool {
	switch {
	case s.fn == nil:
		return w.reaching[s.typeName]
	case s.fn.Role != ir.Literal:
		return w.reaching[s.fn.ID]
	}
	// A literal goes by the ID of the declaration that holds it.
	if _, usesIt := s.fn.UseOf(w.variable); usesIt && w.direct[s.fn.ID] {
		return true
	}
	return slices.ContainsFunc(s.fn.Refs, func(id string) bool { return id != w.variable && w.reaching[id] })
}

// isSwitch reports whether a variable is one that the program only reads, and that code out of sight can set.
func (p *Program) isSwitch(variable *ir.Func) bool {
	if p.closed || !variable.Exported || variable.Unit.Library {
		return false
	}
	return !slices.ContainsFunc(p.Users(variable.ID), func(user *ir.Func) bool {
		_, isUsed := user.UseOf(variable.ID)
		return isUsed
	})
}

func (p *Program) writersOf(variable *ir.Func) *writers {
	return p.writers.get(variable, func() *writers { return p.findWriters(variable) })
}

func (p *Program) findWriters(variable *ir.Func) *writers {
	p.summariesMu.Lock()
	defer p.summariesMu.Unlock()
	w := &writers{variable: variable.ID, direct: make(map[string]bool)}
	for _, fn := range p.summaries.Writers(variable) {
		w.direct[fn.ID] = true
	}
	if len(w.direct) == 0 {
		return w
	}
	w.reaching = p.reaching(slices.Collect(maps.Keys(w.direct)), true)
	for _, id := range slices.Sorted(maps.Keys(w.reaching)) {
		if fn := p.Func(id); fn != nil && p.isEntry(fn) {
			w.entries = append(w.entries, fn)
		}
	}
	return w
}

// isEntry reports whether a function can be called by code that the program does not show.
func (p *Program) isEntry(fn *ir.Func) bool {
	switch {
	case fn.Role == ir.MethodFunc:
		return fn.Exported && (!p.closed || len(p.Users(fn.ID)) == 0)
	case fn.Role != ir.Function:
		return false
	case p.closed:
		return fn.Name == "main"
	}
	return fn.Exported
}

// summarized is a program as package summary sees it.
type summarized struct{ *Program }

func (p summarized) Callee(id string) (*ir.Func, summary.Access) {
	c := p.callee(id)
	if c.builtin == nil {
		return c.fn, summary.Access{}
	}
	access := p.model.Changes[id]
	access.Described = true
	return nil, access
}

func (p summarized) Declares(path string) bool { return p.Has(path) && !p.Unit(path).Library }

func (p summarized) IsDefinition(t *ir.Type) bool {
	return t.Kind == ir.Struct && t.Name != "" && p.model.IsDefinition != nil && p.model.IsDefinition(t.QualifiedName())
}

func (p summarized) IsImmutable(t *ir.Type) bool {
	return t.Name != "" && slices.Contains(p.model.Immutable, t.QualifiedName())
}

func (p summarized) MethodsNamed(name string) (methods []*ir.Func) {
	for _, unit := range p.units {
		methods = append(methods, unit.MethodsNamed(name)...)
	}
	return methods
}

func (p summarized) MethodUsers(name string) (users []*ir.Func) {
	for _, unit := range p.units {
		users = append(users, unit.UsersOfName(name)...)
	}
	return users
}
