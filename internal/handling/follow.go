package handling

import (
	"fmt"
	"slices"

	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/support/bounds"
)

// This file decides how far a call follows each function that has code. There are three cases:
//
//   - A function that is given the arguments as a whole, or that makes the result, is a part of the handler.
//   - A helper is given an argument or may act on the world. All helpers share a bound, and to pass it is a gap.
//   - Any other function can only compute a value. It gets a small bound, past which its result is unknown.

// A follower is the state of one call's helpers.
type follower struct {
	// helperSteps is what they have taken so far, and isInHelper says that one is running.
	helperSteps int
	isInHelper  bool
	// isInAside says that one of the other functions is running, within its own bound.
	isInAside bool
	// isInConnector says that a function which only gets ready is running. See connect.go.
	isInConnector bool
	// isReportingError says that a function is running which has been given an error, and no argument beside that.
	isReportingError bool
	// dispatching has the IDs of the interface methods whose implementations are being tried.
	dispatching []string
}

// callCode makes a call of a function that has code.
func (r *recorder) callCode(c *eval.Call, code *ir.Func, proceed func() eval.Value) eval.Value {
	if code.Unit.Library {
		r.noteLibraryCall(c)
		return proceed()
	}
	if r.stub.Line > 0 && PlaceOf(eval.Site{Func: code, Pos: code.Pos}) == r.stub {
		r.hasReachedStub = true
		return c.Result()
	}
	r.record.Recovers = r.record.Recovers || code.Code().Recovers
	marks := c.MarksOf(c.Args...)
	r.noteBlankParameters(c, code)
	// A function literal may have captured an argument.
	isIndependent := r.sources.keysOn(marks) == nil && !r.sources.holdsWhole(marks) && code.Role != ir.Literal && c.Stack() != nil &&
		!makesResult(code) && !holdsFunction(c)
	follow := func() eval.Value { return r.follow(c, code, marks, proceed) }
	if inner := follow; isIndependent && r.program.mayAct(code) && isConnector(c, code) {
		follow = func() eval.Value { return r.followConnector(c, code, inner) }
	}
	switch {
	case !isIndependent:
	case r.isGeneral:
		return r.keepForReplay(c, code, follow)
	case r.stub.Line == 0 && !r.options.IsThorough:
		if kept := r.replayOf(code, here(r.m)); kept != nil {
			return r.replayCall(c, kept)
		}
	}
	return follow()
}

// follow follows a call as far as its kind deserves. The marks are those of its arguments.
func (r *recorder) follow(c *eval.Call, code *ir.Func, marks eval.Marks, proceed func() eval.Value) eval.Value {
	switch {
	case code.Unit.Client && !r.isGeneral && !r.isConcrete():
		r.use(marks)
		return r.opaqueResult(c, nil)
	case code.Unit.Client && r.program.mayAct(code) && isGivenRequest(c) && r.sendAll(c):
		// All that is left for a client to do with a finished request is to sign it, retry it and read the answer.
		r.use(marks)
		return r.opaqueResult(c, nil)
	case c.Stack() == nil, r.follower.isInAside, code.Role == ir.Literal, r.sources.holdsWhole(marks):
		return proceed()
	case makesResult(code):
		defer func(was bool) { r.follower.isReportingError = was }(r.follower.isReportingError)
		takesError := slices.ContainsFunc(code.Code().Signature.Detail().Params, isError)
		r.follower.isReportingError = r.follower.isReportingError || takesError && !r.isGivenArgument(c, code) && !holdsFunction(c)
		return proceed()
	case (r.follower.isReportingError || ir.LastName(code.ID) == "Error") && !r.program.mayAct(code):
		// It can only word a failure.
	case r.isGivenArgument(c, code) || r.program.mayAct(code) || holdsFunction(c) || r.Entry.MayWriteNull():
		return r.followHelper(c, code, proceed)
	}
	return r.followAside(c, code, proceed)
}

// makesResult reports whether a function gives the answer to a request, a part of one, or a function.
func makesResult(code *ir.Func) bool {
	return slices.ContainsFunc(code.Code().Signature.Detail().Results, func(t *ir.Type) bool { return isProtocolResult(t) || t.Kind == ir.Signature })
}

// isGivenArgument reports whether a call is given an argument's data, other than in an error.
func (r *recorder) isGivenArgument(c *eval.Call, code *ir.Func) bool {
	params := code.Code().Signature.Detail().Params
	for i, arg := range c.Args {
		at := i - (len(c.Args) - len(params)) // a receiver is no parameter
		if (at < 0 || !isError(params[at])) && r.sources.keysIn(c.MarksOf(arg)) != nil {
			return true
		}
	}
	return false
}

func holdsFunction(c *eval.Call) bool {
	return slices.ContainsFunc(c.Args, func(v eval.Value) bool { return c.Code(c.Resolve(v)) != nil })
}

// followHelper follows a call within the bound that all helpers share.
func (r *recorder) followHelper(c *eval.Call, code *ir.Func, proceed func() eval.Value) eval.Value {
	f := &r.follower
	if f.isInHelper {
		return proceed()
	}
	var result eval.Value
	if !r.costly[code] {
		f.isInHelper = true
		var spent int
		result, spent = c.Attempt(min(bounds.HandlerHelper.Limit, bounds.HandlerHelpers.Limit-f.helperSteps), proceed)
		f.isInHelper, f.helperSteps = false, f.helperSteps+spent
	}
	if result != nil {
		return result
	}
	if r.isGeneral {
		r.costly[code] = true
	}
	r.giveUp(here(r.m), bounds.HandlerHelper.String())
	return r.callOpaque(c, r.program.mayAct(code))
}

// followAside follows a function that bears on nothing but its own result, if that is cheap.
func (r *recorder) followAside(c *eval.Call, code *ir.Func, proceed func() eval.Value) eval.Value {
	if !r.costly[code] {
		bound := bounds.Aside
		if slices.ContainsFunc(c.Args, func(v eval.Value) bool { _, isUnknown := Unboxed(r.m, v).(*eval.Unknown); return isUnknown }) {
			bound = bounds.Getter
		}
		r.follower.isInAside = true
		result, _ := c.Attempt(bound.Limit, proceed)
		if r.follower.isInAside = false; result != nil {
			return result
		}
	}
	if r.isGeneral {
		r.costly[code] = true
	}
	return r.opaqueResult(c, c.MarksOf(c.Args...)) // whatever uses its result uses those
}

// callMethod makes a call through an interface whose value is not known, by calling each method that it may reach.
// It returns nil if the program has none.
func (r *recorder) callMethod(c *eval.Call) eval.Value {
	methods := r.program.Implementations(c.ID)
	if methods == nil {
		return nil
	}
	// A decorator calls the same method of what it wraps. All that may be is being tried for the outer call already.
	if slices.Contains(r.follower.dispatching, c.ID) {
		return r.opaqueResult(c, r.sources.withoutWhole(c.MarksOf(c.Args...)))
	}
	r.follower.dispatching = append(r.follower.dispatching, c.ID)
	defer func() { r.follower.dispatching = r.follower.dispatching[:len(r.follower.dispatching)-1] }()
	if len(methods) > bounds.Implementations.Limit {
		mayAct := slices.ContainsFunc(methods, r.program.mayAct)
		if mayAct && c.MarksOf(c.Args...) != nil {
			r.giveUp(here(r.m), fmt.Sprintf("a call of %s, which %d types implement", eval.ShortName(c.ID), len(methods)))
		}
		return r.callOpaque(c, mayAct)
	}
	receiver := c.CopyOf(c.Computed(c.Arg(0)), c.Arg(0))
	receiver.NonZero = true
	var either eval.Value
	for _, method := range methods {
		either = c.Join(either, &eval.Func{ID: method.ID, Receiver: receiver})
	}
	return c.Call(either, c.Args[1:]...)
}

// noteBlankParameters takes a handler's input that is named _ for its author's word that those arguments are meant to go unread.
// A blank request says no such thing, since the signature forces that parameter on every handler.
func (r *recorder) noteBlankParameters(c *eval.Call, code *ir.Func) {
	blanks, params := code.Code().Blank, code.Code().Signature.Detail().Params
	isHandler := c.Stack() == nil || makesResult(code)
	if !isHandler || r.isConcrete() || r.isInMiddleware || !slices.Contains(blanks, true) || len(blanks) > len(c.Args) {
		return
	}
	for i, isBlank := range blanks {
		at := i - (len(blanks) - len(params)) // a receiver is no parameter
		if isBlank && at >= 0 && !isRequest(params[at]) {
			r.use(c.MarksOf(c.Args[i]))
		}
	}
}
