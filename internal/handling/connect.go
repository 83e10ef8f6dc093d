package handling

import (
	"slices"
	"sync"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/support/bounds"
)

// This file reads once, for all handlers, a long function that each of them calls to get ready:
//
//	client, err := connect(ctx)   // reads settings, exchanges a token, builds a transport
//
// No argument of the tool bears on such a function, so it does much the same for every tool. If it passes
// [bounds.Connect], it is called by itself with unknown operands. Each handler then gets the effects of that
// call, and an unknown result.

// isConnector reports whether a call may be one that only gets ready. It is given no text, which could choose
// a route or a statement, and returns none, which could become one.
func isConnector(c *eval.Call, code *ir.Func) bool {
	isText := func(t *ir.Type) bool { return t.Kind == ir.String || t.Kind == ir.Slice }
	hasKnownText := func(v eval.Value) bool {
		return slices.ContainsFunc(c.Alternatives(Unboxed(c.Machine, v)), func(v eval.Value) bool {
			text, _ := eval.Text(v)
			u, isUnknown := v.(*eval.Unknown)
			return text != "" || isUnknown && u.Texts() != nil
		})
	}
	return c.Types == nil && !slices.ContainsFunc(code.Code().Signature.Detail().Results, isText) && !slices.ContainsFunc(c.Args, hasKnownText)
}

// followConnector makes a call that no argument bears on. If that takes long, it uses the record that all handlers share.
func (r *recorder) followConnector(c *eval.Call, code *ir.Func, follow func() eval.Value) eval.Value {
	if r.follower.isInConnector || !r.isGeneral && !r.connectors[code] {
		return follow()
	}
	if !r.connectors[code] {
		effects, unfollowed, unsent, gap, was := len(r.record.Effects), len(r.record.Unfollowed), r.unsent, r.record.Gap, r.follower
		r.follower.isInConnector, r.follower.isInHelper = true, true // a helper would get a bound of its own
		result, _ := c.Attempt(bounds.Connect.Limit, follow)
		if r.follower = was; result != nil {
			return result
		}
		r.record.Effects, r.record.Unfollowed = r.record.Effects[:effects], r.record.Unfollowed[:unfollowed]
		r.unsent, r.record.Gap = unsent, gap
	}
	shared := r.program.recordOfConnector(code)
	// A rule needs the very call stack of each of these.
	if shared.Prints != nil || shared.ClientRequests != nil {
		r.follower.isInConnector = true
		defer func() { r.follower.isInConnector = false }()
		return follow()
	}
	if r.isGeneral {
		r.connectors[code] = true
		r.adopt(shared, code)
	}
	return r.opaqueResult(c, nil)
}

// adopt adds what a connector does to the record, at the place of its call.
func (r *recorder) adopt(shared *Record, code *ir.Func) {
	r.record.Synchronizes = r.record.Synchronizes || shared.Synchronizes
	r.record.ContextKeys = append(r.record.ContextKeys, shared.ContextKeys...)
	if r.isInMiddleware {
		return
	}
	r.record.KeepsState = r.record.KeepsState || shared.KeepsState
	r.record.UsesScratchFiles = r.record.UsesScratchFiles || shared.UsesScratchFiles
	for _, e := range shared.Effects {
		e.Event = r.eventWithAnswers()
		r.addEffects(nil, e)
	}
	for _, call := range shared.Unfollowed {
		r.record.Unfollowed = append(r.record.Unfollowed, Unfollowed{Location: here(r.m), Function: call.Function})
	}
	if shared.Gap != nil {
		r.record.Unfollowed = append(r.record.Unfollowed, Unfollowed{Location: here(r.m), Function: code.ID})
	}
}

// recordOfConnector returns the record of a general call of a function with unknown operands. The call is made once.
func (p *Program) recordOfConnector(code *ir.Func) *Record {
	once, _ := p.connectorRecords.LoadOrStore(code, sync.OnceValue(func() *Record {
		h := p.New(&entry.Entry{Kind: kinds.Tool}, &Setup{Signature: code.Code().Signature, Code: []*ir.Func{code}})
		r := newRecorder(h, nil, Options{})
		r.isGeneral, r.follower.isInConnector = true, true
		r.observe(func() { r.m.CallAlone(code) })
		return r.record
	}))
	return once.(func() *Record)()
}
