package eval

import (
	"slices"

	"github.com/toolvet/toolvet/internal/eval/ir"
)

// This file answers questions about function values ([Func] and [Closure]): which code they run, which values they
// hold, and what their type is. It also calls them with unknown arguments.

// codeAndCaptures returns the code of a function value, or nil if it has none, and the values that it holds: what a closure
// has captured, or the bound receiver of a [Func], which may be nil. For a result of
// reflect.MakeFunc, it answers for the function that this wraps; see [Func.Adapts].
func (m *Machine) codeAndCaptures(f Value) (*ir.Func, []Value) {
	switch f := f.(type) {
	case *Closure:
		return f.Func, f.captured
	case *Func:
		if f.Adapts {
			return m.codeAndCaptures(f.Receiver)
		}
		return m.program.Func(f.ID), []Value{f.Receiver}
	}
	return nil, nil
}

// Code returns the code of a function value, or nil.
func (m *Machine) Code(f Value) *ir.Func {
	fn, _ := m.codeAndCaptures(f)
	return fn
}

// Parts returns the code of a function value, followed by that of each function that it has captured, directly or
// through other closures. For a handler that is wrapped in middleware, that is the wrapper and then the handler.
func (m *Machine) Parts(f Value) (parts []*ir.Func) {
	var seen []Value
	var visit func(Value)
	visit = func(v Value) {
		for _, v := range m.Alternatives(v) {
			if _, isTuple := v.(Tuple); isTuple || slices.Contains(seen, v) {
				continue
			}
			seen = append(seen, v)
			switch v := v.(type) {
			case *Pointer: // a captured variable
				if v.path == nil && v.cell.value != nil {
					visit(v.cell.value)
				}
			case *Func:
				if v.Adapts {
					visit(v.Receiver)
				} else if fn := m.Code(v); fn != nil {
					parts = append(parts, fn)
				}
			case *Closure:
				parts = append(parts, v.Func)
				for _, captured := range v.captured {
					visit(captured)
				}
			}
		}
	}
	visit(f)
	return parts
}

// Leads reports whether a function value, or a function that it has captured, is the program's own code and leads to
// one of the model's goals. See [Program.LeadsToGoal].
func (m *Machine) Leads(f Value) bool {
	return slices.ContainsFunc(m.Parts(f), func(fn *ir.Func) bool { return !fn.Unit.Library && m.program.LeadsToGoal(fn) })
}

// CallBlind calls a function value with unknown arguments.
func (m *Machine) CallBlind(f Value) Value {
	count := 0
	switch f := f.(type) {
	case *Closure:
		count = f.Func.Code().Params
	case *Func:
		if f.Signature != nil {
			count = len(f.Signature.Detail().Params)
		} else if fn := m.program.Func(f.ID); fn != nil {
			count = fn.Code().Params - 1
		}
	}
	args := make([]Value, count)
	for i := range args {
		args[i] = m.Unknown("an argument from code that is not followed")
	}
	return m.Call(f, args...)
}

// Signature returns the type of a function value, less any receiver that is bound, or nil if it is not known.
func (m *Machine) Signature(f Value) *ir.Type {
	switch f := f.(type) {
	case *Closure:
		return f.Func.Code().Signature.Substitute(f.types.lookup)
	case *Func:
		if code := m.program.Func(f.ID); f.Signature == nil && code != nil {
			return code.Code().Signature
		}
		return f.Signature
	}
	return nil
}

// Captured returns the values that a function value holds: what a closure has captured, or the bound receiver of a
// [Func], which may be nil.
func (m *Machine) Captured(f Value) []Value {
	_, holds := m.codeAndCaptures(f)
	return holds
}
