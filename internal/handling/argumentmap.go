package handling

import (
	"cmp"
	"slices"

	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// This file has the arguments as a map, which gets each entry when the handler first looks it up.

// An argumentMap supplies the entries of a map that the arguments, or the members of one, are decoded into.
type argumentMap struct {
	*recorder
	// parent is the key of the argument that it is, or "" if it has all of them.
	parent string
	elem   *ir.Type
}

func (r *recorder) newArgumentMap(parent string, elem *ir.Type) *eval.Map {
	mp := r.m.NewMap()
	mp.Watcher, mp.Marks = argumentMap{r, parent, elem}, r.arguments.marks
	if parent != "" {
		mp.Marks = r.marksOf(parent)
	}
	return mp
}

// isArgumentMap reports whether a value is a map of all the arguments.
func isArgumentMap(v eval.Value) bool {
	if mp, isMap := v.(*eval.Map); isMap {
		watcher, isWatched := mp.Watcher.(argumentMap)
		return isWatched && watcher.parent == ""
	}
	return false
}

// LookedUp is told of each key that is looked up.
func (w argumentMap) LookedUp(m *eval.Machine, key eval.Value) eval.Value {
	name := eval.AsConst(key)
	if name == nil && w.isOtherKey(key) {
		return eval.Absent()
	}
	if name == nil {
		w.giveUp(here(m), "a look-up of an argument whose name is not known")
		// To mark it with every argument would put all of them into each effect that it reaches.
		w.use(w.arguments.marks)
		w.record.ReadsUnknownName = true
		anyOne := w.something()
		anyOne.NonZero = false
		return anyOne
	}
	// A key that the handler hands to a helper says more than the helper's line. One from a table says less.
	at := here(m)
	for l := at; l.Stack != nil; l = l.caller() {
		if l.Stack.Func == name.Site.Func {
			at = Location{name.Site, l.Stack}
		}
	}
	a := w.ask(jsontree.JoinPath(w.parent, name.Text), at)
	if w.elem.Kind == ir.Interface {
		return a.held
	}
	return w.ifThere(a, func() eval.Value { return cmp.Or[eval.Value](w.valueOf(a, w.elem), eval.Zero{}) }, eval.Absent())
}

// Ranged gives the keys that the call may have, and a pair that stands for any that are not declared.
func (w argumentMap) Ranged(*eval.Machine) (keys []eval.Value, others []eval.Pair) {
	names := w.Input.Names
	if w.parent != "" {
		names = w.Input.Properties[w.parent].Members
	}
	for _, name := range names {
		keys = append(keys, eval.String(name))
	}
	if w.isGeneral {
		others = []eval.Pair{{Key: w.arguments.otherKey, Value: w.something(), Maybe: true}}
	}
	return keys, others
}

func (r *recorder) isOtherKey(v eval.Value) bool {
	u, ok := v.(*eval.Unknown)
	return ok && u.Why == r.arguments.otherKey.Why
}

// noteKeyTest takes a comparison of a loop's key with a constant for a read of that argument.
func (r *recorder) noteKeyTest(x, y eval.Value) {
	if eval.AsConst(x) != nil {
		x, y = y, x
	}
	if key, known := eval.Text(y); known && key != "" && r.isOtherKey(x) {
		r.ask(key, here(r.m))
		r.useOf(key).IsUsed = true
	}
}

// noteCopiedArgument is told of an assignment to a map's entry, which may be one of a loop that copies the arguments.
func (r *recorder) noteCopiedArgument(to, key eval.Value) {
	if mp, ok := r.m.Resolve(to).(*eval.Map); ok && r.isOtherKey(key) {
		r.arguments.copies = append(r.arguments.copies, mp)
	}
}

// noteLookup is told of a look-up in any map.
func (r *recorder) noteLookup(t *ir.Type, in, key eval.Value) {
	container := r.m.Resolve(in)
	mp, _ := container.(*eval.Map)
	name, isKnown := eval.Text(r.m.Resolve(key))
	switch u, _ := container.(*eval.Unknown); {
	case mp != nil && mp.Watcher != nil && !r.m.IsShared(mp):
	case u != nil && r.sources.holdsWhole(u.Marks):
		r.giveUp(here(r.m), "a look-up in a map that is not known, and that may be the arguments")
	case isKnown && slices.Contains(r.arguments.copies, mp):
		isOwnEntry := slices.ContainsFunc(r.m.Pairs(mp), func(p eval.Pair) bool { return eval.Same(p.Key, key) })
		if r.Input.Properties[name] == nil && !isOwnEntry {
			r.ask(name, here(r.m))
			r.useOf(name).IsUsed = true
		}
	case r.isConcrete():
		r.noteTableLookup(in, key)
	default:
		r.noteOperation(Lookup, t, []eval.Value{in, key})
		r.use(r.m.MarksOf(key))
	}
}

// lengthOfArguments returns the length of the arguments' text, or of their map in a concrete call. It returns nil for any other value.
func (r *recorder) lengthOfArguments(v eval.Value) eval.Value {
	switch v = r.m.Resolve(v); {
	case isRawArguments(v):
		return eval.Int(len("{}") + len(r.Input.Names))
	case isArgumentMap(v) && r.isConcrete():
		return eval.Int(len(r.record.Call.arguments.Pairs()))
	}
	return nil
}

func isRawArguments(v eval.Value) bool {
	u, isUnknown := v.(*eval.Unknown)
	return isUnknown && u.Note == rawArguments{}
}
