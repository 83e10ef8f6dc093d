package framework

import (
	"slices"

	"github.com/toolvet/toolvet/internal/discover/track"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/eval/library"
	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// This file is the model of the ordered maps in which invopop's schemas keep their properties. Ollama's model uses it
// too.
//
// An ordered map is a pointer to a struct with one field: a map from each key to a pointer to its Pair. That is enough,
// since the machine's maps remember the order of insertion.

// pairsField is the name of the field that holds an ordered map's pairs.
const pairsField = "pairs"

func installOrderedMaps(env *env) {
	for _, pkg := range []string{"github.com/pb33f/ordered-map/v2", "github.com/wk8/go-ordered-map/v2"} {
		env.Encoders[pkg+".OrderedMap"], env.Decoders[pkg+".OrderedMap"] = encodeOrdered, decodeOrdered
		env.ChangesReceiver(pkg+".OrderedMap.Set", pkg+".OrderedMap.Delete")
		env.Define(pkg, map[string]eval.Builtin{
			"New": func(c *eval.Call) eval.Value {
				if len(c.Items(c.Arg(0)).List) > 0 {
					return c.Unfollowed()
				}
				return newOrderedMap(c)
			},
			"OrderedMap.Set": setOrdered, "OrderedMap.Get": getOrdered, "OrderedMap.Load": getOrdered, "OrderedMap.Oldest": oldestPair,
			"OrderedMap.Value": func(c *eval.Call) eval.Value { return c.Extract(getOrdered(c), 0) },
			"OrderedMap.Len":   func(c *eval.Call) eval.Value { return c.Len(pairsOf(c)) },
			"OrderedMap.Delete": func(c *eval.Call) eval.Value {
				old := getOrdered(c)
				c.DeleteKey(pairsOf(c), c.Arg(1))
				return old
			},
			"Pair.Next": func(c *eval.Call) eval.Value { return c.Load(c.Address(c.Arg(0), "next")) },
		})
	}
}

func newOrderedMap(c *eval.Call) eval.Value {
	return c.New(new(eval.Struct).With(pairsField, c.NewMap()))
}

// pairsOf returns the map inside the ordered map that is a call's receiver, or [track.None] if the receiver is nil.
func pairsOf(c *eval.Call) eval.Value {
	return c.If(c.IsZeroValue(c.Arg(0)), func() eval.Value { return track.None }, func() eval.Value { return c.Load(c.Address(c.Arg(0), pairsField)) })
}

func newPair(m *eval.Machine, key, v eval.Value) eval.Value {
	return m.New(new(eval.Struct).With("Key", key).With("Value", v))
}

// getOrdered stands in for Get. It returns the value of a key, and whether the key is present.
func getOrdered(c *eval.Call) eval.Value {
	pair, present := c.Lookup(pairsOf(c), c.Arg(1))
	return c.If(present, func() eval.Value { return eval.Tuple{c.Load(c.Address(pair, "Value")), eval.True} },
		func() eval.Value { return eval.Tuple{track.None, track.None} })
}

// setOrdered stands in for Set. It returns what Get would have returned before.
func setOrdered(c *eval.Call) eval.Value {
	old := getOrdered(c)
	pair, present := c.Lookup(pairsOf(c), c.Arg(1))
	c.If(present, func() eval.Value { c.Store(c.Address(pair, "Value"), c.Arg(2)); return nil },
		func() eval.Value { c.SetKey(pairsOf(c), c.Arg(1), newPair(c.Machine, c.Arg(1), c.Arg(2))); return nil })
	return old
}

// oldestPair stands in for Oldest. It links the pairs in their current order, for Pair.Next, and returns the first. If
// it is not certain which pairs there are, the call is treated as one that is not followed.
func oldestPair(c *eval.Call) eval.Value {
	pairs := c.Pairs(pairsOf(c))
	if slices.ContainsFunc(pairs, func(p eval.Pair) bool { return p.Maybe }) {
		return c.Unfollowed()
	}
	next := track.None
	for _, pair := range slices.Backward(pairs) {
		c.Store(c.Address(pair.Value, "next"), next)
		next = pair.Value
	}
	return next
}

func encodeOrdered(e *library.Encoder, t *ir.Type, v eval.Value) *jsontree.Value {
	values := e.NewMap()
	for _, pair := range e.Pairs(e.Field(v, pairsField)) {
		set := func() { e.SetKey(values, pair.Key, e.Load(e.Address(pair.Value, "Value"))) }
		if pair.Maybe {
			e.Maybe(set)
		} else {
			set()
		}
	}
	return e.Entries(t.Args[0], t.Args[1], values)
}

func decodeOrdered(d *library.Decoder, t *ir.Type, tree *jsontree.Value) eval.Value {
	pairs := d.NewMap()
	for _, member := range tree.Pairs() {
		key := d.NewString(member.Key)
		d.SetKey(pairs, key, newPair(d.Machine, key, d.Value(t.Args[1], member.Value, track.None)))
	}
	return new(eval.Struct).With(pairsField, pairs)
}
