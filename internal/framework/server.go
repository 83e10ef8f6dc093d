package framework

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

// A server holds tools, prompts, resources and templates, each kind by its own key.
//
// Its lists only grow, whichever path the machine is on. What holds on the
// current path is in flags of the machine's, which forks and loops take care of.
type server struct {
	name  string // "" if it is not known
	all   []*registration
	byKey map[entryKey][]*registration
	// serving says that the server has been handed to a transport, so that a client may list it from then on.
	serving *eval.Pointer
	// isUnseen says that it was made out of sight, with options that are not known.
	isUnseen bool
	// several says that it stands for any number of such servers, so that no tool on it certainly replaces or removes another.
	several bool
	// validates says that it may check each call against its tool's input schema.
	validates bool
	// onStdio says that it was made with a transport on standard output.
	onStdio bool
	// options holds those that it was made with, in a slice.
	options eval.Value
	// views holds what stands between its entries of each kind and their list: filters and middleware.
	views map[kinds.Kind][]view
	// order says in which order it tries its templates.
	order templateOrder

	// middleware has the functions that wrap its handlers, outermost first, and hooks mcp-go's structs of hooks.
	middleware []middleware
	hooks      []*eval.Pointer
	// recovers has the kinds of entry for which it turns a handler's panic into an error.
	recovers []kinds.Kind
	// hasOnlyOldRevisions says that its options may keep it from speaking revision 2026-07-28.
	hasOnlyOldRevisions bool
}

type entryKey struct {
	kind kinds.Kind
	id   string
}

func keyOf(e *entry.Entry) entryKey { return entryKey{e.Kind, e.ID()} }

// A listing is the event that a client may have listed a server.
type listing struct {
	server *server
	tools  []listed
	// doubtful says that the program only ended there, perhaps before it served.
	doubtful bool
	// certain has the entries that are on the list wherever the server serves. It is nil if the server does not.
	certain map[entryKey]bool
}

type listed struct {
	registration *registration // nil for a tool that a view has made up
	entry        *entry.Entry
}

// editing is the event that a server of a framework edits or hides its tools.
type editing struct{ library string }

func (env *env) newServer(m *eval.Machine) *server {
	s := &server{byKey: make(map[entryKey][]*registration), views: make(map[kinds.Kind][]view), serving: m.Flag(), options: none}
	env.servers = append(env.servers, s)
	return s
}

// eachServer calls f with each server that a value may be.
func (env *env) eachServer(m *eval.Machine, v eval.Value, f func(*server)) {
	m.Each(v, func(v eval.Value) eval.Value {
		s, known := library.Data[*server](v)
		if !known {
			// A server that is read from a field is a new unknown value each time, and may be another each time.
			u, _ := v.(*eval.Unknown)
			several := u == nil || u.Source != nil
			if several {
				v = nil
			}
			s = env.unseenServers[v]
			if s == nil {
				s = env.newServer(m)
				s.isUnseen, s.several, env.unseenServers[v] = true, several, s
			}
		}
		f(s)
		return nil
	})
}

func (s *server) add(m *eval.Machine, reg *registration) {
	if key := keyOf(reg.entry); reg.entry.Reason == "" && !s.several {
		for _, old := range s.byKey[key] {
			if !m.May(m.Load(old.alive), false) {
				reg.replaced = old
			}
			m.Store(old.alive, none)
		}
		s.byKey[key] = append(s.byKey[key], reg)
	}
	reg.alive, s.all = m.Flag(), append(s.all, reg)
	m.Store(reg.alive, eval.True)
}

// remove takes away the entries of a kind with the keys in a slice. One that may be taken away may as well be served, and stays.
func (s *server) remove(m *eval.Machine, kind kinds.Kind, names eval.Value) {
	for _, item := range m.Items(names).List {
		m.Each(item.Value, func(v eval.Value) eval.Value {
			name := eval.AsConst(v)
			if name == nil || name.Soft() || item.Maybe {
				s.mayRemove(m, kind, name)
				return nil
			}
			for _, reg := range s.byKey[entryKey{kind, name.Text}] {
				m.Store(reg.alive, none)
			}
			return nil
		})
	}
}

func (s *server) mayRemove(m *eval.Machine, kind kinds.Kind, name *eval.Const) {
	m.Maybe(func() {
		for _, reg := range ofKind(s.all, kind) {
			if name == nil || name.Soft() || name.Text == reg.entry.ID() {
				m.Store(reg.alive, none)
			}
		}
	})
}

func (s *server) clear(m *eval.Machine, kind kinds.Kind) {
	for _, reg := range ofKind(s.all, kind) {
		m.Store(reg.alive, eval.Bool(s.several && m.May(m.Load(reg.alive), true)))
	}
}

func ofKind(all []*registration, kind kinds.Kind) []*registration {
	return slices.DeleteFunc(slices.Clone(all), func(reg *registration) bool { return reg.entry.Kind != kind })
}

// held returns the registrations that the server may have on the current path.
func (s *server) held(m *eval.Machine) []*registration {
	return slices.DeleteFunc(slices.Clone(s.all), func(reg *registration) bool { return !m.May(m.Load(reg.alive), true) })
}

// certainNames returns the names that the server certainly lists if it is serving, or nil if it certainly is not.
func (s *server) certainNames(m *eval.Machine, held []*registration) (names map[entryKey]bool) {
	m.If(m.Load(s.serving), func() eval.Value {
		names = make(map[entryKey]bool)
		for _, reg := range held {
			if s.views[reg.entry.Kind] == nil && !s.isUnseen && !reg.entry.Unconfirmed && !reg.edited() && !m.May(m.Load(reg.alive), false) {
				names[keyOf(reg.entry)] = true
			}
		}
		return nil
	}, func() eval.Value { return nil })
	return names
}

// list emits what a client would be shown now.
func (env *env) list(m *eval.Machine, s *server, doubtful bool) {
	l := &listing{server: s, doubtful: doubtful && !m.May(m.Load(s.serving), true)}
	held := s.held(m)
	if s.all == nil {
		return
	}
	env.settleOn(m, s, held, !l.doubtful)
	l.certain = s.certainNames(m, held)
	s.noteRivals(m, ofKind(held, kinds.Template))
	for _, kind := range slices.Sorted(maps.Keys(s.views)) {
		if own := ofKind(held, kind); len(own) > 0 {
			l.tools = append(l.tools, env.throughViews(m, s.views[kind], own)...)
		}
	}
	for _, reg := range held {
		switch {
		case s.views[reg.entry.Kind] != nil:
		case reg.edited():
			l.tools = append(l.tools, env.reread(m, reg, reg.value)...)
		default:
			l.tools = append(l.tools, listed{reg, reg.entry})
		}
	}
	m.Emit(l)
}

// reread reads a registered tool as it is now.
func (env *env) reread(m *eval.Machine, reg *registration, tool eval.Value) (tools []listed) {
	m.Maybe(func() {
		m.Assume(m.Load(reg.alive), true)
		env.eachEntry(m, reg.form, tool, true, func(_, _ eval.Value, e *entry.Entry, _ func() bool) {
			if e.Reason != "" { // the tool itself has passed out of sight since
				clone := *reg.entry
				e = &clone
				env.doubt(e, m.Cause(reg.form.nameOf(m, deref(m, tool))))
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
func (env *env) serve(m *eval.Machine, servers []*server, doubtful bool) {
	if env.reading {
		return
	}
	for _, s := range servers {
		env.list(m, s, doubtful)
	}
	if doubtful && !slices.ContainsFunc(servers, func(s *server) bool { return m.May(m.Load(s.serving), true) }) {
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
func (env *env) runPending(m *eval.Machine, ancestors []*ir.Func) {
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
func (env *env) ending(m *eval.Machine, panicked bool) {
	if !panicked {
		env.serve(m, env.servers, true)
	}
}

// serverPackage returns what stands in for the other functions of a package of servers.
//
// They keep what they are given, but change none of it. Those with one of the given names serve until the program is done.
func (env *env) serverPackage(blocking ...string) eval.Builtin {
	return func(c *eval.Call) eval.Value {
		// Those that were made out of sight are only known to have some tools, and are not listed here.
		var servers, given []*server
		var reach []eval.Value
		for _, arg := range c.Args {
			switch arg.(type) {
			case *eval.Closure, *eval.Func:
				env.keep(c.Machine, arg)
			case *eval.Native, *eval.Unknown, *eval.Choice:
				if s := env.unseenServers[arg]; s != nil {
					given = append(given, s)
				}
				c.Reachable(func(v eval.Value) {
					if s, ok := library.Data[*server](v); ok {
						servers, reach = append(servers, s), append(reach, v)
					}
				}, arg)
			case *eval.Pointer: // a struct of options
				if options, ok := c.Load(arg).(*eval.Struct); ok {
					env.keep(c.Machine, options.Fields...)
				}
			}
		}
		name := c.ID[strings.LastIndexByte(c.ID, '.')+1:]
		if slices.Contains(blocking, name) || strings.HasPrefix(name, "New") {
			for _, s := range servers {
				c.Store(s.serving, eval.True)
			}
		}
		if isStateless(c) && env.refusesClientRequests(c, false) { // it is given a function, which may return any server
			noteRevision(c.Machine, env.servers)
		}
		if slices.Contains(blocking, name) {
			onStdio := slices.ContainsFunc(servers, func(s *server) bool { return s.onStdio }) || servesOnStdio(c, name)
			if onStdio {
				env.noteStrayPrints(c.Machine, slices.Concat(servers, given))
			}
			if env.refusesClientRequests(c, onStdio) {
				noteRevision(c.Machine, slices.Concat(servers, given))
			}
			doubtOwnWriter(c, servers)
			env.serve(c.Machine, servers, false)
		}
		return c.Result(reach...)
	}
}
