package eval

import (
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
	// Exhausted says that evaluation stopped at a bound, and may have missed registrations.
	Exhausted bool

	// Key identifies what this function saw. A caller that evaluates the function
	// again sees at least as much, and lists the key in Replaces.
	Key      string
	Replaces []string

	birth     *birth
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
	born.birth = &birth{site: m.site, frame: m.frame}
	born.birth.name, _ = Text(c.Get("Name"))
	born.birth.latest = m.alloc(&born).cell
	m.births = append(m.births, born.birth)
	return &born
}

func (m *machine) emit(v Value, why occasion) {
	e := &Event{Value: m.freeze(v), Type: why.typeName, Registered: why.registered, handedOff: why.handedOff, Site: m.site}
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
		}
	}
	if f, ok := why.handler.(*function); ok {
		e.Handler = f.id
	}
	e.open = dependsOnParam(e.Value) || m.paramForks > 0 && hasUnknown(e.Value)
	e.Key = key(m.entry, anchor, name)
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
	accounted := make(map[*birth]bool)
	for _, e := range m.events {
		accounted[e.birth] = accounted[e.birth] || e.Registered
	}
	m.events = slices.DeleteFunc(m.events, func(e *Event) bool {
		repeated := e.handedOff && accounted[e.birth]
		accounted[e.birth] = true
		return repeated
	})
	for _, b := range m.births {
		if latest, ok := b.latest.value.(*Compound); ok && !accounted[b] {
			m.emit(latest, occasion{})
		}
	}
	if m.cut {
		// A tool that was only passed on may have come out worse than where it was written.
		m.events = slices.DeleteFunc(m.events, func(e *Event) bool {
			return !e.Registered && e.Site.Func != m.entry && e.birth.name != "" && e.Site.Func == e.birth.site.Func
		})
	}
	if m.spent() {
		site := Site{Func: m.entry, node: m.entry.Body}
		m.events = append(m.events, &Event{Exhausted: true, Site: site, Pos: site.node.pos, Key: key(m.entry, site, "")})
	}
	return m.events
}
