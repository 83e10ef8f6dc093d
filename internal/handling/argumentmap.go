package handling

import (
	"slices"

	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
)

// This file has the arguments as a map.

// An argumentMap supplies the entries of a map that the arguments are decoded into.
type argumentMap struct {
	*run
	elem *ir.Type
}

// ranging is the state of loops that go through such a map.
type ranging struct {
	// keys has the constants that they are given as keys, and otherKey stands for any key that is not declared.
	keys     []*eval.Const
	otherKey *eval.Unknown
	// copies has the maps that they fill with the same keys.
	copies []*eval.Map
}

func (r *run) newArgumentMap(elem *ir.Type) *eval.Map {
	mp := r.m.NewMap()
	mp.Watcher = argumentMap{r, elem}
	return mp
}

// LookedUp is told of each key that is looked up.
func (w argumentMap) LookedUp(m *eval.Machine, key eval.Value) eval.Value {
	c := eval.AsConst(key)
	switch {
	case c == nil && w.isOtherKey(key):
		return eval.Absent()
	case c == nil:
		w.lose("a look-up of an argument whose name is not known")
		return nil
	}
	at := here(m)
	// A key that the handler hands to a helper says more than the helper's line. One from a table says less.
	for stack := at.stack; stack != nil; stack = stack.Caller {
		if stack.Func == c.Site.Func {
			at.site = c.Site
		}
	}
	a := w.ask(c.Text, at)
	a.named = a.named || !slices.Contains(w.keys, c)
	if w.elem.Kind == ir.Interface {
		return a.held
	}
	return w.ifPresent(a, w.valueOf(a, w.elem), eval.Absent())
}

// Ranged gives the declared keys, and a pair that stands for whatever else a call may have.
func (w argumentMap) Ranged(*eval.Machine) (keys []eval.Value, others []eval.Pair) {
	for i, name := range w.input.names {
		if i == len(w.keys) {
			w.keys = append(w.keys, eval.String(name))
		}
		keys = append(keys, w.keys[i])
	}
	if w.undeclared != absent {
		others = []eval.Pair{{Key: w.otherKey, Value: w.something(), Maybe: true}}
	}
	return keys, others
}

func (r *run) isOtherKey(v eval.Value) bool {
	u, ok := v.(*eval.Unknown)
	return ok && u.Why == r.otherKey.Why
}

// noteKeyTest takes a comparison of a loop's key with a constant for a read of that argument.
func (r *run) noteKeyTest(x, y eval.Value) {
	if eval.AsConst(x) != nil {
		x, y = y, x
	}
	if key, known := eval.Text(y); known && key != "" && r.isOtherKey(x) {
		r.ask(key, here(r.m)).named = true
	}
}

// noteCopy is told of an assignment to a map's entry, which may be one of a loop that copies the arguments.
func (r *run) noteCopy(to, key eval.Value) {
	if mp, ok := r.m.Resolve(to).(*eval.Map); ok && r.isOtherKey(key) {
		r.copies = append(r.copies, mp)
	}
}

// noteLookUp is told of a look-up in any map. One in a copy of the arguments is a read.
func (r *run) noteLookUp(in, key eval.Value) {
	mp, _ := r.m.Resolve(in).(*eval.Map)
	name, known := eval.Text(r.m.Resolve(key))
	if !known || !slices.Contains(r.copies, mp) {
		return
	}
	isOwn := slices.ContainsFunc(r.m.Pairs(mp), func(p eval.Pair) bool { return eval.Same(p.Key, key) })
	if r.input.properties[name] != nil || !isOwn {
		r.ask(name, here(r.m)).named = true
	}
}
