package eval

import (
	"maps"
	"slices"

	"github.com/toolvet/toolvet/internal/eval/ir"
)

// This file finds the functions that may write to a package variable, by running each that takes a reference from it.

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
	usesIt := slices.ContainsFunc(s.fn.Uses(), func(use ir.Use) bool { return use.Variable == w.variable })
	return usesIt && w.direct[s.fn.ID] || slices.ContainsFunc(s.fn.Refs, func(id string) bool { return id != w.variable && w.reaching[id] })
}

func useOf(fn *ir.Func, variable string) (refers, assigns bool) {
	for _, use := range fn.Uses() {
		if use.Variable == variable {
			refers, assigns = true, assigns || use.Assigns
		}
	}
	return refers, assigns
}

// isSwitch reports whether a variable is one that the program only reads, and that code out of sight can set.
func (p *Program) isSwitch(variable string) bool {
	fn := p.Func(variable)
	return !p.closed && fn.Exported && !fn.Unit.Library && !slices.ContainsFunc(p.Users(variable), func(user *ir.Func) bool {
		refers, _ := useOf(user, variable)
		return refers
	})
}

// assigned reports whether any function but an init function assigns to a variable, or to a part of it.
func (p *Program) assigned(variable string) bool {
	return slices.ContainsFunc(p.Users(variable), func(fn *ir.Func) bool {
		_, assigns := useOf(fn, variable)
		return assigns && fn.Role != ir.Init
	})
}

func (p *Program) writersOf(variable string) *writers {
	if w := p.writers[variable]; w != nil {
		return w
	}
	w := &writers{variable: variable, direct: make(map[string]bool)}
	p.writers[variable] = w
	var suspects []*ir.Func
	for _, fn := range p.Users(variable) {
		if refers, assigns := useOf(fn, variable); assigns {
			w.direct[fn.ID] = true
		} else if refers {
			suspects = append(suspects, fn)
		}
	}
	if suspects != nil {
		p.probe(w, suspects)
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

// probe runs each function that takes a reference from a variable, to see whether it writes through it.
// One that hands the reference on, as its result, brings its own users under suspicion.
func (p *Program) probe(w *writers, suspects []*ir.Func) {
	if p.prober == nil {
		p.prober = p.start(w.variable)
	}
	m := p.prober
	m.probing = w.variable
	owned := make(map[*cell]bool)
	holder := m.global(w.variable, false).(*Pointer)
	m.walk([]Value{holder}, nil, func(v Value) {
		if p, ok := v.(*Pointer); ok {
			owned[p.cell] = true
		}
	})
	isOwned := func(c *cell) bool { return owned[c] || owned[c.container] }
	// If it certainly changes, what the suspects do with its first value says nothing of what they do with later ones.
	changes := func() bool {
		return slices.ContainsFunc(slices.Collect(maps.Keys(p.reaching(slices.Collect(maps.Keys(w.direct)), true))), func(id string) bool {
			fn := p.Func(id)
			return fn != nil && p.isEntry(fn)
		})
	}
	tried := make(map[*ir.Func]bool)
	for i, direct := 0, len(suspects); i < len(suspects); i++ {
		fn, budget := suspects[i], MaxHelper
		if i >= direct {
			budget = maxCallback
		}
		if tried[fn] || fn.Role == ir.Init {
			continue
		}
		tried[fn] = true
		var writes, handsOn bool
		exceeded := m.Try(budget, func() {
			mark := len(m.journal)
			writes, handsOn = m.probeOne(fn, isOwned)
			m.undoTo(mark)
		})
		if writes || exceeded != "" && i < direct {
			w.direct[fn.ID] = true
		} else if handsOn && exceeded == "" {
			suspects = append(suspects, p.Users(fn.ID)...)
		}
	}
	if changes() {
		for fn := range tried {
			w.direct[fn.ID] = true
		}
	}
}

func (m *Machine) probeOne(fn *ir.Func, isOwned func(*cell) bool) (writes, handsOn bool) {
	var writesOnAnyPath []write
	m.recovery = &writesOnAnyPath
	defer func() { m.recovery = nil }()
	results := m.CallAlone(fn)
	// A function that it returns, or that it gave to a framework, runs later.
	for i := 0; i < maxWidenings && !m.dead; i++ {
		var funcs []Value
		m.walk(append(m.kept, results), nil, func(v Value) {
			switch v := v.(type) {
			case *Pointer:
				handsOn = handsOn || isOwned(v.cell)
			case *Closure:
				if slices.Contains(v.Func.Refs, m.probing) || m.holdsAny(v.captured, isOwned) {
					funcs = append(funcs, v)
				}
			}
		})
		m.kept = nil
		var more Tuple
		for _, f := range funcs {
			m.Maybe(func() { more = append(more, m.CallBlind(f)) })
		}
		if results = more; more == nil {
			break
		}
	}
	m.kept = nil
	return slices.ContainsFunc(writesOnAnyPath, func(w write) bool {
		// To store a reference in another variable is to lose sight of it.
		return isOwned(w.cell) || w.cell.global != nil && m.holdsAny([]Value{w.value}, isOwned)
	}), handsOn
}

func (m *Machine) holdsAny(values []Value, isOwned func(*cell) bool) (holds bool) {
	m.walk(values, nil, func(v Value) {
		if p, ok := v.(*Pointer); ok && isOwned(p.cell) {
			holds = true
		}
	})
	return holds
}

// Keep says that a framework holds on to some values, and may call the functions among them once the program serves.
func (m *Machine) Keep(values ...Value) {
	if m.probing != "" {
		m.kept = append(m.kept, values...)
	}
}

// Probing reports whether the machine only looks for writes, so that its events mean nothing.
func (m *Machine) Probing() bool { return m.probing != "" }
