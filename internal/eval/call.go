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

	slots  []cell
	serial int // that of the first slot
	// open is what the machine's was at the start. While they are equal, no write to a slot will be undone.
	open      int
	journaled bool
	verdict   cell // see [Machine.combineReturns]

	targets     []*target
	deferred    []deferred
	inFramework bool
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
	if m.dead {
		return Zero{}
	}
	switch f := m.resolve(f).(type) {
	case *Func:
		if m.observer != nil {
			return m.callObserved(f, args)
		}
		return m.callDeclared(f, args)
	case *Closure:
		if m.observer != nil {
			return m.callObserved(f, args)
		}
		return m.follow(f.Func, f, nil, args)
	case *Choice:
		return m.each(f, func(f Value) Value { return m.Call(f, args...) })
	case Zero:
		m.panicked()
		return f
	case *Native:
		if builtin, ok := f.Data.(Builtin); ok {
			return m.callBuiltin(builtin, &Call{Machine: m, Args: args})
		}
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
		return m.follow(callee.fn, nil, f.Types, args)
	}
	return (&Call{Machine: m, ID: f.ID, Args: args}).Unfollowed()
}

// follow runs a function if that can be done within the bounds, and else treats it as code that is not followed.
func (m *Machine) follow(fn *ir.Func, closure *Closure, types []*ir.Type, args []Value) Value {
	if len(args) != fn.Code().Params {
		return m.giveUp(fn, closure, args, "a call that toolvet does not follow")
	}
	if cause := m.refusal(fn, args); cause != "" {
		return m.giveUp(fn, closure, args, cause)
	}
	barren := m.program.Leads(fn) && !fn.Unit.Library && m.program.Barren(fn)
	if m.program.Leads(fn) && !barren || fn.Unit.Library {
		return m.followLeading(fn, closure, types, args)
	}
	budget := MaxHelper
	if !m.promises(fn, closure, args) {
		budget = maxIdleHelper
	}
	if m.inCallback && m.frame == m.interrupted {
		budget = min(budget, maxCallback)
	}
	if barren {
		budget = MaxBarren
	}
	if m.costly[fn] >= budget {
		return m.giveUp(fn, closure, args, pastBound(budget, "steps in one helper"))
	}
	before, limit, site := m.checkpoint(), m.limit, m.site
	m.limit = min(limit, m.steps+budget)
	ownLimit := m.limit < limit
	steps, rootLimit := m.steps, m.rootLimit
	if barren {
		m.rootLimit = m.limit
	}
	result := m.enter(fn, closure, types, args)
	if barren {
		m.rootLimit = rootLimit
	}
	m.noteWaste(fn, result, m.steps-steps)
	if ownLimit {
		m.limit = limit
	}
	cause := m.exceeded
	if cause == "" || cause == outOfSteps && !ownLimit {
		return result
	}
	if cause == outOfSteps {
		m.costly[fn], cause = budget, pastBound(budget, "steps in one helper")
	}
	m.undoTo(before.journal)
	m.forgetSince(before)
	m.dead, m.exceeded, m.site = false, "", site
	return m.giveUp(fn, closure, args, cause)
}

// followLeading runs a function that leads to the model, or is a library's. What it spends is not charged to a helper that calls it.
func (m *Machine) followLeading(fn *ir.Func, closure *Closure, types []*ir.Type, args []Value) Value {
	if closure == nil && m.model.Spare != nil && m.probing == "" && m.model.Spare(fn) {
		m.Emit(Spared{fn})
		m.skip(fn)
		m.Escape(args...)
		return m.Unknown(pastBound(HeavySteps, "steps in a function that is followed elsewhere"))
	}
	if m.hasHadItsTurn(fn) {
		return m.giveUp(fn, closure, args, pastBound(maxRepeated, "steps in a function that is called again and again"))
	}
	limit, steps, left, event := m.limit, m.steps, m.rootLimit-m.steps, len(m.events)
	m.limit = max(limit, m.rootLimit)
	result := m.enter(fn, closure, types, args)
	m.limit = min(limit+m.steps-steps, max(limit, m.rootLimit))
	spent := left - (m.rootLimit - m.steps)
	if closure != nil || fn.Unit.Library || spent < minRepeated {
		return result
	}
	if m.turns[fn] = (turn{m.turns[fn].steps + spent, event}); spent > HeavySteps {
		m.Emit(Heavy{fn})
	}
	return result
}

// A turn is what the long calls of one function have taken in the current root.
type turn struct {
	steps int
	event int // the index of the event that the last was entered
}

// hasHadItsTurn reports whether a callback need not follow a long function once more. What an earlier call did must still stand.
func (m *Machine) hasHadItsTurn(fn *ir.Func) bool {
	if len(m.turns) == 0 || !m.inCallback {
		return false
	}
	t := m.turns[fn]
	return t.steps > maxRepeated && t.event < len(m.events) && m.events[t.event] == Event(Entered{fn})
}

// noteWaste stops the following of a function of text that is costly, is called often, and gives nothing that is known.
func (m *Machine) noteWaste(fn *ir.Func, result Value, steps int) {
	const worthCounting = 500
	if steps < worthCounting || fn.Role != ir.Function || !m.isVague(result) || !isPlainSignature(fn.Code().Signature) {
		return
	}
	if m.wasted[fn] += steps; m.wasted[fn] > MaxBarren {
		m.costly[fn] = MaxHelper
	}
}

func (m *Machine) isVague(v Value) bool {
	switch v := v.(type) {
	case Tuple:
		return len(v) > 0 && m.isVague(v[0])
	case *Slice:
		return v.shape != nil
	case *Choice:
		return m.firstUnknown(v) != nil || v.leafCount > 4
	}
	return m.firstUnknown(v) != nil
}

// outOfSteps names the bound of a root, which also ends a helper that has run out of its own.
var outOfSteps = pastBound(MaxSteps, "steps")

// refusal says why a call is not to be followed at all, or returns "".
func (m *Machine) refusal(fn *ir.Func, args []Value) string {
	if m.frame == nil {
		return ""
	}
	if m.frame.depth >= MaxDepth {
		return pastBound(MaxDepth, "calls inside calls")
	}
	uncertain := 0
	for f := m.frame; f != nil && f != m.interrupted; f = f.caller {
		if f.fn == fn && f.open < m.open {
			uncertain++
		}
	}
	// Recursion that an unknown condition ends is followed only while there is known data to use up.
	if uncertain > maxRecursion || uncertain > 0 && !fn.Unit.Library && !slices.ContainsFunc(args, m.isKnownData) {
		return "recursion whose end is not known"
	}
	return ""
}

func (m *Machine) isKnownData(v Value) bool {
	switch v := v.(type) {
	case *Interface:
		return m.isKnownData(v.Value)
	case *Struct, *Slice, *Map, *Pointer:
		return true
	}
	return false
}

// promises reports whether following a helper may teach anything: it has data among its results, or is given memory that is known.
func (m *Machine) promises(fn *ir.Func, closure *Closure, args []Value) bool {
	isData := func(t *ir.Type) bool {
		t = t.Deref()
		return t.Package == "" && t.Name != "error" || t.Package != "" && (t.Kind != ir.Struct && t.Kind != ir.Interface || m.program.Has(t.Package))
	}
	return closure != nil || slices.ContainsFunc(args, m.isKnownData) || slices.ContainsFunc(fn.Code().Signature.Detail().Results, isData) || fn.Uses() != nil
}

// giveUp treats a function that has code as if it had none.
func (m *Machine) giveUp(fn *ir.Func, closure *Closure, args []Value, cause string) Value {
	result := m.Unknown(cause)
	if m.program.LeadsToGoal(fn) && !fn.Unit.Library && !m.program.Barren(fn) {
		m.Emit(Missed{fn, result.Why})
	}
	m.skip(fn)
	if closure != nil {
		m.Escape(closure.captured...)
	}
	m.Escape(exposedArgs(fn, args)...)
	return result
}

// enter runs the body of a function and returns its results.
func (m *Machine) enter(fn *ir.Func, closure *Closure, types []*ir.Type, args []Value) Value {
	code := fn.Code()
	f := &frame{fn: fn, code: code, caller: m.frame, open: m.open, slots: make([]cell, code.Slots), serial: m.serial + 1, types: typeScope{code.TypeParams, types}}
	f.stack = &Stack{Func: fn, Call: m.site, Caller: m.Stack()}
	if f.caller != nil {
		f.depth = f.caller.depth + 1
	}
	f.inFramework = fn.Unit.Library && m.program.Has(fn.Unit.Path)
	for i := range f.slots {
		f.slots[i].serial, f.slots[i].kind = m.next(), localCell
	}
	f.verdict.kind = localCell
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
	if code.DefersRecover {
		m.runRecovering(f)
	} else {
		m.region(&target{op: ir.OpReturn}, func() { m.exec(code.Body) })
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

// runRecovering runs a body that may stop at any point, and return all the same.
// So each place that it writes to may be left with any value that it has had.
func (m *Machine) runRecovering(f *frame) {
	var writes []write
	outer, start := m.recovery, m.next()
	m.recovery = &writes
	m.fork(m.newCondition(), func() Value {
		m.region(&target{op: ir.OpReturn}, func() { m.exec(f.code.Body) })
		return nil
	}, func() Value {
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
	if m.recovery = outer; outer != nil {
		*outer = append(*outer, writes...)
	}
}

func (m *Machine) runDeferred(f *frame) {
	for _, d := range slices.Backward(f.deferred) {
		call := func() { m.Call(d.call[0], d.call[1:]...) }
		if m.isMany(d.due.serial) && d.due.value != (Zero{}) {
			m.repeat(call)
		} else {
			m.If(d.due.value, func() Value { call(); return nil }, nothing)
		}
	}
}

// Method returns a method of a value of interface type, with its receiver bound. The interface's type may be nil.
func (m *Machine) Method(v Value, iface *ir.Type, name string) Value {
	return m.each(v, func(v Value) Value {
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
			if id := iface.QualifiedName() + "." + name; m.program.callee(id).builtin != nil {
				return &Func{ID: id, Receiver: v}
			}
		}
		u := m.Derived(v)
		if u.NonZero = true; iface != nil && m.program.Has(iface.Package) {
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
	for _, field := range method.Path {
		if t = field.Type; addressed {
			v = m.Address(v, field.Name)
		} else {
			v = m.Field(v, field.Name)
		}
		if t.Kind == ir.Pointer || t.Kind == ir.Interface {
			if addressed {
				v = m.Load(v)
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
	return m.mapChoice(results, func(results Value) Value {
		switch results := results.(type) {
		case Tuple:
			if i < len(results) {
				return m.resolve(results[i])
			}
		case Zero:
			return results
		}
		return m.Derived(results)
	})
}
