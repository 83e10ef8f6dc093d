package framework

import (
	"cmp"
	"slices"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/handling"
)

// This file finds the writes to standard output in a program that serves MCP on it.

// A print is a write to standard output outside any handler.
type printCall struct {
	entry.Effect

	done *eval.Pointer // it has happened on the current path
}

// A strayPrint is the event that a write to standard output meets a server on it.
type strayPrint entry.Effect

// watchStdout notes each write to standard output.
func (env *env) watchStdout() {
	env.Define("os", map[string]eval.Builtin{"Stdout": func(*eval.Call) eval.Value { return handling.Stdout }})
	env.model.Builtin = func(id string) eval.Builtin {
		usual := env.Builtin(id)
		if !handling.MayPrint(id) {
			return usual
		}
		return func(c *eval.Call) eval.Value {
			if what := handling.Print(c); what != "" && !c.Observing() {
				p := printCall{entry.Effect{Spot: env.locate(c.Site(), c.Stack()), What: what}, c.Flag()}
				c.Store(p.done, eval.True)
				env.prints = append(env.prints, p)
			}
			if usual == nil {
				return c.Unfollowed()
			}
			return usual(c)
		}
	}
}

// servesOnStdio reports whether a call that serves does so on standard output.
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

// noteStrayPrints is told that some servers start to serve on standard output.
func (env *env) noteStrayPrints(m *eval.Machine, servers []*server) {
	for _, p := range env.prints {
		// One that depends on a setting may belong to another of the program's modes.
		if done := m.Load(p.done); m.May(done, true) && m.ByChance(done) {
			p.Pos = cmp.Or(p.Pos, env.nearest(m.Stack(), m.Site()))
			m.Emit(strayPrint(p.Effect))
		}
	}
	for _, s := range servers {
		for _, reg := range s.held(m) {
			for _, p := range reg.trace.prints {
				p.Pos = cmp.Or(p.Pos, reg.entry.Pos, env.nearest(m.Stack(), m.Site()))
				m.Emit(strayPrint(p))
			}
		}
	}
}

// strayPrints returns the writes among some events that are not among those known.
func strayPrints(events []eval.Event, known []entry.Effect) (list []entry.Effect) {
	for _, event := range events {
		p, ok := event.(strayPrint)
		same := func(other entry.Effect) bool { return other.Place == p.Place }
		if ok && p.Pos.IsValid() && !slices.ContainsFunc(known, same) && !slices.ContainsFunc(list, same) {
			list = append(list, entry.Effect(p))
		}
	}
	return list
}

// opensStdio reports whether a function's own code may put a server on standard output.
func opensStdio(fn *ir.Func) bool {
	return slices.ContainsFunc(fn.Refs, func(id string) bool {
		return id == goSDKPackage+".StdioTransport" || id == mcpGoServer+".ServeStdio" || id == mcpGoServer+".NewStdioServer"
	})
}
