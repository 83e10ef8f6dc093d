package eval

import "github.com/toolvet/toolvet/internal/eval/ir"

// This file evaluates code that a framework calls while the program serves, such as a handler that registers more
// tools.
//
// By then, other requests may have changed the memory that was set up before. The machine assumes that references and
// text which have been set stay as they are, and that zero values, numbers and booleans may have changed:
//
//	s := &service{prefix: "db_"}
//	handler := func() {
//		if !s.loaded {                  // unknown, although it was false when the handler was made
//			addTool(s.prefix + "get")   // still "db_get"
//		}
//	}

// Later calls run as if at some later time, while the program serves.
//
// During run, a load from a heap cell that existed before gives an unknown value unless [staysFixed] accepts its
// content. An older map may have more entries, and a package variable is unknown if any entry point may write to it.
func (m *Machine) Later(run func()) {
	outer, interrupted := m.detached, m.interrupted
	m.detached, m.interrupted = m.next(), m.frame
	run()
	m.detached, m.interrupted = outer, interrupted
}

// mayChangeLater reports whether a cell must be assumed to change while the program serves. The cells of a package
// variable, and those that its initializer allocated, are exempt: they change only if some function writes to the
// variable, and globals.go checks for that.
func mayChangeLater(c *cell) bool { return c.global == nil }

// loadLater returns the result of loading v from c inside [Machine.Later], where c is older than that call.
func (m *Machine) loadLater(c *cell, v Value) Value {
	if mayChangeLater(c) && !staysFixed(v) {
		return m.Unknown(changingState)
	}
	return v
}

const changingState = "state that may change while the program serves"

// staysFixed reports whether a value in memory is of a kind that programs set once, and leave alone while they serve.
// That is any value but a zero value, a number or a boolean.
func staysFixed(v Value) bool {
	switch v := v.(type) {
	case Zero:
		return false
	case *Const:
		return v.Kind == ir.String && v.Text != ""
	}
	return true
}
