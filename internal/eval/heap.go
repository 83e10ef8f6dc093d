package eval

import (
	"cmp"
	"slices"
)

// A cell is a variable or an allocation.
type cell struct {
	value  Value  // nil on a path where it was never made
	global string // the ID of the variable whose initializer made it
	array  bool   // it holds the content of an array, which all the array's copies share
}

type write struct {
	cell *cell
	old  Value
}

// A birth follows a tool from the literal or call that made it, through copies and changes.
type birth struct {
	site   Site
	frame  *frame
	name   string // at first
	latest *cell
	global string // the ID of the variable whose initializer made it

	handedOff []string // the names under which it has been
}

func (m *machine) alloc(v Value) *pointer {
	c := &cell{global: m.initializing}
	m.set(c, v)
	return &pointer{cell: c}
}

// set is the only way to change a cell, so that any path can be undone.
func (m *machine) set(c *cell, v Value) {
	m.journal = append(m.journal, write{c, c.value})
	c.value = v
}

// unknown returns an unknown value that comes of the given ones.
func (m *machine) unknown(from ...Value) *Unknown {
	u := &Unknown{Site: m.site}
	for _, v := range from {
		switch v := v.(type) {
		case *Unknown:
			u.Param, u.Site, u.root, u.path = u.Param || v.Param, v.Site, cmp.Or(v.root, v), v.path
			if v.reach != nil {
				u.reach = append(u.reach, v)
			}
		case *Schema:
			u.Param = u.Param || v.Param
		case *pointer, *Compound:
			u.reach = append(u.reach, v)
		}
	}
	return u
}

// part makes a new unknown value stand for a field or element of what it came of.
func (u *Unknown) part(path ...string) *Unknown {
	u.path = slices.Concat(u.path, path)
	return u
}

// load returns what p refers to, or nil if that is a field or element that is absent.
func (m *machine) load(p Value) Value {
	ptr, ok := p.(*pointer)
	if !ok || ptr.cell.value == nil {
		return m.unknown(p)
	}
	v := ptr.cell.value
	for i, key := range ptr.path {
		c, ok := v.(*Compound)
		switch {
		case v == nil:
			return nil
		case !ok || key == anyKey || c.Shuffled:
			return m.unknown(v, &pointer{cell: ptr.cell}).part(ptr.path[i:]...)
		}
		v = c.Get(key)
	}
	return v
}

func (m *machine) store(p, v Value) {
	ptr, ok := p.(*pointer)
	if !ok {
		m.edits = append(m.edits, m.unknown(p))
		m.patch(p)
		return
	}
	if id := ptr.cell.global; id != "" && id != m.initializing {
		m.program.noteWriter(id, m.globals[id].loader)
	}
	m.set(ptr.cell, m.update(ptr.cell.value, ptr.path, v))
	if ptr.cell.array { // there is no telling which of the copies changed
		m.patch(&pointer{cell: ptr.cell})
	}
}

func (m *machine) update(old Value, path []string, v Value) Value {
	if len(path) == 0 {
		return v
	}
	c, ok := old.(*Compound)
	if old == nil {
		c, ok = Struct(""), true
	}
	if !ok || path[0] == anyKey {
		if len(path) > 1 {
			m.patch(m.alloc(old)) // some element changes in place
		}
		m.edits = append(m.edits, m.unknown(old).part(path...))
		return m.unknown(v, old)
	}
	c = c.With(path[0], m.update(c.Get(path[0]), path[1:], v))
	if c.birth != nil {
		m.set(c.birth.latest, c)
	}
	return c
}

// extend returns the address of a field or element of what base refers to.
func (m *machine) extend(base, key Value) Value {
	step := anyKey
	if c, ok := key.(*Const); ok {
		step = c.Text
	}
	ptr, ok := base.(*pointer)
	if !ok {
		return m.unknown(base).part(step)
	}
	return &pointer{ptr.cell, append(slices.Clip(ptr.path), step)}
}

// content returns what a slice or map holds. A nil one is empty.
func (m *machine) content(v Value, kind Kind) Value {
	if v == nil || v == (Nil{}) {
		return &Compound{Kind: kind}
	}
	if isUnknown(v) {
		return v
	}
	return m.load(v)
}

// patch forgets all that the values refer to, since code that is not followed may change it.
func (m *machine) patch(values ...Value) {
	f := forgetter{machine: m, seen: make(map[Value]bool)}
	for _, v := range values {
		f.forget(v, false)
	}
}

// handOff is like patch, but takes each tool to be complete as it stands: it is
// being put in a table or a registry, not edited.
func (m *machine) handOff(values ...Value) {
	m.runCallbacks(values)
	f := forgetter{machine: m, seen: make(map[Value]bool), handsOff: true}
	for _, v := range values {
		f.forget(v, false)
	}
}

// runCallbacks runs the function literals among the values, since code that is not followed may, any number of times.
func (m *machine) runCallbacks(values []Value) {
	for _, v := range values {
		switch v := v.(type) {
		case *closure:
			if !v.called {
				m.repeat(Nil{}, func() bool { m.apply(v, m.params(v.literal)); return true })
			}
		case *Compound:
			m.runCallbacks(v.Elems)
		}
	}
}

type forgetter struct {
	*machine

	seen     map[Value]bool
	handsOff bool
}

// forget returns what is still known of v once unseen code has had it. Only a
// value that is shared, being behind a pointer, can itself change.
func (f forgetter) forget(v Value, shared bool) Value {
	f.steps++
	switch v := v.(type) {
	case *pointer:
		if f.seen[v] || f.handsOff && v.cell.global != "" { // writes to a package's variables are found apart
			break
		}
		f.seen[v] = true
		if u, ok := v.cell.value.(*Unknown); ok {
			f.forget(u, false)
		} else if old := f.load(v); old != nil && v.cell.value != nil {
			lost := f.forget(old, true)
			f.set(v.cell, f.update(v.cell.value, v.path, lost))
		}
	case *Unknown:
		delete(f.served, v) // a server may lose tools
		if v.reach != nil && !f.seen[v] {
			f.seen[v] = true
			for _, inner := range v.reach {
				f.forget(inner, false)
			}
		}
		return v
	case *Compound:
		if !f.seen[v] {
			f.seen[v] = true
			if name, _ := Text(v.Get("Name")); v.birth != nil && f.handsOff && !slices.Contains(v.birth.handedOff, name) {
				v.birth.handedOff = append(v.birth.handedOff, name)
				f.emit(v, occasion{handedOff: true})
			}
			for _, inner := range v.Elems {
				f.forget(inner, shared)
			}
		}
		if v.birth != nil && shared {
			return f.forgetTool(v)
		}
	}
	if !shared {
		return v
	}
	return f.unknown()
}

// forgetTool keeps only the name, under which the rest can be listed as unresolved.
func (m *machine) forgetTool(tool *Compound) Value {
	lost := &Compound{Kind: KindStruct, Type: tool.Type, birth: tool.birth}
	for _, field := range m.model.Tracked[tool.Type] {
		if field == "Name" {
			lost = lost.With(field, tool.Get(field))
		} else {
			lost = lost.With(field, m.unknown())
		}
	}
	m.set(tool.birth.latest, lost)
	return lost
}

// maxFrozen bounds the size of a frozen value, which may share parts or hold itself.
const maxFrozen = 100_000

// freeze returns a deep copy of v in which each pointer, slice and map is replaced by its content.
func (m *machine) freeze(v Value) Value {
	budget := maxFrozen
	var visit func(Value, int) Value
	visit = func(v Value, depth int) Value {
		if budget--; budget < 0 || depth > 200 {
			return &Unknown{Site: m.site}
		}
		switch v := v.(type) {
		case *pointer:
			return visit(m.load(v), depth+1)
		case *Compound:
			clone := *v
			clone.Elems = make([]Value, len(v.Elems))
			for i, elem := range v.Elems {
				clone.Elems[i] = visit(elem, depth+1)
			}
			return &clone
		}
		return v
	}
	frozen := visit(v, 0)
	m.steps += maxFrozen - budget
	return frozen
}
