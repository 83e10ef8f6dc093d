package track

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/eval/library"
)

// A Server holds tools, prompts, resources and templates, each kind by its own key.
//
// Its lists only grow, whichever path the machine is on. What holds on the
// current path is in flags of the machine's, which forks and loops take care of.
type Server struct {
	Name          string // "" if it is not known
	Registrations []*Registration
	byKey         map[entryKey][]*Registration
	// serving says that the server has been handed to a transport, so that a client may list it from then on.
	serving *eval.Pointer
	// IsUnseen says that it was made out of sight, with options that are not known.
	IsUnseen bool
	// several says that it stands for any number of such servers, so that no tool on it certainly replaces or removes another.
	several bool
	// Validates says that it may check each call against its tool's input schema.
	Validates bool
	// OnStdio says that it was made with a transport on standard output.
	OnStdio bool
	// Options holds those that it was made with, in a slice.
	Options eval.Value
	// Views holds what stands between its entries of each kind and their list: filters and middleware.
	Views map[kinds.Kind][]View
	// Order says in which order it tries its templates.
	Order TemplateOrder

	// Middleware has the functions that wrap its handlers, outermost first, and hooks mcp-go's structs of hooks.
	Middleware []Middleware
	Hooks      []*eval.Pointer
	// Recovers has the kinds of entry for which it turns a handler's panic into an error.
	Recovers []kinds.Kind
	// HasOnlyOldRevisions says that its options may keep it from speaking revision 2026-07-28.
	HasOnlyOldRevisions bool
}

type entryKey struct {
	kind kinds.Kind
	id   string
}

func keyOf(e *entry.Entry) entryKey { return entryKey{e.Kind, e.ID()} }

// A listing is the event that a client may have listed a server.
type listing struct {
	server *Server
	tools  []listed
	// doubtful says that the program only ended there, perhaps before it served.
	doubtful bool
	// certain has the entries that are on the list wherever the server serves. It is nil if the server does not.
	certain map[entryKey]bool
}

type listed struct {
	registration *Registration // nil for a tool that a view has made up
	entry        *entry.Entry
}

// Editing is the event that a server of a framework edits or hides its tools.
type Editing struct{ Library string }

func (env *Env) NewServer(m *eval.Machine) *Server {
	s := &Server{byKey: make(map[entryKey][]*Registration), Views: make(map[kinds.Kind][]View), serving: m.Flag(), Options: None}
	env.servers = append(env.servers, s)
	return s
}

// EachServer calls f with each server that a value may be.
func (env *Env) EachServer(m *eval.Machine, v eval.Value, f func(*Server)) {
	m.Each(v, func(v eval.Value) eval.Value {
		s, known := library.Data[*Server](v)
		if !known {
			// A server that is read from a field is a new unknown value each time, and may be another each time.
			u, _ := v.(*eval.Unknown)
			several := u == nil || u.Source != nil
			if several {
				v = nil
			}
			s = env.unseenServers[v]
			if s == nil {
				s = env.NewServer(m)
				s.IsUnseen, s.several, env.unseenServers[v] = true, several, s
			}
		}
		f(s)
		return nil
	})
}

func (s *Server) add(m *eval.Machine, reg *Registration) {
	if key := keyOf(reg.entry); reg.entry.Reason == "" && !s.several {
		for _, old := range s.byKey[key] {
			if !m.May(m.Load(old.Alive), false) {
				reg.replaced = old
			}
			m.Store(old.Alive, None)
		}
		s.byKey[key] = append(s.byKey[key], reg)
	}
	reg.Alive, s.Registrations = m.Flag(), append(s.Registrations, reg)
	m.Store(reg.Alive, eval.True)
}

// Remove takes away the entries of a kind with the keys in a slice. One that may be taken away may as well be served, and stays.
func (s *Server) Remove(m *eval.Machine, kind kinds.Kind, names eval.Value) {
	for _, item := range m.Items(names).List {
		m.Each(item.Value, func(v eval.Value) eval.Value {
			name := eval.AsConst(v)
			if name == nil || name.Soft() || item.Maybe {
				s.mayRemove(m, kind, name)
				return nil
			}
			for _, reg := range s.byKey[entryKey{kind, name.Text}] {
				m.Store(reg.Alive, None)
			}
			return nil
		})
	}
}

func (s *Server) mayRemove(m *eval.Machine, kind kinds.Kind, name *eval.Const) {
	m.Maybe(func() {
		for _, reg := range OfKind(s.Registrations, kind) {
			if name == nil || name.Soft() || name.Text == reg.entry.ID() {
				m.Store(reg.Alive, None)
			}
		}
	})
}

func (s *Server) Clear(m *eval.Machine, kind kinds.Kind) {
	for _, reg := range OfKind(s.Registrations, kind) {
		m.Store(reg.Alive, eval.Bool(s.several && m.May(m.Load(reg.Alive), true)))
	}
}

func OfKind(all []*Registration, kind kinds.Kind) []*Registration {
	return slices.DeleteFunc(slices.Clone(all), func(reg *Registration) bool { return reg.entry.Kind != kind })
}

// Held returns the registrations that the server may have on the current path.
func (s *Server) Held(m *eval.Machine) []*Registration {
	return slices.DeleteFunc(slices.Clone(s.Registrations), func(reg *Registration) bool { return !m.May(m.Load(reg.Alive), true) })
}

// certainNames returns the names that the server certainly lists if it is serving, or nil if it certainly is not.
func (s *Server) certainNames(m *eval.Machine, held []*Registration) (names map[entryKey]bool) {
	m.If(m.Load(s.serving), func() eval.Value {
		names = make(map[entryKey]bool)
		for _, reg := range held {
			if s.Views[reg.entry.Kind] == nil && !s.IsUnseen && !reg.entry.Unconfirmed && !reg.edited() && !m.May(m.Load(reg.Alive), false) {
				names[keyOf(reg.entry)] = true
			}
		}
		return nil
	}, func() eval.Value { return nil })
	return names
}

// list emits what a client would be shown now.
func (env *Env) list(m *eval.Machine, s *Server, doubtful bool) {
	l := &listing{server: s, doubtful: doubtful && !m.May(m.Load(s.serving), true)}
	held := s.Held(m)
	if s.Registrations == nil {
		return
	}
	env.settleOn(m, s, held, !l.doubtful)
	l.certain = s.certainNames(m, held)
	s.noteRivals(m, OfKind(held, kinds.Template))
	for _, kind := range slices.Sorted(maps.Keys(s.Views)) {
		if own := OfKind(held, kind); len(own) > 0 {
			l.tools = append(l.tools, env.throughViews(m, s.Views[kind], own)...)
		}
	}
	for _, reg := range held {
		switch {
		case s.Views[reg.entry.Kind] != nil:
		case reg.edited():
			l.tools = append(l.tools, env.reread(m, reg, reg.Value)...)
		default:
			l.tools = append(l.tools, listed{reg, reg.entry})
		}
	}
	m.Emit(l)
}

// reread reads a registered tool as it is now.
func (env *Env) reread(m *eval.Machine, reg *Registration, tool eval.Value) (tools []listed) {
	m.Maybe(func() {
		m.Assume(m.Load(reg.Alive), true)
		env.eachEntry(m, reg.form, tool, true, func(_, _ eval.Value, e *entry.Entry, _ func() bool) {
			if e.Reason != "" { // the tool itself has passed out of sight since
				clone := *reg.entry
				e = &clone
				env.doubt(e, m.Cause(reg.form.NameIn(m, Deref(m, tool))))
			}
			sameSchemas := bytes.Equal(e.InputSchema, reg.entry.InputSchema) && bytes.Equal(e.OutputSchema, reg.entry.OutputSchema)
			if sameSchemas && slices.Equal(e.Arguments, reg.entry.Arguments) {
				e.CopyHandler(reg.entry)
			}
			e.Handler, e.Server = reg.entry.Handler, reg.entry.Server
			if e.ID() == reg.entry.ID() {
				e.Source, e.Line, e.Col, e.Pos = reg.entry.Source, reg.entry.Line, reg.entry.Col, reg.entry.Pos
				e.Key, e.Foreign, e.Via = reg.entry.Key, reg.entry.Foreign, reg.entry.Via
			}
			tools = append(tools, listed{reg, e})
		})
	})
	return tools
}

// serve lists every server, and again after each function that may change one while it serves.
func (env *Env) serve(m *eval.Machine, servers []*Server, doubtful bool) {
	if env.reading {
		return
	}
	for _, s := range servers {
		env.list(m, s, doubtful)
	}
	if doubtful && !slices.ContainsFunc(servers, func(s *Server) bool { return m.May(m.Load(s.serving), true) }) {
		return
	}
	if !env.runningLater {
		env.runningLater = true
		env.runPending(m, nil)
		env.runningLater = false
	}
}

// runPending runs the functions that a framework will call while it serves, and after each those that it has registered.
// The ancestors are the code of the functions by which these came to be registered.
func (env *Env) runPending(m *eval.Machine, ancestors []*ir.Func) {
	batch := env.pending
	env.pending = nil
	for _, f := range batch {
		if m.Dead() {
			return
		}
		// Handlers may register one another without end.
		code := m.Code(f)
		if first := slices.Index(ancestors, code); first >= 0 && slices.Contains(ancestors[first+1:], code) {
			m.Cut(f, "handlers that register one another")
			continue
		}
		m.Maybe(func() {
			m.Later(func() { m.Each(f, m.CallBlind) })
			for _, s := range env.servers {
				if !m.Dead() {
					env.list(m, s, false)
				}
			}
		})
		env.runPending(m, append(slices.Clip(ancestors), code))
	}
}

// ending is told that the program ends, or waits for ever.
func (env *Env) ending(m *eval.Machine, panicked bool) {
	if !panicked {
		env.serve(m, env.servers, true)
	}
}

// ServerPackage returns what stands in for the other functions of a package of servers.
//
// They keep what they are given, but change none of it. Those with one of the given names serve until the program is done.
func (env *Env) ServerPackage(blocking ...string) eval.Builtin {
	return func(c *eval.Call) eval.Value {
		// Those that were made out of sight are only known to have some tools, and are not listed here.
		var servers, given []*Server
		var reach []eval.Value
		for _, arg := range c.Args {
			switch arg.(type) {
			case *eval.Closure, *eval.Func:
				env.Keep(c.Machine, arg)
			case *eval.Native, *eval.Unknown, *eval.Choice:
				if s := env.unseenServers[arg]; s != nil {
					given = append(given, s)
				}
				c.Reachable(func(v eval.Value) {
					if s, ok := library.Data[*Server](v); ok {
						servers, reach = append(servers, s), append(reach, v)
					}
				}, arg)
			case *eval.Pointer: // a struct of options
				if options, ok := c.Load(arg).(*eval.Struct); ok {
					env.Keep(c.Machine, options.Fields...)
				}
			}
		}
		name := c.ID[strings.LastIndexByte(c.ID, '.')+1:]
		if slices.Contains(blocking, name) || strings.HasPrefix(name, "New") {
			for _, s := range servers {
				c.Store(s.serving, eval.True)
			}
		}
		if env.models.IsStateless(c) && env.models.RefusesClientRequests(env, c, false) { // it is given a function, which may return any server
			noteRevision(c.Machine, env.servers)
		}
		if slices.Contains(blocking, name) {
			onStdio := slices.ContainsFunc(servers, func(s *Server) bool { return s.OnStdio }) || servesOnStdio(c, name)
			if onStdio {
				env.noteStrayPrints(c.Machine, slices.Concat(servers, given))
			}
			if env.models.RefusesClientRequests(env, c, onStdio) {
				noteRevision(c.Machine, slices.Concat(servers, given))
			}
			doubtOwnWriter(c, servers)
			env.serve(c.Machine, servers, false)
		}
		return c.Result(reach...)
	}
}

// noteRevision is told that some servers start to serve that revision.
func noteRevision(m *eval.Machine, servers []*Server) {
	for _, s := range servers {
		for _, reg := range s.Held(m) {
			if reg.setup != nil && !s.HasOnlyOldRevisions {
				reg.setup.RefusesClientRequests = true
			}
		}
	}
}
