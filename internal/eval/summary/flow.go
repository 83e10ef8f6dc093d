package summary

import (
	"slices"

	"github.com/toolvet/toolvet/internal/eval/ir"
)

// A contact says how closely a value touches the memory of the variable in question.
type contact uint8

const (
	apart    contact = iota
	enclosed         // it holds a reference, but only inside a value that other code is trusted not to write through
	holds            // it points to other memory, which holds a reference
	touches          // it may point into that memory, so that a store through it is a write
)

// An outcome is what a function does with the references that it starts with.
type outcome struct {
	writes bool
	// returned is the contact of its results.
	returned contact
	// storedIn lists the parameters through which it stores them, and passedTo those that it calls with them.
	storedIn, passedTo []int
	// stored and passed are the closest contacts of what it stores there and passes on.
	stored, passed contact
}

// A parameter is the start of a flow whose outcome serves for every call of the function.
type parameter struct {
	fn      *ir.Func
	index   int
	contact contact
}

// A flow follows some references through the graph of one function.
type flow struct {
	*Analysis
	outcome

	memory   *memory
	fn       *ir.Func
	graph    *graph
	contacts map[*vertex]contact
	holders  map[*vertex]contact
	// variable is the vertex of the variable in question, if the flow starts there.
	variable *vertex
}

func (a *Analysis) newFlow(m *memory, fn *ir.Func) *flow {
	if a.graphs[fn] == nil {
		a.graphs[fn] = newGraph(fn)
	}
	return &flow{Analysis: a, memory: m, fn: fn, graph: a.graphs[fn], contacts: make(map[*vertex]contact), holders: make(map[*vertex]contact)}
}

// finish returns the outcome of all that has been reached.
func (f *flow) finish() *outcome {
	results := f.graph.top.results()
	for i := range results {
		f.returned = max(f.returned, f.contacts[&results[i]])
		if f.graph.top.code.Boxed[i] && f.contacts[&results[i]] > enclosed {
			f.returned = touches
		}
	}
	result := f.outcome
	return &result
}

// reach notes that a vertex has a contact, and follows that onwards.
func (f *flow) reach(v *vertex, c contact) {
	if v != nil {
		c = f.memory.contactAs(v.typ, c)
	}
	if v == nil || f.writes || f.contacts[v] >= c || !f.memory.isReachableFrom(v.typ) {
		return
	}
	f.contacts[v] = c
	if c == touches && slices.ContainsFunc(v.stores, f.memory.has) {
		f.writes = true
	}
	for _, e := range v.edges {
		switch e.kind {
		case copied:
			f.reach(e.to, c)
		case wrapped:
			f.reach(e.to, min(c, holds))
		case loaded:
			if c == enclosed {
				f.reach(e.to, c)
			} else if v != f.variable || f.memory.refers {
				f.reach(e.to, touches)
			}
		case stored:
			f.storeIn(e.to, min(c, holds))
		}
	}
	for _, call := range v.argumentOf {
		for i, arg := range call.args {
			if arg == v {
				f.pass(call, i, c)
			}
		}
	}
}

// storeIn notes that a reference is put in the memory that a vertex points to.
func (f *flow) storeIn(v *vertex, c contact) {
	if v == nil || f.holders[v] >= c {
		return
	}
	f.holders[v] = c
	if v.global && v != f.variable {
		f.lose(c)
	}
	if i := indexOf(f.graph.top.parameters(), v); i >= 0 {
		f.storedIn, f.stored = append(f.storedIn, i), max(f.stored, c)
	}
	f.reach(v, c)
	for _, other := range v.aliases {
		f.storeIn(other, c)
	}
}

// lose notes that references go where they are not followed: into another variable, or to code that is not known.
func (f *flow) lose(c contact) { f.writes = f.writes || c > enclosed }

func indexOf(list []vertex, v *vertex) int {
	for i := range list {
		if &list[i] == v {
			return i
		}
	}
	return -1
}

// pass follows one argument of a call.
func (f *flow) pass(c *call, index int, contact contact) {
	switch callee := c.callee.origin(); {
	case c.id != "":
		f.callDeclared(c, c.id, index, contact)
	case c.method != "":
		f.callMethod(c, index, contact)
	case callee != nil && f.candidates(callee.typ) != nil:
		for _, fn := range f.candidates(callee.typ) {
			f.callCandidate(c, fn, index, contact)
		}
	default:
		f.callValue(c.callee, contact)
	}
}

// callCandidate follows an argument into a function that a function value may be.
func (f *flow) callCandidate(c *call, fn *ir.Func, index int, contact contact) {
	receivers := fn.Code().Params - len(c.args)
	o := f.summary(f.memory, parameter{fn, receivers + index, contact})
	if receivers > 0 && o.storedIn != nil || o.passedTo != nil {
		f.writes = f.writes || o.writes
		f.lose(max(o.stored, o.passed))
		return
	}
	f.apply(c, o)
}

func (f *flow) callDeclared(c *call, id string, index int, contact contact) {
	switch fn, access := f.program.Callee(id); {
	case fn != nil && fn.Code().Params == len(c.args):
		f.apply(c, f.summary(f.memory, parameter{fn, index, contact}))
	case access.Described && (!slices.Contains(access.Changes, index) || access.Shallow && contact < touches):
		f.reach(c.result, contact)
		for _, changed := range access.Changes {
			if access.Keeps && changed < len(c.args) {
				f.storeIn(c.args[changed], min(contact, holds))
			}
		}
	default:
		f.lose(contact)
	}
}

// callMethod follows an argument into each method that a call through an interface may reach.
func (f *flow) callMethod(c *call, index int, contact contact) {
	methods := slices.DeleteFunc(slices.Clone(f.program.MethodsNamed(c.method)), func(fn *ir.Func) bool {
		return fn.Code().Params != len(c.args)
	})
	for _, fn := range methods {
		f.callDeclared(c, fn.ID, index, contact)
	}
	// These are the methods of the standard library's interfaces that promise only to read.
	onlyReads := c.method == "Write" && index == 1 || c.method == "Error" || c.method == "String"
	if len(methods) == 0 && !onlyReads {
		f.lose(contact)
	}
}

// callValue notes that a function value is called with some of the references.
func (f *flow) callValue(callee *vertex, c contact) {
	callee = callee.origin()
	switch {
	case callee == nil:
		f.lose(c)
	case callee.literal != nil:
		for i, t := range callee.literal.code.Signature.Detail().Params {
			if f.memory.isReachableFrom(t) {
				f.reach(&callee.literal.parameters()[i], f.memory.contactAs(t, c))
			}
		}
	case indexOf(f.graph.top.parameters(), callee) >= 0:
		f.passedTo, f.passed = append(f.passedTo, indexOf(f.graph.top.parameters(), callee)), max(f.passed, c)
	default:
		f.lose(c)
	}
}

// apply gives a call the outcome of its callee.
func (f *flow) apply(c *call, o *outcome) {
	f.writes = f.writes || o.writes
	f.reach(c.result, o.returned)
	for _, i := range o.storedIn {
		f.storeIn(c.args[i], o.stored)
	}
	for _, i := range o.passedTo {
		f.callValue(c.args[i], o.passed)
		f.reach(c.result, o.passed) // by way of what that function returns
	}
}

// summary returns what a function does with one parameter.
func (a *Analysis) summary(m *memory, p parameter) *outcome {
	if known := m.summaries[p]; known != nil {
		return known
	}
	// A recursive call is taken to return what it is given. Anything else that it does, this call is about to be seen to do.
	m.summaries[p] = &outcome{returned: p.contact}
	a.depth++
	a.provisional = append(a.provisional, p)
	first := len(a.provisional)
	f := a.newFlow(m, p.fn)
	if m.isReachableFrom(parameterType(p)) {
		f.reach(&f.graph.top.parameters()[p.index], m.contactAs(parameterType(p), p.contact))
	}
	result := f.finish()
	if result.writes { // the functions in between were judged by an assumption that has proved wrong
		for _, other := range a.provisional[first:] {
			if !m.summaries[other].writes {
				delete(m.summaries, other)
			}
		}
		a.provisional = a.provisional[:first]
	}
	a.depth--
	if a.depth == 0 {
		a.provisional = a.provisional[:0]
	}
	m.summaries[p] = result
	return result
}

// parameterType returns nil for a receiver, whose type the signature lacks.
func parameterType(p parameter) *ir.Type {
	code := p.fn.Code()
	declared := code.Signature.Detail().Params
	if i := p.index - (code.Params - len(declared)); i >= 0 {
		return declared[i]
	}
	return nil
}
