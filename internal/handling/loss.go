package handling

import (
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/eval"
)

// This file deals with arguments that pass out of sight.

type losses struct {
	// lost says that the arguments have gone where the run could not follow, so that the handler has a gap.
	lost bool
	// wholes has the keys of the arguments that are stored, encoded or sent on with all their members. "" stands for all.
	wholes []string
	// validates says that the handler has had them checked against a schema.
	validates bool
	// muted says that a library's function is running, whose doings with its arguments have been allowed for.
	muted bool
}

// holdings is what some values can reach.
type holdings struct {
	// decoded says that they reach the arguments as a whole, or one that is a struct. carried has the keys, as in [losses].
	decoded bool
	carried []string
	// request says that these are in a request, and untyped that they are in that, in a map or in raw text.
	request, untyped bool
	functions        []eval.Value
	untested         []*argument // those that are still in an interface
}

func (r *run) holdingsOf(values ...eval.Value) (h holdings) {
	r.m.Reachable(func(v eval.Value) {
		switch v := v.(type) {
		case *eval.Struct:
			if key, isCarrier := r.carriers[v.Origin]; isCarrier {
				h.request, h.carried = h.request || isRequest(v.Origin.Type), append(h.carried, key)
			}
		case *eval.Map:
			h.untyped = h.untyped || v.Watcher != nil
		case *eval.Unknown:
			h.untyped = h.untyped || v == r.raw
		case *eval.Closure, *eval.Func:
			h.functions = append(h.functions, v)
		case *eval.Interface:
			h.untested = append(h.untested, r.argumentsIn(v)...)
		}
	}, values...)
	h.untyped = h.untyped || h.request
	if h.untyped {
		h.carried = append(h.carried, "")
	}
	h.decoded = h.carried != nil
	return h
}

// Losing notes what passes out of sight, other than as the argument of a call.
func (r *run) Losing(how eval.Loss, values []eval.Value) {
	if r.muted || !r.isGeneral { // no other run is asked what it has lost
		return
	}
	h := r.holdingsOf(values...)
	if how != eval.Merged {
		r.keep(h, values...)
		return
	}
	// The fields of a struct go by its type, whatever holds it. The keys of a map do not.
	h.noteHandedOn()
	if h.untyped {
		r.lose("a value that is not known, and that may hold the arguments")
	}
}

// Lost is never called for an observed value. It makes the raw text one that the machine keeps track of.
func (*run) Lost(*eval.Machine) {}

func (h holdings) noteHandedOn() {
	for _, a := range h.untested {
		a.handedOn = true
	}
}

// keep notes that values are stored or sent on. That reads and uses all that they hold, and all that their functions have captured.
func (r *run) keep(h holdings, values ...eval.Value) {
	r.use(values...)
	var seen []eval.Value
	for {
		h.noteHandedOn()
		for _, key := range h.carried {
			r.readWhole(key)
		}
		var captured []eval.Value
		for _, f := range h.functions {
			if !slices.Contains(seen, f) {
				seen, captured = append(seen, f), append(captured, r.m.Captured(f)...)
			}
		}
		if captured == nil {
			return
		}
		h = r.holdingsOf(captured...)
	}
}

// handOver makes a call that is not followed. A function among its arguments is then run, and shows for itself what it reads.
func (r *run) handOver(c *eval.Call, held holdings) eval.Value {
	if r.isGeneral {
		held.functions = nil
		r.keep(held, c.Args...)
		r.noteSink(c)
	}
	r.muted = true
	return c.Unfollowed()
}

func (r *run) readWhole(key string) {
	if !slices.Contains(r.wholes, key) {
		r.wholes = append(r.wholes, key)
	}
}

// isReadWhole reports whether an argument is a part of something that is read as a whole.
func (r *run) isReadWhole(key string) bool {
	return slices.ContainsFunc(r.wholes, func(whole string) bool { return whole == "" || strings.HasPrefix(key, whole+".") })
}

// lose notes that the arguments have gone where the run cannot follow.
func (r *run) lose(cause string) {
	r.lost = true
	if !r.isGeneral {
		return
	}
	at := here(r.m)
	if at.stack == nil {
		at = r.start()
	}
	r.giveUp(at, cause)
}
