package handling

import (
	"slices"

	"github.com/toolvet/toolvet/internal/bounds"
	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
)

// A presence says whether a call has an argument.
type presence uint8

const (
	perhaps  presence = iota
	absent            // it is left out
	present           // it has any value of its type
	filled            // it has a value that is not zero
	mistyped          // it has a type that the schema rules out
)

// A scenario is a kind of call.
type scenario struct {
	// isGeneral marks the first call, in which anything may happen and all that does is noted.
	isGeneral bool

	required, optional, undeclared presence
	// key names one argument that is as given, whatever its kind.
	key   string
	given presence
	// isConstant says that it is filled with a constant even if it is not declared.
	isConstant bool
	// omitted has further arguments that are left out, whatever their kind.
	omitted []*argument
	// noArguments says that the request has none at all, not even an empty object.
	noArguments bool
	// bare says that the request lacks the other parts that a client may leave out.
	bare bool

	// deep says to follow all that the general call has followed.
	deep bool
	// barred says to end a path where it changes the world.
	barred bool
	// cannotAsk says that a request to the client fails.
	cannotAsk bool
}

// A run is one call of a handler, and the observer of it.
type run struct {
	*subject
	scenario

	// These stand for the arguments in the handler's hands.
	arguments *eval.Map
	raw       *eval.Unknown
	bindings

	values  map[string]*argument
	byCause map[*eval.Why]*argument
	asked   []string // the keys of the arguments that were asked for, in order
	ranging

	// exceeded says that the run was cut short, so that it is not known how the call ends.
	exceeded  bool
	succeeds  bool
	panics    []spot
	unpacking *spot // where the arguments as a whole are asserted without a check, or decoded
	// assertsArguments says that they are asserted somewhere.
	assertsArguments bool
	// optionalPart names a part of the request that a client may leave out, and that the handler selects.
	optionalPart string
	// callNode is the call that is about to be made.
	callNode *ir.Node
	problems []entry.HandlerProblem

	following
	losses
	labelling
	usage
	splicing
	errorTexts
	defaults
	effectsSeen
	answers
	uriUses
	// mentions has the words that a prompt's messages call tools.
	mentions []string
}

// call calls the handler.
func (s *subject) call(sc scenario) *run {
	r := &run{subject: s, scenario: sc, values: make(map[string]*argument), byCause: make(map[*eval.Why]*argument)}
	passed := s.m.Observe(r, bounds.Handler, func() {
		if r.isGeneral {
			s.m.StartMarking()
		}
		r.arguments = r.newArgumentMap(ir.AnyType)
		r.raw = s.m.Unknown("the arguments of a call")
		r.raw.NonZero, r.raw.Watcher = true, r
		r.otherKey = r.something()
		r.refused = s.m.Flag()
		for _, name := range s.input.names { // a loop would take what is made in it for many values
			r.argument(name)
		}
		handler := s.handler
		if s.indirect {
			handler = s.m.CallBlind(handler)
		}
		results := s.m.Call(handler, r.parameters()...)
		if !s.m.Dead() {
			r.judge(results)
		}
	})
	if passed != nil {
		r.exceeded, r.lost = true, true
		s.giveUp(s.start(), passed.String())
	}
	return r
}

// cannotSucceed reports whether every call of this kind ends in an error or a panic.
func (r *run) cannotSucceed() bool { return !r.succeeds && !r.exceeded }

func (r *run) panicsAt(at spot) bool { return slices.ContainsFunc(r.panics, at.is) }

// something returns an unknown value that is not nil.
func (r *run) something() *eval.Unknown {
	u := r.m.Unknown("a part of a request")
	u.NonZero, u.Why.Outcome = true, true
	return u
}

// note adds a problem that the general call shows at once, unless it has one of the kind for the key.
func (r *run) note(code entry.HandlerCode, key string, at spot, have, want string) {
	repeated := slices.ContainsFunc(r.problems, func(q entry.HandlerProblem) bool { return q.Code == code && q.Key == key })
	if !repeated && !r.speculating {
		p := r.problem(code, key, at)
		p.Have, p.Want = have, want
		r.problems = append(r.problems, p)
	}
}

// inLibrary reports whether the code that is running is a framework's, or stands in for the standard library.
func (r *run) inLibrary() bool { return r.m.Stack() == nil || r.m.Stack().Func.Unit.Library }
