package eval

import (
	"go/types"
	"maps"
	"slices"
)

// The bounds of an evaluation. What lies past one is unknown.
const (
	maxSteps       = 3_000_000 // for one function and all that it calls
	maxHelperSteps = 100_000   // for one call of a mere helper
	maxDepth       = 16        // calls inside calls
	maxIterations  = 1000      // of a loop with a known condition
	maxRounds      = 8         // in search of a loop's steady state
	maxString      = 1 << 20   // bytes
	maxList        = 20_000    // elements
)

// A frame is one call in progress.
type frame struct {
	fn       *Func // for a literal, the declaration that holds it
	slots    []*pointer
	types    map[string]typeValue
	targets  []*target
	deferred [][]Value // each a function and its arguments
	failed   bool      // some path gave up with an error
	depth    int
	call     Site   // where the caller called it
	caller   *frame // nil at the bottom
	maker    *frame // for a literal, the frame that made it
}

// A typeValue is a type argument, with type parameters replaced.
type typeValue struct {
	typ   types.Type // nil if it is not known, or not visible from this package
	arg   *TypeArg   // where it was written
	param bool       // a caller may know it
}

type global struct {
	address *pointer
	loader  string // the ID of the function that first read it
	mutable bool
}

// A machine evaluates one function.
type machine struct {
	program *Program
	model   *Model
	entry   *Func
	frame   *frame
	site    Site

	steps, limit int
	cut          bool // some call was past a bound
	journal      []write
	globals      map[string]global
	initializing string // the ID of the variable whose initializer is running

	forks        int // unknown conditions that are open
	paramForks   int // unknown conditions so far that a caller may know
	jumps        int // paths that have left and not yet rejoined
	typeSwitches int // open clauses of type switches
	shuffles     int // open loops whose order is random

	edits    []*Unknown // the parts of unknown values that have certainly been written to
	events   []*Event
	births   []*birth
	closures []*closure
	served   map[*Unknown]map[string]*Event // by server and name, the tools that it certainly has
}

func (m *machine) spent() bool { return m.steps > m.limit }

func (p *Program) newMachine(fn *Func) *machine {
	return &machine{
		program: p, model: p.model, entry: fn, site: Site{Func: fn, node: fn.Body}, limit: maxSteps,
		globals: make(map[string]global), served: make(map[*Unknown]map[string]*Event),
	}
}

// run evaluates a declaration with unknown arguments, and records its events.
func (p *Program) run(d *declaration) {
	fn := p.lower(d)
	m := p.newMachine(fn)
	typeArgs := slices.Repeat([]typeValue{{param: true}}, len(fn.TypeParams))
	result := m.enter(fn, m.newFrame(fn, typeArgs), m.params(fn))
	if m.frame = (&frame{fn: fn}); fn.Mutable {
		m.patch(m.alloc(result))
	}

	// A literal that nothing was seen to call may be called later, as a handler or a hook.
	for i := 0; i < len(m.closures) && !m.spent(); i++ {
		if c := m.closures[i]; !c.called && c.literal.Relevant {
			m.maybe(Nil{}, func() bool { m.apply(c, m.params(c.literal)); return true })
		}
	}
	d.events, d.globals = m.finish(), slices.Collect(maps.Keys(m.globals))
}

func (m *machine) params(fn *Func) []Value {
	args := make([]Value, len(fn.Params))
	for i := range args {
		args[i] = &Unknown{Param: true, Site: m.site}
	}
	return args
}

func (m *machine) newFrame(fn *Func, typeArgs []typeValue) *frame {
	f := &frame{fn: fn, slots: make([]*pointer, fn.Slots)}
	if len(fn.TypeParams) > 0 && len(fn.TypeParams) == len(typeArgs) {
		f.types = make(map[string]typeValue)
		for i, name := range fn.TypeParams {
			f.types[name] = typeArgs[i]
		}
	}
	return f
}

// enter runs a function's body in the given frame and returns its results.
func (m *machine) enter(fn *Func, f *frame, args []Value) Value {
	if f.caller, f.call = m.frame, m.site; f.caller != nil {
		f.depth = f.caller.depth + 1
	}
	m.frame = f
	defer func(site Site, limit int) { m.frame, m.site, m.limit = f.caller, site, limit }(m.site, m.limit)
	if !fn.Relevant {
		m.limit = min(m.limit, m.steps+maxHelperSteps)
	}
	for i, slot := range fn.Params {
		f.slots[slot] = m.alloc(args[i])
	}
	for _, slot := range fn.Results {
		f.slots[slot] = m.alloc(nil)
	}
	alive := m.region(opReturn, "", func() bool { return m.exec(fn.Body) })

	for _, call := range slices.Backward(f.deferred) {
		m.maybe(Nil{}, func() bool { m.apply(call[0], call[1:]); return true })
	}

	results := make([]Value, len(fn.Results))
	for i, slot := range fn.Results {
		results[i] = m.load(f.slots[slot])
		if !alive || f.failed && i == len(results)-1 && results[i] == (Nil{}) {
			results[i] = m.unknown() // the error of a path that was dropped
		}
	}
	if len(results) == 1 {
		return results[0]
	}
	return &Tuple{results}
}

// canEnter reports whether one more call is within bounds.
func (m *machine) canEnter(fn *Func, args []Value) bool {
	within := !m.spent() && m.frame.depth < maxDepth
	m.cut = m.cut || !within
	return within && len(args) == len(fn.Params)
}

func (m *machine) running(id string) bool {
	for f := m.frame; f != nil; f = f.caller {
		if f.fn.ID == id && f.maker == nil {
			return true
		}
	}
	return false
}

// apply calls a function value.
func (m *machine) apply(callee Value, args []Value) Value {
	switch callee := callee.(type) {
	case *function:
		return m.applyFunction(callee, args)
	case *Option:
		return callee.Apply(&Call{m: m, Args: args})
	case *closure:
		if m.canEnter(callee.literal, args) {
			callee.called = true
			f := callee.frame
			f.slots, f.targets, f.deferred, f.failed, f.maker = slices.Clone(f.slots), nil, nil, false, &callee.frame
			return m.enter(callee.literal, &f, args)
		}
	}
	// A function value that takes a tool is more likely to edit it than to keep it.
	m.runCallbacks(args)
	m.patch(args...)
	if dependsOnParam(callee) {
		m.paramForks++ // a caller may know what it does
	}
	return m.unknown(callee)
}

func (m *machine) applyFunction(callee *function, args []Value) Value {
	if callee.receiver != nil {
		args = append([]Value{callee.receiver}, args...)
	}
	call := &Call{m: m, Args: args, types: callee.types}
	if builtin := m.model.builtin(callee.id); builtin != nil {
		return builtin(call)
	}
	fn := m.program.callee(callee.id)
	switch {
	case fn != nil && fn.Wrapper != nil:
		return m.model.Wrapped(call, fn.Wrapper)
	case fn != nil && m.canEnter(fn, args) && (m.forks == 0 || !m.running(fn.ID)):
		return m.enter(fn, m.newFrame(fn, callee.types), args)
	case m.model.readsOnly(callee.id):
		for _, arg := range args {
			if u, ok := arg.(*Unknown); ok {
				delete(m.served, u)
			}
		}
	case fn != nil:
		if m.patch(args...); fn.Defines && !m.spent() && m.running(fn.ID) { // it could have been followed, but for a bound
			m.giveUp(m.site)
		}
	default:
		m.handOff(args...)
	}
	return m.unknown()
}

// applyMethod calls a method of an interface, and follows it if the interface is known to hold a struct.
func (m *machine) applyMethod(name string, args []Value) Value {
	if name != "" {
		receiver := args[0]
		if _, byPointer := receiver.(*pointer); byPointer {
			receiver = m.load(receiver)
		}
		if s, ok := receiver.(*Compound); ok && s.Type != "" {
			if fn := m.program.callee(s.Type + "." + name); fn != nil {
				if fn.ByPointer {
					receiver = args[0]
				}
				return m.applyFunction(&function{id: fn.ID, types: s.types, receiver: receiver}, args[1:])
			}
		}
	}
	m.handOff(args...)
	u := m.unknown()
	u.Param = len(args) > 0 && dependsOnParam(args[0]) // a caller may know which method it is
	return u
}

// global returns the address of a package's variable, running its initializer on first use.
func (m *machine) global(id string) Value {
	if g, ok := m.globals[id]; ok {
		return g.address
	}
	address := &pointer{cell: &cell{value: m.unknown(), global: id}}
	g := global{address: address, loader: m.frame.fn.ID}
	m.globals[id] = g
	fn := m.program.variable(id)
	if fn == nil || !m.canEnter(fn, nil) {
		return address
	}
	// It ran before any function did, so no path may undo it.
	journal, initializing, forks, jumps, shuffles := m.journal, m.initializing, m.forks, m.jumps, m.shuffles
	m.journal, m.initializing, m.forks, m.jumps, m.shuffles = nil, id, 0, 0, 0
	address.cell.value = m.enter(fn, m.newFrame(fn, nil), nil)
	// Another package's switch may be set by a third, and a tool must not go missing for it.
	flag, _ := address.cell.value.(*Const)
	g.mutable = fn.Mutable || m.program.written[id] || flag != nil && flag.Kind == KindBool && fn.owner != m.entry.owner ||
		slices.ContainsFunc(m.program.writers[id], func(writer string) bool { return !m.running(writer) })
	if m.globals[id] = g; g.mutable {
		m.patch(address)
	}
	m.journal, m.initializing, m.forks, m.jumps, m.shuffles = journal, initializing, forks, jumps, shuffles
	return address
}

func (m *machine) typeArgs(args []*TypeArg) []typeValue {
	values := make([]typeValue, len(args))
	for i, arg := range args {
		if name := arg.Ref.Param(); name != "" {
			values[i] = m.frame.types[name]
			continue
		}
		v := &values[i]
		v.arg = arg
		v.typ = arg.Ref.Resolve(m.program.pass.Pkg, func(name string) types.Type {
			v.param = v.param || m.frame.types[name].param
			return m.frame.types[name].typ
		})
	}
	return values
}
