package handling

import (
	"slices"

	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/support/bounds"
)

// This file spares concrete calls the work that no argument bears on. Most of a handler's steps go into that:
//
//	client, err := connect(ctx)   // reads settings, signs in, checks the server's version
//	client.Shelf(ctx, label)
//
// The general call keeps a snapshot of what such a function returns when it succeeds. A concrete call
// takes that in place of running the function again, unless it is looking for something inside it.

// A replay is what the general call has kept of one call that is given no argument.
type replay struct {
	at   Location
	code *ir.Func
	// results has a snapshot of each. It is nil if the call was made several times, so that they are not known.
	results []*eval.Snapshot
	// acts says that the function has an effect, or may.
	acts bool
}

func (h *Handler) replayOf(code *ir.Func, at Location) *replay {
	list := h.replays[code]
	if i := slices.IndexFunc(list, func(kept *replay) bool { return kept.at.Is(at) }); i >= 0 {
		return list[i]
	}
	return nil
}

// keepForReplay makes a call in the general call, and keeps its results if it took long.
func (r *recorder) keepForReplay(c *eval.Call, code *ir.Func, follow func() eval.Value) eval.Value {
	at, steps, actions := here(r.m), c.Steps(), len(r.record.Effects)+len(r.record.Unfollowed)
	result := follow()
	if c.Dead() || c.Steps()-steps < bounds.Getter.Limit {
		return result
	}
	kept := r.replayOf(code, at)
	if kept == nil {
		kept = &replay{at: at, code: code, results: r.snapshots(result, code.Code().Signature.Detail().Results)}
		r.replays[code] = append(r.replays[code], kept)
	} else {
		kept.results = nil
	}
	kept.acts = kept.acts || len(r.record.Effects)+len(r.record.Unfollowed) > actions
	return result
}

// snapshots returns one of each result of a call that succeeds. Such a call has no error, and then no nil beside that.
func (r *recorder) snapshots(results eval.Value, types []*ir.Type) (list []*eval.Snapshot) {
	freezer, mayFail := r.m.ExactFreezer(), len(types) > 0 && isError(types[len(types)-1])
	for i, t := range types {
		v := results
		if len(types) > 1 {
			v = r.m.Extract(results, i)
		}
		alternatives := r.m.Alternatives(v)
		switch {
		case isError(t) && !r.m.May(r.m.IsZeroValue(v), true):
			return nil
		case isError(t):
			alternatives = []eval.Value{eval.Zero{}}
		case mayFail && len(alternatives) > 1:
			alternatives = slices.DeleteFunc(alternatives, eval.IsZero)
		}
		list = append(list, freezer.FreezeAny(alternatives))
	}
	return list
}

// replayCall gives a concrete call the results that the general call has kept.
func (r *recorder) replayCall(c *eval.Call, kept *replay) eval.Value {
	r.record.hasAssumedSuccess, r.isInLibrary = true, true
	if kept.acts && !r.isInMiddleware {
		r.noteDecisions()
		r.record.HasReplayedEffects = true
	}
	c.Forget(c.Args...)
	if kept.results == nil {
		return r.assumeSuccess(c, c.Result())
	}
	results := make(eval.Tuple, len(kept.results))
	for i, snapshot := range kept.results {
		results[i] = c.Thaw(snapshot)
	}
	if len(results) == 1 {
		return results[0]
	}
	return results
}

// isReplayed reports whether a location is inside a call that concrete calls do not usually make.
func (h *Handler) isReplayed(l Location) bool {
	for ; l.Stack != nil && l.Stack.Caller != nil; l = l.caller() {
		if h.replayOf(l.Stack.Func, l.caller()) != nil {
			return true
		}
	}
	return false
}
