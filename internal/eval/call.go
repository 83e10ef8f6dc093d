package eval

import (
	"slices"

	"github.com/toolvet/toolvet/internal/eval/ir"
)

// A frame is one call in progress.
type frame struct {
	fn     *ir.Func
	code   *ir.Code
	stack  *Stack
	caller *frame
	depth  int
	types  typeScope

	args   []Value
	slots  []cell
	serial int // that of the first slot
	// open is what the machine's was at the start. While they are equal, no write to a slot will be undone.
	open      int
	journaled bool
	verdict   cell // see [Machine.combineReturns]

	targets      []*target
	returning    target     // the first of them
	firstTargets [3]*target // the memory for a few
	deferred     []deferred
	inFramework  bool
}

// A typeScope gives the types that the type parameters of a function stand for.
type typeScope struct {
	names []string
	types []*ir.Type
}

func (s typeScope) lookup(name string) *ir.Type {
	if i := slices.Index(s.names, name); i >= 0 && i < len(s.types) {
		return s.types[i]
	}
	return nil
}

func (m *Machine) typeOf(t *ir.Type) *ir.Type {
	if t == nil || !t.Generic() || m.frame.types.types == nil {
		return t
	}
	return t.Substitute(m.frame.types.lookup)
}

type deferred struct {
	call []Value // a function and its arguments
	due  *cell
}

// Call calls a function value.
func (m *Machine) Call(f Value, args ...Value) Value {
	if m.dead || m.isStopped {
		return Zero{}
	}
	switch f := m.Resolve(f).(type) {
	case *Func:
		if m.observer != nil {
			return m.callObserved(f, args)
		}
		return m.callDeclared(f, args)
	case *Closure:
		if m.observer != nil {
			return m.callObserved(f, args)
		}
		return m.follow(invocation{fn: f.Func, closure: f, args: args})
	case *Choice:
		return m.Each(f, func(f Value) Value { return m.Call(f, args...) })
	case Zero:
		m.panicked()
		return f
	case *Native:
		if builtin, ok := f.Data.(Builtin); ok {
			return m.callBuiltin(builtin, &Call{Machine: m, Args: args})
		}
	}
	if m.observer != nil {
		return m.callObserved(f, args)
	}
	m.Escape(append(slices.Clip(args), f)...)
	return m.Computed(f)
}

func (m *Machine) callBuiltin(builtin Builtin, c *Call) Value {
	m.steps++
	if result := builtin(c); result != nil {
		return result
	}
	return Zero{}
}

func (m *Machine) callDeclared(f *Func, args []Value) Value {
	if f.Receiver != nil {
		args = append([]Value{f.Receiver}, args...)
	}
	callee := m.program.callee(f.ID)
	switch {
	case callee.builtin != nil:
		return m.callBuiltin(callee.builtin, &Call{Machine: m, ID: f.ID, Args: args, Types: f.Types, Signature: f.Signature})
	case callee.fn != nil && callee.fn.Code().Params == len(args):
		return m.follow(invocation{fn: callee.fn, types: f.Types, args: args})
	}
	return (&Call{Machine: m, ID: f.ID, Args: args}).Unfollowed()
}

// enter runs the body of a function and returns its results.
func (m *Machine) enter(fn *ir.Func, closure *Closure, types []*ir.Type, args []Value) Value {
	code := fn.Code()
	f := &frame{fn: fn, code: code, args: args, caller: m.frame, open: m.open, slots: make([]cell, code.Slots), serial: m.serial + 1, types: typeScope{code.TypeParams, types}}
	f.returning.op, f.targets = ir.OpReturn, f.firstTargets[:0]
	f.stack = &Stack{Func: fn, Call: m.site, Caller: m.Stack()}
	if f.caller != nil {
		f.depth = f.caller.depth + 1
	}
	f.inFramework = fn.Unit.Library && m.program.Has(fn.Unit.Path)
	for i := range f.slots {
		f.slots[i].serial, f.slots[i].kind, f.slots[i].cellDetails = m.next(), localCell, noDetails
	}
	f.verdict.kind, f.verdict.cellDetails = localCell, noDetails
	if closure != nil {
		f.types = closure.types
		for i, v := range closure.captured {
			f.slots[i].value = v
		}
	}
	for i, v := range args {
		f.slots[code.Captures+i].value = v
	}
	if !fn.Unit.Library && m.observer == nil && m.program.Leads(fn) {
		m.Emit(Entered{fn})
	}
	site, mark := m.site, len(m.journal)
	m.frame = f
	m.steps += 2 + len(f.slots)/8
	if m.recovers(code) {
		m.runRecovering(f)
	} else {
		m.region(&f.returning, func() { m.exec(code.Body) })
	}
	m.runDeferred(f)
	result := m.results()
	if f.journaled {
		kept := slices.DeleteFunc(m.journal[mark:], func(w write) bool {
			return w.cell.kind == localCell && w.cell.serial >= f.serial || w.cell == &f.verdict
		})
		m.journal = m.journal[:mark+len(kept)]
	}
	m.frame, m.site = f.caller, site
	return result
}

func (m *Machine) result(i int) Value {
	f := m.frame
	v := m.peek(&f.slots[f.code.Captures+f.code.Params+i], nil)
	if f.code.Boxed[i] {
		return m.Load(v)
	}
	return v
}

func (m *Machine) results() Value {
	switch count := m.frame.code.Results; {
	case m.dead || count == 0:
		return Zero{}
	case count == 1:
		return m.result(0)
	default:
		results := make(Tuple, count)
		for i := range results {
			results[i] = m.result(i)
		}
		return results
	}
}

// recovers reports whether a function defers one that calls recover.
func (m *Machine) recovers(code *ir.Code) bool {
	return code.DefersRecover || slices.ContainsFunc(code.Deferred, func(id string) bool {
		deferred := m.program.Func(id)
		return deferred != nil && deferred.Code().Recovers
	})
}

// runRecovering runs a body that may stop at any point, and return all the same.
// So each place that it writes to may be left with any value that it has had.
func (m *Machine) runRecovering(f *frame) {
	var writes []write
	outer, start, recovered := m.recovery, m.next(), m.recovered
	m.recovery = &writes
	m.fork(m.newCondition(), func() Value {
		m.region(&target{op: ir.OpReturn}, func() { m.exec(f.code.Body) })
		return nil
	}, func() Value {
		// An observer asks what the code that it sees does, and not what a panic out of sight might.
		if m.observer != nil && m.recovered == recovered {
			m.dead = true
			return nil
		}
		for _, w := range writes {
			if w.cell.serial < start && w.cell.value != nil && w.cell.kind != localCell {
				m.set(w.cell, m.Join(w.cell.value, w.value))
			}
		}
		for i := range f.code.Results {
			var lost Value = m.Unknown("a function that recovers from a panic")
			if f.code.Boxed[i] {
				lost = m.New(lost)
			}
			m.setLocal(f.code.Captures+f.code.Params+i, lost)
		}
		for _, d := range f.deferred {
			m.set(d.due, m.Unknown("a function that recovers from a panic"))
		}
		return nil
	})
	m.recovery = outer
	if outer != nil {
		*outer = append(*outer, writes...)
	}
}

func (m *Machine) runDeferred(f *frame) {
	for _, d := range slices.Backward(f.deferred) {
		call := func() { m.Call(d.call[0], d.call[1:]...) }
		if m.isMany(d.due.serial) && d.due.value != (Zero{}) {
			m.Repeat(call)
		} else {
			m.If(d.due.value, func() Value { call(); return nil }, nothing)
		}
	}
}

// Method returns a method of a value of interface type, with its receiver bound. The interface's type may be nil.
func (m *Machine) Method(v Value, iface *ir.Type, name string) Value {
	return m.Each(v, func(v Value) Value {
		if _, unknown := v.(*Unknown); unknown && iface != nil && m.supposed[iface.ID()] != nil {
			v = m.supposed[iface.ID()]
		}
		switch v := v.(type) {
		case *Interface:
			return m.bind(v, name)
		case Zero:
			m.panicked()
			return v
		}
		if iface != nil && iface.Name != "" {
			if id := iface.QualifiedName() + "." + name; m.observer != nil || m.program.callee(id).builtin != nil {
				return &Func{ID: id, Receiver: v}
			}
		}
		u := m.Derived(v)
		u.NonZero = true
		if iface != nil && m.program.Has(iface.Package) {
			u.Source = &Source{iface, m.Stack()}
		}
		return u
	})
}

// bind finds a method by way of the embedded fields that it is promoted through.
func (m *Machine) bind(boxed *Interface, name string) Value {
	t, v := boxed.Type, boxed.Value
	method := t.Method(name)
	if method == nil {
		if id := t.Deref().QualifiedName() + "." + name; m.program.callee(id).builtin != nil {
			return &Func{ID: id, Receiver: v}
		}
		return m.Derived(v)
	}
	// Until the receiver is reached, v is its address if that is to be had.
	addressed := t.Kind == ir.Pointer
	t = t.Deref()
	for i, field := range method.Path {
		t = field.Type
		if addressed {
			v = m.Address(v, field.Name)
		} else {
			v = m.Field(v, field.Name)
		}
		if t.Kind == ir.Pointer || t.Kind == ir.Interface {
			if addressed {
				v = m.Load(v)
			}
			// Go panics only when such a method is called, and its value may be taken long before.
			if m.Resolve(v) == (Zero{}) && (t.Kind == ir.Interface || !method.ByPointer || i < len(method.Path)-1) {
				u := m.Unknown("a method of an embedded field that is nil")
				u.NonZero = true
				return u
			}
			addressed = t.Kind == ir.Pointer
			t = t.Deref()
		}
	}
	if t.Kind == ir.Interface {
		return m.Method(v, t, name)
	}
	if addressed && !method.ByPointer {
		v = m.Load(v)
	}
	return &Func{ID: t.QualifiedName() + "." + name, Types: t.Args, Receiver: v}
}

// Invoke calls a method of a value of interface type.
func (m *Machine) Invoke(v Value, name string, args ...Value) Value {
	return m.Call(m.Method(v, nil, name), args...)
}

// Extract returns one of the results of a call that has several.
func (m *Machine) Extract(results Value, i int) Value {
	return m.Map(results, func(results Value) Value {
		switch results := results.(type) {
		case Tuple:
			if i < len(results) {
				return m.Resolve(results[i])
			}
		case Zero:
			return results
		}
		return m.Derived(results)
	})
}
