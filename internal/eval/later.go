package eval

import "github.com/toolvet/toolvet/internal/eval/ir"

// This file runs code that a framework calls while the program serves, such as a handler that registers more tools.

// Later runs code as it would run at some later time.
//
// Whatever exists by now may have changed by then. Functions, addresses and text are taken to stay as they are; what is
// zero, a number or a flag is unknown, and so are the package variables that anything writes to.
func (m *Machine) Later(run func()) {
	outer, interrupted := m.detached, m.interrupted
	m.detached, m.interrupted = m.next(), m.frame
	run()
	m.detached, m.interrupted = outer, interrupted
}

// mayChangeLater reports whether a cell may have changed by the time that such code runs.
// What a variable's initializer has made changes only if a function writes to the variable, which globals.go allows for.
func mayChangeLater(c *cell) bool { return c.global == nil }

// later returns what a value that is read from older memory is in [Machine.Later].
func (m *Machine) later(c *cell, v Value) Value {
	if mayChangeLater(c) && !staysFixed(v) {
		return m.Unknown(changingState)
	}
	return v
}

const changingState = "state that may change while the program serves"

// staysFixed reports whether a value in memory is of a kind that programs set once, and leave alone while they serve.
func staysFixed(v Value) bool {
	switch v := v.(type) {
	case Zero:
		return false
	case *Const:
		return v.Kind == ir.String && v.Text != ""
	}
	return true
}
