package eval

import (
	"cmp"
	"fmt"
	"go/token"
	"slices"
)

// An Event is a tool, agent or graph that a function builds or registers.
type Event struct {
	// Value is a frozen struct of a tracked type, or unknown.
	Value Value
	// Type is the tracked type.
	Type string
	// Registered is false for a value that is built and then kept or returned.
	Registered bool
	// Site is where the name is written, or where it ceases to be known.
	Site Site
	// Pos is the nearest place in the package under analysis.
	Pos token.Pos
	// Handler is the ID of the declared function that serves it, if there is one.
	Handler string
	// Earlier is a registration of the same name that this one certainly overwrites.
	Earlier *Event
	// Edited names the fields that were certainly written to, of a tool that is not known.
	Edited []string
	// Speculative says that it comes from a clause of a type switch, which may never run.
	Speculative bool
	// Exhausted says that evaluation stopped at a bound, and may have missed registrations.
	Exhausted bool

	// Key identifies what this function saw. A caller that evaluates the function
	// again sees at least as much, and lists the key in Replaces.
	Key      string
	Replaces []string

	birth     *birth
	given     Value // before it was frozen
	name      string
	handedOff bool
	open      bool // a caller may know more
}

// An occasion is the reason for an event.
type occasion struct {
	registered, handedOff bool
	typeName              string
	server, handler       Value
}

// track starts to follow a struct, if its type is one that the model tracks.
func (m *machine) track(c *Compound) *Compound {
	if m.model.Tracked[c.Type] == nil {
		return c
	}
	born := *c
	born.birth = &birth{site: m.site, frame: m.frame, global: m.initializing}
	born.birth.name, _ = Text(c.Get("Name"))
	born.birth.latest = m.alloc(&born).cell
	m.births = append(m.births, born.birth)
	return &born
}

func (m *machine) emit(v Value, why occasion) {
	e := &Event{Value: m.freeze(v), Type: why.typeName, Registered: why.registered, handedOff: why.handedOff, Site: m.site, given: v}
	e.Speculative = m.typeSwitches > 0
	anchor, stack := m.site, m.frame
	if c, ok := e.Value.(*Compound); ok {
		if e.Type, e.birth = c.Type, c.birth; !e.Registered {
			anchor, stack, e.Site = c.birth.site, c.birth.frame, c.birth.site
		}
	}
	var name string
	switch v := Field(e.Value, "Name").(type) {
	case *Const:
		if name = v.Text; v.Site.Func != nil {
			e.Site = v.Site
		}
	case *Unknown:
		if !v.Param && e.birth != nil && v.Site.Func.Local {
			e.Site = v.Site
		} else if e.birth == nil {
			e.Edited = m.editedFields(v)
		}
	}
	if f, ok := why.handler.(*function); ok {
		e.Handler = f.id
	}
	e.open = dependsOnParam(e.Value) || m.paramForks > 0 && hasUnknown(e.Value)
	e.name, e.Key = name, key(m.entry, anchor, name)
	m.noteReplaced(e, stack, anchor, name)
	if b := e.birth; b != nil {
		m.noteReplaced(e, b.frame, b.site, name, b.name)
	}
	pkg := m.program.pass.Pkg
	for e.Pos = e.Site.Pos(pkg); !e.Pos.IsValid() && stack != nil; stack = stack.caller {
		e.Pos, anchor = anchor.Pos(pkg), stack.call
	}
	if server, ok := why.server.(*Unknown); ok && name != "" && m.forks == 0 && m.jumps == 0 {
		if m.served[server] == nil {
			m.served[server] = make(map[string]*Event)
		}
		e.Earlier, m.served[server][name] = m.served[server][name], e
	}
	m.events = append(m.events, e)
}

func (m *machine) editedFields(tool *Unknown) (fields []string) {
	for _, edit := range m.edits {
		if n := len(tool.path); edit.root == cmp.Or(tool.root, tool) && len(edit.path) > n && slices.Equal(edit.path[:n], tool.path) {
			fields = append(fields, edit.path[n])
		}
	}
	return fields
}

// sameFrozen reports whether two frozen values agree wherever both are known.
func sameFrozen(a, b Value) bool {
	switch a := a.(type) {
	case *Const:
		b, ok := b.(*Const)
		return !ok || a.Text == b.Text
	case *Compound:
		b, ok := b.(*Compound)
		return !ok || slices.Equal(a.Keys, b.Keys) && slices.EqualFunc(a.Elems, b.Elems, sameFrozen)
	}
	return true
}

// noteLaterEdits forgets what has changed in a tool since it was registered. Frameworks keep the pointers and maps that they are given.
func (m *machine) noteLaterEdits(e *Event) {
	tool, ok := e.Value.(*Compound)
	now, still := m.freeze(e.given).(*Compound)
	if !ok || !still {
		return
	}
	for i, field := range tool.Keys {
		if field != "Name" && !sameFrozen(tool.Elems[i], now.Get(field)) {
			tool.Elems[i] = m.unknown()
		}
	}
}

func hasUnknown(v Value) bool {
	c, ok := v.(*Compound)
	return isUnknown(v) || ok && slices.ContainsFunc(c.Elems, hasUnknown)
}

func key(fn *Func, anchor Site, name string) string {
	return fmt.Sprintf("%s %s:%d:%d %s", fn.ID, anchor.Func.ID, anchor.node.Line, anchor.node.Col, name)
}

// noteReplaced lists the keys that each function on the stack gave this event when it was evaluated alone.
func (m *machine) noteReplaced(e *Event, f *frame, anchor Site, names ...string) {
	for ; f != nil; f = f.caller {
		if f.maker != nil {
			m.noteReplaced(e, f.maker, anchor, names...)
		}
		for _, name := range append(names, "") {
			if k := key(f.fn, anchor, name); f.fn != m.entry && !m.program.unfinished(f.fn) && !slices.Contains(e.Replaces, k) {
				e.Replaces = append(e.Replaces, k)
			}
		}
	}
}

// finish adds the tools that were built and never registered, and keeps one account of each.
func (m *machine) finish() []*Event {
	registered := make(map[*birth]bool)
	for _, e := range m.events {
		if e.Registered {
			registered[e.birth] = true
			m.noteLaterEdits(e)
		}
	}
	for _, b := range m.births {
		latest, ok := b.latest.value.(*Compound)
		if !ok || registered[b] {
			continue
		}
		if name, known := Text(latest.Get("Name")); len(b.handedOff) == 0 || known && !slices.Contains(b.handedOff, name) {
			m.emit(latest, occasion{})
		}
	}
	m.events = slices.DeleteFunc(m.events, func(e *Event) bool {
		if e.Registered || e.Exhausted {
			return false
		}
		// A tool that was only passed on may have come out worse than where it was written.
		passedOn := e.birth.site.Func != m.entry && e.name != "" && e.name == e.birth.name && e.Site.Func == e.birth.site.Func
		return registered[e.birth] || passedOn && (m.cut || m.globals[e.birth.global].mutable)
	})
	if m.spent() {
		m.giveUp(Site{Func: m.entry, node: m.entry.Body})
	}
	return m.events
}

// giveUp records that registrations may have been missed.
func (m *machine) giveUp(site Site) {
	m.events = append(m.events, &Event{Exhausted: true, Site: site, Pos: m.entry.Body.pos, Key: key(m.entry, site, "")})
}
