package framework

import (
	"slices"

	"github.com/toolvet/toolvet/internal/discover/track"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/eval/library"
	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// An ordered map, in which invopop's schemas keep their properties, is a pointer to a struct with one field:
// a map from each key to the address of its pair. The machine's maps remember the order of insertion.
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

func pairsOf(c *eval.Call) eval.Value {
	return c.If(c.IsZeroValue(c.Arg(0)), func() eval.Value { return track.None }, func() eval.Value { return c.Load(c.Address(c.Arg(0), pairsField)) })
}

func newPair(m *eval.Machine, key, v eval.Value) eval.Value {
	return m.New(new(eval.Struct).With("Key", key).With("Value", v))
}

func getOrdered(c *eval.Call) eval.Value {
	pair, present := c.Lookup(pairsOf(c), c.Arg(1))
	return c.If(present, func() eval.Value { return eval.Tuple{c.Load(c.Address(pair, "Value")), eval.True} },
		func() eval.Value { return eval.Tuple{track.None, track.None} })
}

func setOrdered(c *eval.Call) eval.Value {
	old := getOrdered(c)
	pair, present := c.Lookup(pairsOf(c), c.Arg(1))
	c.If(present, func() eval.Value { c.Store(c.Address(pair, "Value"), c.Arg(2)); return nil },
		func() eval.Value { c.SetKey(pairsOf(c), c.Arg(1), newPair(c.Machine, c.Arg(1), c.Arg(2))); return nil })
	return old
}

// oldestPair links the pairs as they are now, and returns the first.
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
		key := d.Made(member.Key)
		d.SetKey(pairs, key, newPair(d.Machine, key, d.Value(t.Args[1], member.Value, track.None)))
	}
	return new(eval.Struct).With(pairsField, pairs)
}
