package handling

import (
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
)

// This file records the ways in which a call returns.

// Returning is told of each return statement. It notes those that give the answer to a request.
func (r *recorder) Returning(results []eval.Value) (isFailure bool) {
	fn := r.m.Stack().Func
	types := fn.Code().Signature.Detail().Results
	if last := len(results) - 1; last >= 0 && last == len(types)-1 && isError(types[last]) && r.assumesSuccess() && r.m.HasForked() && !fn.Unit.Library {
		// The error depends on an answer or a setting, since the arguments are known. Most of a call's work would go into such paths.
		if !r.m.May(r.m.IsZeroValue(results[last]), true) {
			r.record.hasAssumedSuccess = true
			r.m.Exit()
			return false
		}
	}
	isOutermost := slices.Contains(r.code, fn)
	if fn.Unit.Library || len(types) == 0 || len(types) != len(results) || !isOutermost && !slices.ContainsFunc(types, isProtocolResult) {
		return false
	}
	event, last := r.eventWithAnswers(), len(types)-1
	// The statement that counts is the innermost in a function that chooses among results. One that only wraps a text stands in until then.
	remember := func(key eval.Value) {
		if earlier, isKnown := r.returns[key]; !isKnown || !choosesResult(earlier.Stack.Func) && !slices.Contains(r.code, earlier.Stack.Func) {
			r.returns[key] = event
		}
	}
	var noError eval.Value = eval.True
	if isError(types[last]) {
		noError = r.m.IsZeroValue(results[last])
	}
	for _, v := range r.m.Alternatives(results[0]) {
		if isCertain := eval.AsConst(r.m.Resolve(noError)) != nil; isCertain && identity(v) != nil {
			r.returnsWell[identity(v)] = r.returnsWell[identity(v)] || r.m.May(noError, true)
		}
	}
	if !r.m.May(noError, true) {
		if last == 1 && IsToolResult(types[0]) && actsAsHandler(fn) && !r.isInMiddleware {
			r.noteErrorReturn(event, results[last])
		}
		return false
	}
	for _, v := range r.m.Alternatives(results[0]) {
		if identity(v) != nil && (v != eval.Zero{} || !r.m.May(noError, false)) {
			remember(identity(v))
		}
	}
	pointer, isPointer := r.m.Resolve(results[0]).(*eval.Pointer)
	return isPointer && IsToolResult(types[0]) && !r.m.May(r.m.Field(r.m.Peek(pointer), "IsError"), false)
}

// identity returns what tells a result from others: its variable, or nil itself. For any other value it returns nil.
func identity(result eval.Value) eval.Value {
	switch v := result.(type) {
	case *eval.Pointer:
		return v.Target()
	case eval.Zero:
		return v
	}
	return nil
}

// noteErrorReturn is told of a statement that returns an error beside a result.
func (r *recorder) noteErrorReturn(event Event, err eval.Value) {
	if !slices.ContainsFunc(r.record.ErrorReturns, func(e ErrorReturn) bool { return e.Is(event.Location) }) {
		r.record.ErrorReturns = append(r.record.ErrorReturns, ErrorReturn{event, r.describe(err, nil)})
	}
}

// noteOutcomes is told of the results of the call, and takes them apart.
func (r *recorder) noteOutcomes(results eval.Value) {
	m, types := r.m, r.Signature.Results
	result := func(i int) eval.Value {
		if len(r.Signature.Results) == 1 {
			return results
		}
		return m.Extract(results, i)
	}
	var noError eval.Value = eval.True
	last := len(types) - 1
	if last >= 0 && isError(types[last]) {
		noError, types = m.IsZeroValue(result(last)), types[:last]
	}
	m.If(noError, func() eval.Value {
		if len(types) == 0 || !isProtocolResult(types[0]) || r.Entry.Marked() && len(types) == 1 && !IsToolResult(types[0]) {
			r.noteOutcome(Outcome{Kind: Success}, nil, types, result)
			return nil
		}
		return m.Each(result(0), func(answer eval.Value) eval.Value {
			// Where many paths meet, the machine may lose track of which result goes with which error. The statements tell.
			kind := r.kindOf(answer, types)
			isWell, isKnown := r.returnsWell[identity(answer)]
			if isWell || !isKnown && kind != NoResult || kind == Success && answer == (eval.Zero{}) {
				r.noteOutcome(Outcome{Kind: kind}, answer, types, result)
			}
			return nil
		})
	}, func() eval.Value {
		r.record.Outcomes = append(r.record.Outcomes, Outcome{Event: Event{Location: r.Start()}, Kind: Failure, Error: r.describe(result(last), nil)})
		return nil
	})
}

// kindOf returns the kind of an outcome that has no error. The types are those of the other results.
func (r *recorder) kindOf(answer eval.Value, types []*ir.Type) OutcomeKind {
	pointer, isKnown := answer.(*eval.Pointer)
	switch {
	case answer == eval.Zero{} && len(types) == 1:
		return NoResult
	case isKnown && !r.m.May(r.m.Field(r.m.Peek(pointer), "IsError"), false):
		return ErrorResult
	}
	return Success
}

// noteOutcome adds an outcome with no error. The answer is the result of the protocol, or nil if the handler gives none.
func (r *recorder) noteOutcome(o Outcome, answer eval.Value, types []*ir.Type, result func(int) eval.Value) {
	if statement, isKnown := r.returns[identity(answer)]; isKnown {
		o.Event = statement
	} else {
		o.Event = r.eventWithAnswers()
		o.Location = r.Start()
	}
	var marks eval.Marks
	for i, t := range types {
		switch {
		case i == 0 && answer != nil:
			o.Result, marks = r.describeResult(answer, t), r.m.MarksOf(answer)
		default:
			o.Output, marks = r.describeResult(result(i), t), marks.Union(r.m.MarksOf(result(i)))
		}
	}
	r.record.Outcomes = append(r.record.Outcomes, o)
	if o.Kind == ErrorResult {
		return
	}
	r.noteSuccess()
	if r.Entry.Kind != kinds.Template || o.Result == nil {
		r.use(marks)
		return
	}
	// To send the URI back is no use of its variables.
	for path, part := range o.Result.All() {
		if part.Parts == nil && part.Alternatives == nil && !strings.HasSuffix(path, ".URI") {
			for _, key := range part.Arguments {
				r.useOf(key).IsUsed = true
			}
		}
	}
}
