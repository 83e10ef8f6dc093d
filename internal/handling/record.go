package handling

import (
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/support/effect"
	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// A Record is what one call of a handler may do, on any of its paths. Its lists are in the order of evaluation.
//
// An argument goes by its key: its name, or a path such as "page.size" for a member of an object.
type Record struct {
	// Call is nil if the arguments were unknown.
	Call *Call
	// Options are those of a concrete call.
	Options Options

	// Reads has each place where the handler asks for an argument, declared or not.
	Reads []Read
	// Operations has each operation and each call of a library in which an argument takes part.
	// A concrete call has them only if [Options] asks, and then has those without an argument too.
	Operations []Operation
	// Joins has each place where an argument's text is put beside other text.
	Joins []Join
	// Effects has what the call does to the world.
	Effects []Effect
	// Unfollowed has the calls that may act on the world, and whose code is not read.
	Unfollowed []Unfollowed
	// Prints has the writes to standard output.
	Prints []Action
	// ClientRequests has the requests that the call sends to its client, such as one to ask the user.
	ClientRequests []Action
	// Notifications has the notifications that it sends by the name of their method.
	Notifications []Operation
	// SharedWrites has the writes to a map that outlives the call, before any lock has been taken.
	SharedWrites []Event
	// ContextReads has the values that are looked up in the context and were not put there by this call, and ContextKeys those that were.
	ContextReads []Action
	ContextKeys  []string

	// Panics has the places where a path ends in a panic, and Outcomes the ways in which the others end.
	Panics   []Event
	Outcomes []Outcome
	// ErrorReturns has the statements of a handler that return an error beside its result.
	ErrorReturns []ErrorReturn

	// Uses says, for each argument of a call with unknown arguments, what its value has reached.
	Uses map[string]*Use

	// Synchronizes says that the call has taken a lock, or used a channel. Recovers says that it has called recover.
	Synchronizes, Recovers bool
	// KeepsState says that the handler writes to memory which outlives the call.
	KeepsState bool
	// UsesScratchFiles says that it asks for a temporary file or directory, or for the user's cache.
	UsesScratchFiles bool
	// HasReplayedEffects says that a concrete call has effects that are not listed, in a function that it has not run again.
	HasReplayedEffects bool
	// ActsAfterRefusal says that it has an effect, or may, after a request to the client has failed. See [Options.ClientRefuses].
	ActsAfterRefusal bool
	// ReadsUnknownName says that it looks up an argument by a name that is not known.
	ReadsUnknownName bool
	// ReadsOptionalPart says that the call looks at a part of the request that a client need not send, such as its _meta.
	ReadsOptionalPart bool

	// Gap says why the handler was not read to its end, or is nil.
	Gap *Gap
	// HasCutResult says that a result has more parts than are described.
	HasCutResult bool
	// IsCut says that the call passed a bound, so that it is not known how it ends.
	IsCut bool
	// IsOpen says that it calls something that the function which registers the handler is given, so that a caller may know more.
	// HasOpenText says the same of some text in the target of an effect.
	IsOpen, HasOpenText bool

	// visited has where a concrete call has made an operation that the general call has recorded.
	visited []Location
	// hasAssumedSuccess says that an outside call has been taken to return no error.
	hasAssumedSuccess bool
	// repairs has the changes to a concrete call that would take it the other way at some test. See search.go.
	repairs []repair
}

// An Event is something that happens at one location.
type Event struct {
	Location
	// Conditions has the tests that the path has passed on its way there, and whose outcome is not known.
	Conditions []*Condition
	// NeedsAnswer says that the path also needs some outside call to fail, or to give a particular answer.
	// It is not set for a read or an operation.
	NeedsAnswer bool
}

// A Condition is a test whose outcome is not known, with the way that a path has taken.
type Condition struct {
	// Arguments has the keys of those that the test depends on.
	Arguments []string
	// Holds says that the tested value is true, is there, or is not empty.
	Holds bool
	// IsPresence says that the test is of whether its one argument is there.
	IsPresence bool
	// Equals is set if the test is whether its argument equals this constant.
	Equals *jsontree.Value
	// IsSetting says that the test is about something that an operator chooses, and not about an answer of a backend.
	IsSetting bool
	// IsSwitch says that the test is of a boolean or a comparison, and not of whether a value is empty.
	IsSwitch bool
	// Variable is the name of the environment variable that is tested, or "".
	Variable string
}

func (c *Condition) isLike(other *Condition) bool {
	return c.Holds == other.Holds && c.IsPresence == other.IsPresence && c.IsSetting == other.IsSetting && c.IsSwitch == other.IsSwitch &&
		c.Variable == other.Variable && slices.Equal(c.Arguments, other.Arguments) && c.Equals == nil && other.Equals == nil
}

// IsBehindUnknownGuard reports whether, in a concrete call, the path has passed a test of an argument that could
// not be evaluated. That test may refuse the argument's value, so the event is then not proved to happen.
func (e Event) IsBehindUnknownGuard(key string) bool {
	return slices.ContainsFunc(e.Conditions, func(c *Condition) bool { return slices.Contains(c.Arguments, key) })
}

// An Action is an event with a few words for what happens, as in "fmt.Println writes to standard output".
type Action struct {
	Event
	What string
}

// A Read is a handler's asking for an argument.
type Read struct {
	Event
	Key string
	// IsInMiddleware says that it is the server's middleware that asks.
	IsInMiddleware bool
}

// An Operation is one that has an argument among its operands.
type Operation struct {
	Event
	// Operator is one of the constants below, a binary operator of Go such as "/" or "<", or the ID of
	// a function whose code is not read, as in "regexp.MustCompile" and "net/url.Values.Set".
	Operator string
	// Type is the one that is asserted or decoded into, the type of the left operand, or that of the container.
	Type *ir.Type
	// Operands are in the order of the source. A method has its receiver first, and variadic arguments are one list.
	Operands []*Value
}

// The operators that are neither binary nor functions.
const (
	Assert        = "assert"         // x.(T)
	CheckedAssert = "checked assert" // v, ok := x.(T), or a case of a type switch
	Index         = "index"          // x[i], of a string, an array or a slice
	Slice         = "slice"          // x[i:j]
	Lookup        = "lookup"         // x[key], of a map that is not the arguments
	Make          = "make"           // make(T, sizes...), of a slice
	Test          = "test"           // the condition of a branch, in a concrete call
	Decode        = "decode"         // an argument is decoded into a field of type T
)

// Arguments returns the keys of the arguments that the operands are computed from.
func (op Operation) Arguments() []string {
	all := new(Value)
	for _, operand := range op.Operands {
		all.add(operand)
	}
	return all.Arguments
}

// IsOfDependency reports whether the operation is a call into another module, whose code is not read.
func (op Operation) IsOfDependency() bool {
	return strings.Contains(op.Operator, "/") && len(op.Operator) > 1 && !isStandard(packageOf(op.Operator))
}

// IsComparison reports whether the operation is one such as == or <.
func (op Operation) IsComparison() bool {
	return slices.Contains([]string{"==", "!=", "<", "<=", ">", ">="}, op.Operator)
}

// A Join is a place where an argument's text is put beside other text.
type Join struct {
	// Location is that of the operand, if IsOperand is set, and else that of the whole expression.
	Location
	Key string
	// Operand is the text that the argument has there, and Result the text that is made.
	Operand, Result Text
	// Value is the operand in the general call, which has no texts.
	Value *Value
	// IsOperand says that the location is an operand of + or of a function such as Sprintf, and Type is then its static type.
	// IsBoxed says that it is converted to an interface there.
	IsOperand, IsBoxed bool
	Type               *ir.Type
}

// IsAfter reports whether the operand directly follows one of some texts.
func (j Join) IsAfter(texts ...string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(j.Result.String(), text+j.Operand.String()) })
}

// An Effect is one thing that a call does to the world.
type Effect struct {
	Event
	Kind effect.Kind
	// Function is the ID of the one that does it.
	Function string
	// Method is that of an HTTP request, or "" if it is not known.
	Method string
	// Target is the URL, the path, the address or the statement. A command has its Words instead.
	Target Text
	Words  []Text
	// Arguments has the keys of all that reach the effect, in a header or a body too. InTarget has those
	// in its target or words, less any that url.Values has encoded.
	Arguments, InTarget []string
	// IsConfined says that its path cannot leave a directory, and IsClause that its text is only a part of a statement.
	IsConfined, IsClause bool
}

// An Unfollowed is a call that may act on the world, and whose code is not read.
type Unfollowed struct {
	Location
	// Function is its ID, or "" for a function value that is not known.
	Function string
	// Arguments has the keys of those that it is given.
	Arguments []string
}

// An Outcome is one way in which a call returns.
type Outcome struct {
	// Event is the return statement, as far as that is known.
	Event
	Kind OutcomeKind
	// Result is the result of the protocol, such as a *CallToolResult. It is nil if the handler has none.
	Result *Value
	// Output is the value that the framework encodes for the handler. It is nil if the handler has none.
	Output *Value
	// Error is set for a [Failure].
	Error *Value
}

// An ErrorReturn is a statement that returns an error.
type ErrorReturn struct {
	Event
	Error *Value
}

// An OutcomeKind says how a call ends.
type OutcomeKind uint8

// The kinds of outcome.
const (
	Success     OutcomeKind = iota // it may succeed
	ErrorResult                    // it returns a result that is marked as an error
	Failure                        // it returns an error
	NoResult                       // it returns nil and no error, where the framework needs a result
)

// A Use says what the value of one argument has reached.
type Use struct {
	// IsUsed says that it reaches an outside call or a successful result, or decides which of those there are.
	IsUsed bool
	// IsStored says that it is put in memory that outlives the call, in a channel or in a context.
	IsStored bool
	// IsLogged says that it reaches a log.
	IsLogged bool
	// IsTested says that it is tested for its bounds or for being empty.
	IsTested bool
}

// A Gap is a reason why a handler was not read to its end.
type Gap struct {
	Location
	Cause string
}

// MaySucceed reports whether some path of the call succeeds, or may.
func (r *Record) MaySucceed() bool {
	return r.IsCut || slices.ContainsFunc(r.Outcomes, func(o Outcome) bool { return o.Kind == Success })
}

// IsRead reports whether the call asks for an argument.
func (r *Record) IsRead(key string) bool {
	_, isRead := r.FirstRead(key)
	return isRead
}

// FirstRead returns where the call first asks for an argument, and whether it does.
func (r *Record) FirstRead(key string) (Location, bool) {
	if i := slices.IndexFunc(r.Reads, func(read Read) bool { return read.Key == key }); i >= 0 {
		return r.Reads[i].Location, true
	}
	return Location{}, false
}

// PanicAt returns the panic at a location, and whether the call has one there.
func (r *Record) PanicAt(at Location) (Event, bool) {
	if i := slices.IndexFunc(r.Panics, func(e Event) bool { return e.Is(at) }); i >= 0 {
		return r.Panics[i], true
	}
	return Event{}, false
}

// EffectsAt returns the effects at a location. There are several if their text depends on a setting.
func (r *Record) EffectsAt(at Location) []Effect {
	return slices.DeleteFunc(slices.Clone(r.Effects), func(e Effect) bool { return !e.Is(at) })
}

// OperationAt returns the first operation that is the same one of the source as another, and whether the call has it.
func (r *Record) OperationAt(other Operation) (Operation, bool) {
	if i := slices.IndexFunc(r.Operations, func(op Operation) bool { return op.Operator == other.Operator && op.Is(other.Location) }); i >= 0 {
		return r.Operations[i], true
	}
	return Operation{}, false
}

// Ends returns the outcomes of one kind.
func (r *Record) Ends(kind OutcomeKind) []Outcome {
	return slices.DeleteFunc(slices.Clone(r.Outcomes), func(o Outcome) bool { return o.Kind != kind })
}

// AreAlternatives reports whether some value that the call hands on is either one argument or any of some others.
func (r *Record) AreAlternatives(key string, others []string) bool {
	var handedOn []*Value
	for _, op := range r.Operations {
		handedOn = append(handedOn, op.Operands...)
	}
	for _, o := range r.Outcomes {
		handedOn = append(handedOn, o.Result, o.Output)
	}
	isMadeOf := func(v *Value, keys ...string) bool {
		return len(v.Arguments) == 1 && v.Texts == nil && slices.Contains(keys, v.Arguments[0])
	}
	isOther := func(v *Value) bool { return isMadeOf(v, others...) }
	for _, whole := range handedOn {
		for _, v := range whole.All() {
			if slices.ContainsFunc(v.Alternatives, func(v *Value) bool { return isMadeOf(v, key) }) && slices.ContainsFunc(v.Alternatives, isOther) {
				return true
			}
		}
	}
	return false
}
