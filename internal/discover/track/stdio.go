package track

import (
	"cmp"
	"slices"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/handling"
)

// This file finds the writes to standard output that come before a server starts to serve MCP on it. They end up in the
// stream of the protocol:
//
//	fmt.Println("starting")   // notePrint records this write
//	server.ServeStdio(s)      // noteStrayPrints emits it as a strayPrint
//
// Package handling finds the writes that handlers make. This file only marks the setups of those that are served on
// standard output.

// A printCall is a write to standard output outside any handler.
type printCall struct {
	entry.Print
	// done points to a flag that is true on the paths where the write has happened.
	done *eval.Pointer
}

// A strayPrint is the event that a server starts to serve on standard output after a write to it.
type strayPrint entry.Print

// watchStdout gives os.Stdout a value that can be recognized, and wraps the builtin of each function that may print, so
// that every write to standard output is recorded.
func (env *Env) watchStdout() {
	env.Define("os", map[string]eval.Builtin{"Stdout": func(*eval.Call) eval.Value { return handling.Stdout }})
	env.EvalModel.Assigning = env.noteAssignment
	env.EvalModel.Builtin = func(id string) eval.Builtin {
		usual := env.Builtin(id)
		if !handling.MayPrint(id) {
			return usual
		}
		return func(c *eval.Call) eval.Value {
			if what := handling.Print(c); what != "" {
				env.notePrint(c.Machine, what)
			}
			if usual == nil {
				return c.Unfollowed()
			}
			return usual(c)
		}
	}
}

// noteAssignment is called for each value that is stored in a field, by an assignment or a literal. It records a write
// if that hands standard output to a child process or a logger.
func (env *Env) noteAssignment(m *eval.Machine, owner *ir.Type, field string, v eval.Value) {
	if what := handling.StdoutAssignment(m, owner, field, v); what != "" {
		env.notePrint(m, what)
	}
}

// notePrint records a write to standard output at the current site. what describes it for the finding.
func (env *Env) notePrint(m *eval.Machine, what string) {
	p := printCall{entry.Print{Spot: env.locate(m.Site(), m.Stack()), What: what}, m.Flag()}
	m.Store(p.done, eval.True)
	env.prints = append(env.prints, p)
}

// servesOnStdio reports whether a call that starts a server does so on standard output, going by the name of the
// function and by the transports and writers among its arguments.
func servesOnStdio(c *eval.Call, name string) (stdio bool) {
	for _, arg := range c.Args {
		boxed, ok := c.Resolve(arg).(*eval.Interface)
		if !ok {
			continue
		}
		switch boxed.Type.Deref().Name {
		case "StdioTransport":
			return true
		case "IOTransport", "LoggingTransport":
			c.Reachable(func(v eval.Value) {
				inner, ok := v.(*eval.Interface)
				stdio = stdio || v == handling.Stdout || ok && inner.Type.Deref().Name == "StdioTransport"
			}, arg)
		}
		stdio = stdio || handling.IsStdout(c.Machine, arg)
	}
	return stdio || name == "ServeStdio"
}

// noteStrayPrints is called when some servers start to serve on standard output. It emits a strayPrint for the writes
// that may have happened by now, and sets IsOnStdio in the setups of the servers' handlers.
func (env *Env) noteStrayPrints(m *eval.Machine, servers []*Server) {
	for _, p := range env.prints {
		// Skip a write that depends on a setting, since it may belong to another mode of the program, such as -version.
		// A child process that is given standard output counts even so, since there the setting names what the child
		// runs.
		done := m.Load(p.done)
		if m.May(done, true) && (m.DependsOnlyOnOutcomes(done) || p.What == handling.GivesChildStdout) {
			p.Pos = cmp.Or(p.Pos, env.nearest(m.Stack(), m.Site()))
			m.Emit(strayPrint(p.Print))
		}
	}
	for _, s := range servers {
		for _, reg := range s.Held(m) {
			if reg.setup != nil {
				reg.setup.IsOnStdio = true
			}
		}
	}
}

// addStrayPrints adds the stray prints among some events to a list, each place once.
func addStrayPrints(list []entry.Print, events []eval.Event) []entry.Print {
	for _, event := range events {
		p, ok := event.(strayPrint)
		if ok && p.Pos.IsValid() && !slices.ContainsFunc(list, func(other entry.Print) bool { return other.Place == p.Place }) {
			list = append(list, entry.Print(p))
		}
	}
	return list
}

// opensStdio reports whether a function's own code may put a server on standard output.
func (env *Env) opensStdio(fn *ir.Func) bool {
	return slices.ContainsFunc(fn.Refs, func(id string) bool { return slices.Contains(env.models.StdioServers, id) })
}
