package eval

import (
	"cmp"
	"maps"
	"slices"

	"github.com/toolvet/toolvet/internal/eval/ir"
)

// This file has package variables.
//
// Code that is followed reads and writes them like any other memory. The question
// is what the rest of the program may do to them: the functions that are not
// followed, and those that ran before the root. So for each variable that is
// read, the program's functions that may write to it are found, by running each that takes a reference from it.

type global struct {
	id   string
	cell *cell
	busy bool // it is being initialized, or made to escape
	// used says that code has read it since start-up, and so may hold references into it.
	used bool
}

// A skip is a function that may have been run, or may yet be, without being followed.
type skip struct {
	fn       *ir.Func
	typeName string // stands for all the methods of a type
}

// global returns the address of a package's variable, running its initializer on first use.
func (m *Machine) global(id string, isError bool) Value {
	if fn := m.observedVariable(id); fn != nil && m.program.mayChange(fn) {
		u := m.Unknown("state that may change while the program serves")
		u.NonZero = isError
		return m.New(u)
	}
	g := m.globals[id]
	if g == nil {
		fn := m.program.Func(id)
		if fn == nil {
			if known := m.model.Builtin(id); known != nil {
				return m.New(known(&Call{Machine: m, ID: id}))
			}
			u := m.Unknown("the variable " + ShortName(id) + ", of a package that is not read")
			u.NonZero = isError
			return m.New(u)
		}
		g = m.initialize(fn)
	}
	// What was done to it on this path may have been undone, so it is looked at anew each time.
	if m.observer != nil {
		return &Pointer{cell: g.cell}
	}
	if g.used = !m.starting; !g.busy {
		m.allowForOthers(g)
	}
	return &Pointer{cell: g.cell}
}

// initialize gives a variable its first value. That happened before any function ran, so no path may undo it.
func (m *Machine) initialize(fn *ir.Func) *global {
	g := &global{id: fn.ID, busy: true}
	g.cell = &cell{value: m.Unknown("a variable that depends on itself"), global: g}
	m.globals[fn.ID] = g

	saved := *m
	m.journal, m.open, m.watching, m.recovery, m.frame, m.dead, m.owner, m.detached = nil, 0, 0, nil, nil, false, g, 0
	m.observer = nil
	m.limit, m.site = m.steps+MaxSteps/4, Site{Func: fn, Pos: fn.Pos}
	m.rootLimit = m.limit
	m.accesses = nil
	events := len(m.events)
	value := m.enter(fn, nil, nil, nil)
	if m.dead {
		value = m.Unknown(cmp.Or(m.exceeded, "an initializer that does not return"))
		m.skip(fn)
	}
	g.cell.value = value
	if !m.starting { // it is as old as start-up, whatever loop it was first used in
		for _, w := range m.journal {
			if w.cell.global == g {
				w.cell.serial = 0
			}
		}
		m.events = m.events[:events]
	}
	m.journal, m.open, m.watching, m.recovery, m.frame, m.dead, m.owner, m.detached = saved.journal, saved.open, saved.watching, saved.recovery, saved.frame, saved.dead, saved.owner, saved.detached
	m.limit, m.rootLimit, m.site, m.exceeded = saved.limit+m.steps-saved.steps, saved.rootLimit, saved.site, saved.exceeded
	g.busy, m.accesses, m.observer = false, saved.accesses, saved.observer
	return g
}

// Globals yields the ID and the address of each variable that has been used.
func (m *Machine) Globals(yield func(id string, address Value) bool) {
	for _, g := range m.loadedGlobals() {
		if !yield(g.id, &Pointer{cell: g.cell}) {
			return
		}
	}
}

// UsedElsewhere reports whether a function that has not been followed may read a variable.
func (m *Machine) UsedElsewhere(id string) bool {
	readers := m.program.reaching([]string{id}, false)
	return slices.ContainsFunc(m.skipped, func(s skip) bool {
		return s.fn != nil && slices.ContainsFunc(s.fn.Refs, func(ref string) bool { return readers[ref] })
	})
}

func (m *Machine) loadedGlobals() []*global {
	return slices.SortedFunc(maps.Values(m.globals), func(a, b *global) int { return cmp.Compare(a.id, b.id) })
}

// allowForOthers lets a variable escape if code that is not followed may write to it.
func (m *Machine) allowForOthers(g *global) {
	if _, gone := g.cell.value.(*escaped); gone || m.dead {
		return
	}
	if m.probing != "" {
		if g.id != m.probing && !m.starting && m.program.assigned(g.id) {
			m.expose(g, "")
		}
		return
	}
	if len(m.skipped) == 0 && m.root == nil && m.detached == 0 {
		return
	}
	if m.root != nil && (g.cell.value == Zero{} || g.cell.value == True) && m.program.isSwitch(g.id) {
		m.expose(g, "a package that imports it")
	}
	w := m.program.writersOf(g.id)
	if w.reaching == nil {
		return
	}
	if writer := m.otherWriter(w); writer != "" {
		m.expose(g, writer)
	}
}

// otherWriter returns the name of a function that may write to a variable without being followed, or "".
func (m *Machine) otherWriter(w *writers) string {
	for _, fn := range w.entries {
		// A root may run after any other entry point. Only a command's main function certainly comes first.
		isFirst := m.root == nil || m.program.closed && m.root.Name == "main"
		if m.detached > 0 || !isFirst && fn != m.root {
			return fn.Name
		}
	}
	for _, s := range m.skipped {
		if w.affectedBy(s) {
			if s.fn != nil {
				return s.fn.Name
			}
			return "a method of " + ShortName(s.typeName)
		}
	}
	return ""
}

func (m *Machine) expose(g *global, writer string) {
	g.busy = true
	m.Escape(&Pointer{cell: g.cell})
	if state, ok := g.cell.value.(*escaped); ok && writer != "" {
		state.why.What = "the variable " + ShortName(g.id) + ", which " + writer + " may change"
	}
	g.busy = false
}

// skip notes that a function may run without being followed.
func (m *Machine) skip(fn *ir.Func) {
	if !fn.Unit.Library {
		m.addSkip(skip{fn: fn})
	}
}

// skipMethods notes that the methods of a type may be called without being followed.
func (m *Machine) skipMethods(t *ir.Type) {
	if t = t.Deref(); m.program.Has(t.Package) {
		m.addSkip(skip{typeName: t.QualifiedName()})
	}
}

func (m *Machine) addSkip(s skip) {
	if m.probing != "" || slices.Contains(m.skipped, s) {
		return
	}
	m.skipped = append(m.skipped, s)
	// References that were taken from a variable earlier see the change too, so this cannot wait for its next use.
	for _, g := range m.loadedGlobals() {
		if !g.busy && g.used {
			m.allowForOthers(g)
		}
	}
}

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

func (m *Machine) mayChangeLater(c *cell) bool { return c.global == nil }

// later returns what a value that is read from older memory is in [Machine.Later] and [Machine.Observe].
func (m *Machine) later(c *cell, v Value) Value {
	if !m.mayChangeLater(c) {
		return v
	}
	switch v := v.(type) {
	case Zero:
		return m.Unknown("state that may change while the program serves")
	case *Struct, *Slice, *Choice:
		if m.observer != nil {
			return m.Unknown("state that may change while the program serves")
		}
	case *Const:
		if v.Kind != ir.String || v.Text == "" {
			return m.Unknown("state that may change while the program serves")
		}
	}
	return v
}

// Later runs code as it would run at some later time, such as a handler.
//
// Whatever exists by now may have changed by then. Functions, addresses and text are taken to stay as they are; what is
// zero, a number or a flag is unknown, and so are the package variables that anything writes to.
func (m *Machine) Later(run func()) {
	outer, interrupted := m.detached, m.interrupted
	m.detached, m.interrupted = m.next(), m.frame
	run()
	m.detached, m.interrupted = outer, interrupted
}
