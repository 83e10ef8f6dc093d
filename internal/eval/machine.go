package eval

import (
	"fmt"
	"slices"

	"github.com/toolvet/toolvet/internal/eval/ir"
)

// The bounds of an evaluation. What lies past one is unknown, and its [Why] names the bound.
const (
	MaxSteps      = 20_000_000 // for one root and all that it calls
	MaxHelper     = 400_000    // steps for a call that does not lead to the model, and may give something that does
	HeavySteps    = 1_000_000  // steps for a call that leads to the model, past which it is worth making only once
	maxRepeated   = 1_000_000  // steps for all the long calls of one such function, after which callbacks do not follow it
	minRepeated   = 100_000    // steps for a call to be long
	maxIdleHelper = 4_000      // steps for any other call
	MaxBarren     = 60_000     // steps for a call of a function that is [Program.Barren], and all that it calls
	maxCallback   = 10_000     // steps for such a call, when code that is not followed makes it
	MaxDepth      = 64         // calls inside calls
	MaxRounds     = 100_000    // of a loop whose condition is known
	MaxString     = 1 << 20    // bytes
	MaxList       = 100_000    // elements
	maxLeaves     = 64         // values that one may be among
	maxWidenings  = 12         // tries at the steady state of a loop
	maxRecursion  = 12         // calls of one function inside itself, where a condition that is not known decides
)

// A Machine evaluates code. It is not safe for concurrent use.
type Machine struct {
	program *Program
	model   *Model
	frame   *frame
	site    Site // the last place in the program's own code that was reached

	// dead says that the current path has ended, or has jumped. Nothing has an effect until a fork or a target revives it.
	dead bool
	// exceeded names the bound that has been passed. The nearest helper is then abandoned, or else the root.
	exceeded string

	steps, limit int
	rootLimit    int    // limit, outside any helper
	serial       int    // counts what is allocated, so that age can be compared
	stamp        int    // marks what one traversal has seen
	pairs        []pair // scratch space for [Machine.combine]
	idleWalker   *walker
	journal      []write
	open         int // forks and loops in progress, and paths that have jumped and not yet arrived
	events       []Event

	loops    [][2]int // the serials of what finished loops allocated, each of which stands for many
	accesses []access
	watching int // accesses to cells older than this are logged
	recovery *[]write

	// interrupted is the frame in which the running callback was handed over. What runs above it is no part of that call.
	interrupted *frame
	rerunSteps  int // that callbacks have taken, in this root, after their first run
	inCallback  bool

	globals    map[string]*global
	skipped    []skip
	root       *ir.Func
	starting   bool    // variables are being initialized, and init functions run
	owner      *global // the variable whose initializer is running
	postponed  []Value // callbacks that wait for the end of start-up
	probing    string  // the variable whose users are being tried
	detached   int     // the serial at which code began to run at some later time; see [Machine.Later]
	observer   Observer
	kept       []Value // what frameworks were given, while probing
	callbacks  map[Value]*callback
	calledBack map[*ir.Func]bool // the code of the callbacks that are in progress
	costly     map[*ir.Func]int  // the budget that each was too costly for
	wasted     map[*ir.Func]int  // the steps that each has taken to give results that are not known
	turns      map[*ir.Func]turn
	supposed   map[string]Value
}

// An Event is something that happened on some path. Those of a round or a call that is abandoned are dropped.
type Event any

// Entered is the event that a function which leads to the model was followed.
type Entered struct{ Func *ir.Func }

// Missed is the event that such a function was not, so that what it does is not known.
type Missed struct {
	Func *ir.Func
	Why  *Why
}

// Heavy is the event that one call of such a function took more than [HeavySteps].
type Heavy struct{ Func *ir.Func }

// Spared is the event that one was not followed, at the word of [Model.Spare].
type Spared struct{ Func *ir.Func }

// Exposed returns the types of which a value has reached code that is not followed, and that may call its methods.
func (m *Machine) Exposed() (names []string) {
	for _, s := range m.skipped {
		if s.fn == nil {
			names = append(names, s.typeName)
		}
	}
	return names
}

// Emit records an event.
func (m *Machine) Emit(e Event) { m.events = append(m.events, e) }

// Events returns the events so far.
func (m *Machine) Events() []Event { return m.events }

// Program returns the program that the machine runs.
func (m *Machine) Program() *Program { return m.program }

// Site returns the last place in the program's own code that was reached.
func (m *Machine) Site() Site { return m.site }

// Stack returns the calls in progress.
func (m *Machine) Stack() *Stack {
	if m.frame == nil {
		return nil
	}
	return m.frame.stack
}

// Starting reports whether variables are being initialized, or init functions run.
func (m *Machine) Starting() bool { return m.starting || m.owner != nil }

// Dead reports whether the current path has ended.
func (m *Machine) Dead() bool { return m.dead }

// Spend counts the work that a builtin does.
func (m *Machine) Spend(steps int) { m.steps += steps }

// Unknown returns an unknown value that is lost here, for the given cause, and that may refer to what the given values do.
func (m *Machine) Unknown(what string, reach ...Value) *Unknown {
	return m.newUnknown(&Why{Site: m.site, What: what}, reach)
}

// PastBound returns the unknown value that stands for what is past a bound.
func (m *Machine) PastBound(limit int, unit string, reach ...Value) *Unknown {
	return m.Unknown(pastBound(limit, unit), reach...)
}

func pastBound(limit int, unit string) string {
	return fmt.Sprintf("toolvet's bound of %d %s", limit, unit)
}

func (m *Machine) newUnknown(why *Why, reach []Value) *Unknown {
	m.lose(reach...)
	u := &Unknown{Why: why, serial: m.next()}
	for _, v := range reach {
		if mayRefer(v) {
			u.reach = append(u.reach, v)
		}
	}
	return u
}

func mayRefer(v Value) bool {
	switch v := v.(type) {
	case nil, Zero, *Const, absent:
		return false
	case *Unknown:
		return v.reach != nil || v.Watcher != nil
	}
	return true
}

// Computed returns the unknown result of an operation on values that are not all known. It refers to nothing.
func (m *Machine) Computed(operands ...Value) *Unknown {
	for _, v := range operands {
		if u := m.firstUnknown(v); u != nil {
			return &Unknown{Why: u.Why, Source: u.Source, serial: m.next()}
		}
	}
	if slices.ContainsFunc(operands, func(v Value) bool { _, ok := v.(*Choice); return ok }) {
		return m.Unknown("a condition that is decided at run time")
	}
	return m.Unknown("an operation that toolvet does not follow")
}

// Derived is like [Machine.Computed], for a result that may be, or refer to, any of the operands.
func (m *Machine) Derived(operands ...Value) *Unknown {
	m.lose(operands...)
	u := m.Computed(operands...)
	for _, v := range operands {
		if mayRefer(v) {
			u.reach = append(u.reach, v)
		}
	}
	return u
}

func (m *Machine) firstUnknown(v Value) *Unknown {
	switch v := v.(type) {
	case *Unknown:
		return v
	case *Interface:
		return m.firstUnknown(v.Value)
	case *Choice:
		if u := m.firstUnknown(v.Yes); u != nil {
			return u
		}
		return m.firstUnknown(v.No)
	}
	return nil
}

// Cause returns why a value is not known.
func (m *Machine) Cause(v Value) *Why {
	if choice, ok := v.(*Choice); ok && m.firstUnknown(v) == nil && choice.cond.site != nil {
		return &Why{Site: *choice.cond.site, What: "a condition that is decided at run time"}
	}
	return m.Computed(v).Why
}

func (m *Machine) next() int {
	m.serial++
	return m.serial
}

// exceed ends the current path because of a bound.
func (m *Machine) exceed(limit int, unit string) {
	if m.exceeded == "" {
		m.exceeded = pastBound(limit, unit)
	}
	m.dead = true
}

// A checkpoint is a state that the machine can go back to.
type checkpoint struct {
	journal, events, skipped, open int
	frame                          *frame
	paths                          []int // of each target of the frame
}

func (m *Machine) checkpoint() checkpoint {
	c := checkpoint{journal: len(m.journal), events: len(m.events), skipped: len(m.skipped), open: m.open, frame: m.frame}
	if m.frame != nil {
		for _, t := range m.frame.targets {
			c.paths = append(c.paths, len(t.paths))
		}
	}
	return c
}

// forgetSince drops the events and the jumps since a checkpoint. It leaves the cells alone.
func (m *Machine) forgetSince(c checkpoint) {
	m.events, m.open, m.frame = m.events[:c.events], c.open, c.frame
	for i, n := range c.paths {
		m.frame.targets[i].paths = m.frame.targets[i].paths[:n]
	}
}

// Try runs some code, and then puts everything back as it was. It returns the bound that was passed, or "".
func (m *Machine) Try(steps int, run func()) (exceeded string) {
	before, limit, site, dead, wasExceeded := m.checkpoint(), m.limit, m.site, m.dead, m.exceeded
	spent, rootLimit := m.steps, m.rootLimit
	defer func() { m.rootLimit = rootLimit + m.steps - spent }()
	m.open++
	m.limit, m.rootLimit, m.dead, m.exceeded = m.steps+steps, m.steps+steps, false, ""
	run()
	exceeded = m.exceeded
	m.undoTo(before.journal)
	m.forgetSince(before)
	m.skipped = m.skipped[:before.skipped]
	m.limit, m.site, m.dead, m.exceeded = limit+m.steps-spent, site, dead, wasExceeded
	return exceeded
}

// Run evaluates a function as a root: with unknown arguments, after start-up, and perhaps after
// any other function that its package offers. It calls before, unless that is nil, and finish with the results, and then
// puts the machine back as start-up left it. It returns the bound that was passed, or "".
func (m *Machine) Run(root *ir.Func, before func(), finish func(results Value)) (exceeded string) {
	return m.Try(MaxSteps, func() {
		m.root, m.rerunSteps = root, 0
		clear(m.turns)
		defer func() { m.root = nil }()
		for _, g := range m.globals {
			g.used = false
		}
		if before != nil {
			before()
		}
		var results Value = Zero{}
		if root != nil {
			if m.program.Barren(root) {
				m.limit, m.rootLimit = m.steps+MaxHelper/4, m.steps+MaxHelper/4
			}
			results = m.CallAlone(root)
		}
		finish(results)
	})
}

// CallAlone calls a function with unknown arguments, or gives the value of a variable.
func (m *Machine) CallAlone(fn *ir.Func) Value {
	m.site = Site{Func: fn, Pos: fn.Pos}
	if fn.Role == ir.Variable {
		return m.Load(m.global(fn.ID, false))
	}
	code := fn.Code()
	why := &Why{Site: m.site, What: "a parameter of " + fn.Name, Parameter: true}
	args := make([]Value, code.Params)
	for i := range args {
		args[i] = m.newUnknown(why, nil)
	}
	left := m.rootLimit - m.steps
	results := m.enter(fn, nil, nil, args)
	if left-(m.rootLimit-m.steps) > HeavySteps {
		m.Emit(Heavy{fn})
	}
	return results
}

// Revive makes the path go on after the program has ended on it, so that its state can be looked at.
func (m *Machine) Revive() {
	m.dead, m.exceeded, m.limit = false, "", max(m.limit, m.steps+MaxSteps/4)
	m.rootLimit = m.limit
}

// Exceeded returns the bound that has been passed, or "".
func (m *Machine) Exceeded() string { return m.exceeded }

// Suppose runs some code in which each unknown value of the given struct or interface type is taken to be v.
func (m *Machine) Suppose(t *ir.Type, v Value, run func()) {
	m.supposed[t.ID()] = v
	defer delete(m.supposed, t.ID())
	run()
}
