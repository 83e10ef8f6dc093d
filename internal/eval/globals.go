package eval

import (
	"cmp"
	"maps"
	"slices"

	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/support/bounds"
)

// This file has package variables.
//
// Code that is followed reads and writes them like any other memory. The question
// is what the rest of the program may do to them: the functions that are not
// followed, and those that ran before the root. So for each variable that is
// read, the program's functions that may write to it are found (writers.go).

type global struct {
	id   string
	fn   *ir.Func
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
	if m.observer != nil && m.program.Func(id) != nil {
		return m.sharedVariable(m.program.Func(id), isError)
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
	g.used = !m.starting
	if !g.busy {
		m.allowForOthers(g)
	}
	return &Pointer{cell: g.cell}
}

// initialize gives a variable its first value. That happened before any function ran, so no path may undo it.
func (m *Machine) initialize(fn *ir.Func) *global {
	g := &global{id: fn.ID, fn: fn, busy: true}
	g.cell = makeCell(plainCell, 0, m.Unknown("a variable that depends on itself"))
	g.cell.details().global = g
	m.globals[fn.ID] = g

	outerMode, outer, start := m.mode, m.progress, m.steps
	limit := start + bounds.Root.Limit/4
	m.mode, m.progress = mode{owner: g}, progress{site: Site{Func: fn, Pos: fn.Pos}, limit: limit, rootLimit: limit}
	events := len(m.events)
	value := m.enter(fn, nil, nil, nil)
	if m.dead {
		cause := "an initializer that does not return"
		if m.exceeded != nil {
			cause = m.exceeded.String()
		}
		m.Revive()
		value = m.cut(fn, cause)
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
	m.mode = outerMode
	m.resume(outer, start)
	g.busy = false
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
	if len(m.skipped) == 0 && m.root == nil && m.detached == 0 {
		return
	}
	if m.root != nil && (g.cell.value == Zero{} || g.cell.value == True) && m.program.isSwitch(g.fn) {
		m.expose(g, "a package that imports it")
	}
	w := m.program.writersOf(g.fn)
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
		state.why.Shared = true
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
	t = t.Deref()
	if m.program.Has(t.Package) {
		m.addSkip(skip{typeName: t.QualifiedName()})
	}
}

func (m *Machine) addSkip(s skip) {
	if slices.Contains(m.skipped, s) {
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
