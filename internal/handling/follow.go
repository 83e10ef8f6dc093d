package handling

import (
	"fmt"
	"slices"

	"github.com/toolvet/toolvet/internal/bounds"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/eval/library"
)

// This file chooses which of the program's functions a run follows.

// following is what a run has spent on helpers.
type following struct {
	helperSteps int
	inHelper    bool
	// speculating says that the running code is one of several that an interface's method may be.
	speculating bool
}

// callCode makes a call of a function that has code.
func (r *run) callCode(c *eval.Call, code *ir.Func, proceed func() eval.Value) eval.Value {
	at, tests := here(r.m), len(r.tested)
	held := r.holdingsOf(c.Args...)
	var result eval.Value
	switch {
	case r.mustFollow(c, code, held):
		r.noteBlanks(c, code)
		result = proceed()
	case r.isWorthFollowing(c, code):
		result = r.followHelper(code, proceed)
	case r.isSmall(code):
		result, _ = r.m.Attempt(bounds.IdleHelper.Limit, proceed)
	}
	if result == nil {
		r.noteOpaqueTest(c, code)
		r.addReach(r.reachOf(code))
		r.noteWork(c)
		return r.handOver(c, held)
	}
	if !c.Dead() {
		_, several := result.(eval.Tuple)
		r.noteDefaults(at, []eval.Value{result}, !several)
	}
	if held.decoded {
		r.excuseGetter(c, result, tests)
	}
	return result
}

// mustFollow reports whether a call bears on which arguments are read, or on whether the handler succeeds.
func (r *run) mustFollow(c *eval.Call, code *ir.Func, held holdings) bool {
	if code.Role == ir.Literal || code.Unit.Library || c.Stack() == nil {
		return true
	}
	if held.decoded || held.functions != nil || held.untested != nil {
		return true
	}
	isConstant := func(v eval.Value) bool {
		_, isType := library.Data[*ir.Type](v)
		return isType || eval.AsConst(v) != nil
	}
	if mayGiveKey := len(c.Args) > 0 && all(c.Args, isConstant); mayGiveKey {
		return true
	}
	return slices.ContainsFunc(code.Code().Signature.Detail().Results, func(t *ir.Type) bool { return isResult(t) || isMessage(t) || t.Kind == ir.Signature })
}

func all[T any](list []T, test func(T) bool) bool {
	return !slices.ContainsFunc(list, func(v T) bool { return !test(v) })
}

// isWorthFollowing reports whether a call may show an effect, or an argument that does harm.
func (r *run) isWorthFollowing(c *eval.Call, code *ir.Func) bool {
	if !r.isGeneral {
		return r.deep && r.followed[code]
	}
	return r.mayDoHarm(c, code) || r.mayConflict(code) || r.mayReadQuery(c, code)
}

// mayDoHarm reports whether a call is given an argument that nothing has checked yet, and may put it into syntax or an index.
func (r *run) mayDoHarm(c *eval.Call, code *ir.Func) bool {
	hasText := false
	for _, k := range r.m.MarksOf(c.Args...) {
		switch l := r.labels[k.Label()]; {
		case !k.IsDirect() || l.inspected:
		case l.form == number && !l.compared && !r.isLimited(l.key):
			return true
		case l.form == ownText || l.form == spliced:
			hasText = hasText || !r.isConfined(l.key)
		}
	}
	if !hasText {
		return false
	}
	reach, results := r.reachOf(code), code.Code().Signature.Detail().Results
	givesText := func(t *ir.Type) bool { return t.Kind == ir.String || t.Kind == ir.Slice && t.Elem().Kind == ir.String }
	return reach.kinds != nil || reach.packages != nil || code.Role == ir.MethodFunc || len(results) == 0 || slices.ContainsFunc(results, givesText)
}

// noteOpaqueTest is told of a call that is not followed. If that can give a verdict, and does nothing else, it may be a guard.
func (r *run) noteOpaqueTest(c *eval.Call, code *ir.Func) {
	isVerdict := func(t *ir.Type) bool { return t.Kind == ir.Bool || t.Name == "error" }
	if !r.isGeneral || !slices.ContainsFunc(code.Code().Signature.Detail().Results, isVerdict) {
		return
	}
	for l := range r.labelsOn(c.Args...) {
		l.inspected = l.inspected || l.form == ownText || l.form == spliced
	}
}

// isSmall reports whether a function is only a few lines, and defines no tool.
func (t *Tracer) isSmall(fn *ir.Func) bool {
	const maxNodes = 40
	small, known := t.small[fn]
	if known {
		return small
	}
	count := 0
	for n := range fn.Code().Body.Preorder() {
		count++
		if count > maxNodes || n.Op == ir.OpLoop {
			count = maxNodes + 1
			break
		}
	}
	t.small[fn] = count <= maxNodes && !t.program.LeadsToGoal(fn)
	return t.small[fn]
}

// followHelper follows a call within the bound that all helpers share. It returns nil if it could not.
func (r *run) followHelper(code *ir.Func, proceed func() eval.Value) eval.Value {
	if r.isGeneral {
		r.followed[code] = true
	}
	if r.inHelper {
		return proceed()
	}
	r.inHelper = true
	result, spent := r.m.Attempt(bounds.Flow.Limit-r.helperSteps, proceed)
	r.inHelper, r.helperSteps = false, r.helperSteps+spent
	if result == nil && r.isGeneral {
		r.giveUp(here(r.m), bounds.Flow.String())
	}
	return result
}

// maxImplementations is how many methods a call through an interface may reach, for each of them to be followed.
const maxImplementations = 8

// followImplementations runs the methods that a call through an interface may reach. Other packages may have
// more, so that shows where arguments may go and nothing else. Only a barred call takes these for all.
func (r *run) followImplementations(c *eval.Call, methods []*ir.Func) {
	isWorthIt := func(fn *ir.Func) bool {
		switch {
		case r.deep && r.followed[fn]:
			return true
		case !r.isGeneral:
			return false
		case r.mayDoHarm(c, fn):
			return true
		}
		return len(methods) == 1 && r.mayConflict(fn)
	}
	for _, method := range methods {
		r.addReach(r.reachOf(method))
	}
	if !slices.ContainsFunc(methods, isWorthIt) || !r.isGeneral && !r.barred {
		return
	}
	if len(methods) > maxImplementations {
		r.giveUp(here(r.m), fmt.Sprintf("a call of %s, which %d types implement", eval.ShortName(c.ID), len(methods)))
		return
	}
	defer func(was bool) { r.speculating = was }(r.speculating)
	r.speculating = r.speculating || len(methods) > 1
	receiver := r.m.Computed(c.Arg(0))
	receiver.NonZero = true
	succeeds := false
	for _, method := range methods {
		r.m.Maybe(func() {
			results := r.m.Call(&eval.Func{ID: method.ID, Receiver: receiver}, c.Args[1:]...)
			succeeds = succeeds || !r.m.Dead() && r.m.May(r.hasNoError(results, method.Code().Signature.Detail()), true)
			r.m.Exit()
		})
	}
	if r.barred && !succeeds {
		r.m.Exit()
	}
}

// noteBlanks takes a parameter named _ for its author's word that the arguments are meant to go unread.
// A request that is ignored says nothing if the arguments come beside it.
func (r *run) noteBlanks(c *eval.Call, code *ir.Func) {
	if !r.isGeneral || !slices.Contains(code.Code().Blank, true) {
		return
	}
	var ignoresRequest, takesAny bool
	for i, blank := range code.Code().Blank[:min(len(c.Args), len(code.Code().Blank))] {
		switch h := r.holdingsOf(c.Args[i]); {
		case !blank:
			takesAny = takesAny || h.decoded
		case h.request:
			ignoresRequest = true
		case !h.decoded || r.isInput(c.Args[i]):
			r.keep(h, c.Args[i])
		}
	}
	if ignoresRequest && !takesAny {
		r.readWhole("")
	}
}

// isInput reports whether a value is the arguments themselves, or points to them, and does not only hold them somewhere.
func (r *run) isInput(v eval.Value) bool {
	if pointer, ok := r.m.Resolve(v).(*eval.Pointer); ok {
		v = r.m.Load(pointer)
	}
	return r.isAllArguments(v) || slices.ContainsFunc(r.m.Alternatives(v), func(v eval.Value) bool {
		s, isStruct := v.(*eval.Struct)
		return isStruct && r.isCarrier(s)
	})
}
