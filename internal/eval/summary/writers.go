package summary

import (
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/eval/ir"
)

// A Program is the code to analyse.
type Program interface {
	// Callee returns the code that runs for a call of a declared function, or else what is known of it.
	Callee(id string) (*ir.Func, Access)
	// Users returns the functions and variables that mention an ID.
	Users(id string) []*ir.Func
	// Declares reports whether a package is among the program's own, all of whose code is in sight.
	Declares(path string) bool
	// IsDefinition reports whether a type is a library's for a tool or a schema, whose parts libraries only read.
	IsDefinition(t *ir.Type) bool
	// IsImmutable reports whether a type is a library's whose values never change once they are made.
	IsImmutable(t *ir.Type) bool
	// MethodsNamed returns the methods that have a name, and MethodUsers the functions that mention any of that name.
	MethodsNamed(name string) []*ir.Func
	MethodUsers(name string) []*ir.Func
}

// An Access says what a function that has no code does with its arguments. Its result may refer to any of them.
type Access struct {
	// Described is false if it may do anything.
	Described bool
	// Changes lists the arguments that it writes through, and Keeps says that it stores the others there.
	Changes []int
	Keeps   bool
	// Shallow says that it changes only the elements of those, and nothing that they refer to.
	Shallow bool
}

// An Analysis keeps what has been learned of a program. It is not safe for concurrent use.
type Analysis struct {
	program  Program
	graphs   map[*ir.Func]*graph
	memories map[string]*memory // by the IDs of the types that they are made from

	ofType map[string][]*ir.Func // see [Analysis.candidates]
	// provisional lists the summaries that may rest on those in progress, and depth counts the latter.
	provisional []parameter
	depth       int
}

// New returns the analysis of a program.
func New(program Program) *Analysis {
	return &Analysis{program: program, graphs: make(map[*ir.Func]*graph), memories: make(map[string]*memory), ofType: make(map[string][]*ir.Func)}
}

// Writers returns the functions that may change a package variable, or any memory that it refers to.
//
// A function that only calls one of them is not listed. One that returns a reference is, if some caller writes through it.
func (a *Analysis) Writers(variable *ir.Func) []*ir.Func {
	// Until something writes to the variable, its interfaces hold what they started with.
	if boxed := boxedAtFirst(variable); boxed != nil && a.search(variable, boxed) == nil {
		return nil
	}
	return a.search(variable, nil)
}

func (a *Analysis) search(variable *ir.Func, boxed []*ir.Type) []*ir.Func {
	s := &search{Analysis: a, variable: variable, boxed: boxed, flows: make(map[*ir.Func]*flow), givers: make(map[*ir.Func][]*ir.Func)}
	for _, fn := range a.program.Users(variable.ID) {
		switch use, isUsed := fn.UseOf(variable.ID); {
		case use.Assigns:
			s.blame(fn)
		case isUsed:
			f := s.flowOf(fn)
			f.reach(f.variable, touches)
			s.conclude(f)
		}
	}
	return s.writers
}

// A search finds the writers of one variable.
type search struct {
	*Analysis

	variable *ir.Func
	boxed    []*ir.Type // see [memory]
	flows    map[*ir.Func]*flow
	// givers has, for a function, those that hand it a reference.
	givers  map[*ir.Func][]*ir.Func
	handed  map[*ir.Func]handover
	writers []*ir.Func
}

// A handover is how much of a function's outcome its callers have been told of.
type handover struct {
	returned, stored, passed contact
	storedIn, passedTo       int
}

func (s *search) flowOf(fn *ir.Func) *flow {
	if s.flows[fn] == nil {
		t := s.variable.Code().Signature.Detail().Results[0]
		ids := []string{t.ID()}
		for _, dynamic := range s.boxed {
			ids = append(ids, dynamic.ID())
		}
		key := strings.Join(ids, ";")
		if s.memories[key] == nil {
			s.memories[key] = newMemory(t, s.boxed, s.program)
		}
		f := s.newFlow(s.memories[key], fn)
		f.variable, s.flows[fn] = f.graph.globals[s.variable.ID], f
	}
	return s.flows[fn]
}

func (s *search) blame(fn *ir.Func) {
	if slices.Contains(s.writers, fn) {
		return
	}
	s.writers = append(s.writers, fn)
	for _, giver := range s.givers[fn] {
		s.blame(giver)
	}
}

// conclude blames a function that writes, or else follows the references that it hands on to its callers.
func (s *search) conclude(f *flow) {
	o := f.finish()
	if o.writes {
		s.blame(f.fn)
		return
	}
	now := handover{o.returned, o.stored, o.passed, len(o.storedIn), len(o.passedTo)}
	if now == s.handed[f.fn] {
		return
	}
	if s.handed == nil {
		s.handed = make(map[*ir.Func]handover)
	}
	s.handed[f.fn] = now
	users, method := s.program.Users(f.fn.ID), ""
	if f.fn.Role == ir.MethodFunc {
		method = ir.LastName(f.fn.ID)
		users = s.program.MethodUsers(method)
	}
	for _, user := range users {
		s.handOver(f.fn, method, o, user)
	}
}

// handOver follows into one user what a function hands on. The user may call it, take it as a value, or read it if it is a variable.
func (s *search) handOver(giver *ir.Func, method string, o *outcome, user *ir.Func) {
	f := s.flowOf(user)
	isGiven := false
	for _, c := range f.graph.calls {
		isCall := c.id == giver.ID || method != "" && c.method == method
		if isCall && len(c.args) == giver.Code().Params {
			f.apply(c, o)
			isGiven = true
		}
	}
	if v := f.graph.globals[giver.ID]; v != nil {
		f.reach(v, min(o.returned, holds))
		isGiven = true
	}
	for _, v := range f.graph.funcs[giver.ID] {
		f.reach(v, min(max(o.returned, o.stored, o.passed), holds))
		isGiven = true
	}
	if !isGiven {
		return
	}
	s.givers[user] = append(s.givers[user], giver)
	if slices.Contains(s.writers, user) {
		s.blame(giver)
	}
	s.conclude(f)
}
