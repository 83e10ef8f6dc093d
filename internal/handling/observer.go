package handling

import (
	"go/token"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/bounds"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/eval/library"
)

// This file makes a run an [eval.Observer].

// holdings is what some values can reach.
type holdings struct {
	request, decoded bool // the arguments as a whole, inside a request or not
	function         bool
	untested         []*argument // those that are still in an interface
}

func (r *run) holdingsOf(values ...eval.Value) (h holdings) {
	r.m.Reachable(func(v eval.Value) {
		switch v := v.(type) {
		case *eval.Struct:
			if r.carriers[v.Origin] {
				h.request, h.decoded = h.request || isRequest(v.Origin.Type), true
			}
		case *eval.Map:
			h.decoded = h.decoded || v == r.arguments
		case *eval.Unknown:
			h.decoded = h.decoded || v == r.raw
		case *eval.Closure, *eval.Func:
			h.function = true
		case *eval.Interface:
			h.untested = append(h.untested, r.argumentsIn(v)...)
		}
	}, values...)
	return h
}

// argumentsIn returns the arguments that a value of interface type may be.
func (r *run) argumentsIn(v eval.Value) (list []*argument) {
	for _, v := range r.m.Alternatives(v) {
		boxed, ok := v.(*eval.Interface)
		if !ok {
			continue
		}
		for _, inner := range r.m.Alternatives(boxed.Value) {
			if u, ok := inner.(*eval.Unknown); ok && r.byCause[u.Why] != nil && r.byCause[u.Why].typed[u] && !slices.Contains(list, r.byCause[u.Why]) {
				list = append(list, r.byCause[u.Why])
			}
		}
	}
	return list
}

// Losing notes what passes out of sight.
func (r *run) Losing(values []eval.Value) {
	if r.logging || !r.scenario.general { // no other run is asked what it has lost
		return
	}
	h := r.holdingsOf(values...)
	r.loseIf(h.decoded)
	for _, a := range h.untested {
		a.handedOn = true
	}
}

// Refused notes a call that is past a bound. A function that calls itself has been read once by then.
func (r *run) Refused(cause string) {
	if cause == bounds.Depth.String() {
		r.giveUp(here(r.m), cause)
	}
}

// Panicking notes where a path panics.
func (r *run) Panicking() { r.panics = append(r.panics, here(r.m)) }

// Calling follows the calls that bear on the arguments or the result.
func (r *run) Calling(c *eval.Call, code *ir.Func, proceed func() eval.Value) eval.Value {
	at := here(c.Machine)
	r.noteDefaults(at, c.Args, false)
	if r.noteEffect(c); c.Dead() {
		return eval.Zero{}
	}
	if result := r.decode(c); result != nil {
		return result
	}
	if code == nil {
		return r.callLibrary(c, proceed)
	}
	if !r.isWorthFollowing(c, code) {
		return c.Unfollowed()
	}
	r.noteBlanks(c, code)
	result := proceed()
	if _, several := result.(eval.Tuple); !c.Dead() {
		r.noteDefaults(at, []eval.Value{result}, !several)
	}
	return result
}

func (r *run) isWorthFollowing(c *eval.Call, code *ir.Func) bool {
	if code.Role == ir.Literal || code.Unit.Library || c.Stack() == nil {
		return true
	}
	prints, mutates := r.printing[code.ID], r.mutating[code.ID] && r.tool.ReadOnly()
	if prints || mutates {
		if r.mayAct = true; r.effects {
			return true
		}
	}
	if h := r.holdingsOf(c.Args...); h.decoded || h.function || h.untested != nil {
		return true
	}
	// A function of constants may give a key.
	if len(c.Args) > 0 && !slices.ContainsFunc(c.Args, func(v eval.Value) bool { return eval.AsConst(v) == nil }) {
		return true
	}
	return c.Signature != nil && slices.ContainsFunc(c.Signature.Detail().Results, func(t *ir.Type) bool { return isResult(t) || t.Kind == ir.Signature })
}

// noteBlanks takes a parameter named _ for its author's word that the arguments are meant to go unread.
// A request that is ignored says nothing if the arguments come beside it.
func (r *run) noteBlanks(c *eval.Call, code *ir.Func) {
	var ignoresRequest, takesAny bool
	for i, blank := range code.Code().Blank {
		if i >= len(c.Args) {
			break
		}
		switch h := r.holdingsOf(c.Args[i]); {
		case !blank:
			takesAny = takesAny || h.decoded
		case h.request:
			ignoresRequest = true
		case h.decoded:
			r.lost = true
		}
	}
	r.loseIf(ignoresRequest && !takesAny)
}

// callLibrary makes a call of a function that has no code.
func (r *run) callLibrary(c *eval.Call, proceed func() eval.Value) eval.Value {
	first, _, _ := strings.Cut(c.ID, "/")
	isStandard := first == c.ID || !strings.Contains(first, ".")
	isLog := library.Fallback(c.ID) != nil && !strings.HasPrefix(c.ID, "context.")
	switch {
	case isLog || c.ID == "fmt.Errorf" || strings.HasPrefix(c.ID, "go.opentelemetry.io/otel/attribute."):
		defer func(was bool) { r.logging = was }(r.logging)
		r.logging = true
		return proceed()
	case strings.HasPrefix(c.ID, "fmt."):
		r.noteComputed(c.Args)
		return r.format(c, proceed)
	case !isStandard || strings.HasPrefix(c.ID, "encoding/json.") || strings.HasPrefix(c.ID, "reflect."):
		return c.Unfollowed() // the builtins of frameworks and of reflection are about tools
	}
	if c.ID != "strings.TrimSpace" {
		r.noteComputed(c.Args)
	}
	r.Losing(c.Args)
	return proceed()
}

// Operating notes the fields that are selected and the types that are asserted, and follows the text of errors.
func (r *run) Operating(n *ir.Node, t *ir.Type, operands []eval.Value) eval.Value {
	switch n.Op {
	case ir.OpField:
		r.noteField(t, n.Text)
	case ir.OpAssert:
		r.noteAssertion(assertion{here(r.m), t, n.Flag, r.lost}, operands[0])
	case ir.OpConvert:
		if r.m.Resolve(operands[0]) == r.raw && (t.IsBytes() || t.Kind == ir.String) {
			return r.raw
		}
		if t.Deref().Kind == ir.Struct { // its fields now go by another type
			r.Losing(operands)
		}
	case ir.OpBuiltin:
		if n.Text == "len" && r.m.Resolve(operands[0]) == r.raw {
			return eval.Int(len("{}") + len(r.input.names))
		}
	case ir.OpStruct, ir.OpAssign:
		r.noteDefaults(here(r.m), operands, false)
	case ir.OpIf:
		r.noteCondition(n.Args[0], operands[0])
	case ir.OpBox:
		r.noteError(t, operands[0])
	case ir.OpMethod:
		if n.Text == "Error" && t.Name == "error" {
			return r.errorMethod()
		}
	case ir.OpBinary:
		if op := token.Token(n.Int); op.Precedence() > token.EQL.Precedence() {
			r.noteComputed(operands)
		}
		if token.Token(n.Int) == token.ADD {
			return r.textFrom(operands)
		}
	default:
	}
	return nil
}

func (r *run) noteField(owner *ir.Type, name string) {
	// fantasy and mcp-go hand a handler the raw text beside the decoded arguments.
	if isRaw := owner.Name == "ToolCall" && name == "Input" || name == "RawArguments"; isRaw {
		r.loseIf(!r.m.Stack().Func.Unit.Library)
	}
	if len(r.fields) == 0 {
		return
	}
	if key, bound := r.fields[fieldID{owner.ID(), name}]; bound {
		r.ask(key, here(r.m))
	}
}

func (r *run) noteAssertion(a assertion, operand eval.Value) {
	if boxed, ok := r.m.Resolve(operand).(*eval.Interface); ok && boxed.Value == r.arguments && !a.checked {
		r.unpacking, r.assertsArguments = &a.spot, true
	}
	for _, argument := range r.argumentsIn(operand) {
		argument.assertions = append(argument.assertions, a)
	}
}
