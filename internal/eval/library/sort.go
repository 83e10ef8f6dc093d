package library

import (
	"slices"
	"sort"
	"strings"

	"github.com/toolvet/toolvet/internal/eval"
)

// installSorting describes the functions that rearrange a slice in place, and the rest of the prelude's builtins.
func (l *Library) installSorting() {
	l.Define(preludePath, map[string]eval.Builtin{
		"overwrite": func(c *eval.Call) eval.Value { return c.Overwrite(c.Arg(0), c.Arg(1)) },
		"split":     func(c *eval.Call) eval.Value { return callReal(c, strings.Split) },
		"fields":    func(c *eval.Call) eval.Value { return callReal(c, strings.Fields) },
		"sortBy": func(c *eval.Call) eval.Value {
			sortSlice(c, c.Single(c.Arg(0)), !eval.IsZero(c.Arg(2)), func(a, b eval.Value) eval.Value { return c.Call(c.Arg(1), a, b) })
			return nil
		},
	})
	l.Define("sort", map[string]eval.Builtin{"Slice": sortByIndex, "SliceStable": sortByIndex})
	clone := func(c *eval.Call) eval.Value { return c.CloneMap(c.Arg(0)) }
	l.builtins["maps.Clone"], l.builtins["golang.org/x/exp/maps.Clone"] = clone, clone
}

// sortByIndex puts the two elements to compare in the first two places, where the callback finds them.
func sortByIndex(c *eval.Call) eval.Value {
	boxed, ok := c.Arg(0).(*eval.Interface)
	if !ok {
		return c.Unfollowed()
	}
	s := c.Single(boxed.Value)
	if _, known := s.(*eval.Slice); !known && s != (eval.Zero{}) {
		return c.Unfollowed()
	}
	items, ready := c.Items(s), false
	sortSlice(c, s, c.ID == "sort.SliceStable", func(a, b eval.Value) eval.Value {
		if !ready {
			values, _ := items.Exact()
			c.Rearrange(s, eval.ItemsOf(values...))
			ready = true
		}
		c.Store(c.Element(s, 0), a)
		c.Store(c.Element(s, 1), b)
		return c.Call(c.Arg(1), eval.Int(0), eval.Int(1))
	})
	return nil
}

// sortSlice sorts a slice if all comparisons are known, and else leaves its order unknown.
func sortSlice(c *eval.Call, s eval.Value, stable bool, less func(a, b eval.Value) eval.Value) {
	items := c.Items(s)
	if len(items.List) < 2 {
		return
	}
	known := !slices.ContainsFunc(items.List, func(item eval.Item) bool { return item.Many })
	isLess := func(a, b eval.Item) bool {
		if !known || c.Dead() {
			return false
		}
		result := less(a.Value, b.Value)
		known = c.May(result, true) != c.May(result, false)
		return c.May(result, true)
	}
	sorted := slices.Clone(items.List)
	sort.SliceStable(sorted, func(i, j int) bool { return isLess(sorted[i], sorted[j]) })
	for i := 1; i < len(sorted) && (!stable || items.Shuffled); i++ {
		a, b := sorted[i-1], sorted[i]
		// Two that tie and that are each there only sometimes are taken for alternatives, as a flag's two forms of one tool are.
		if alternatives := a.Maybe && b.Maybe && !items.Shuffled; !alternatives && !isLess(a, b) && !eval.Same(a.Value, b.Value) {
			known = false
		}
	}
	c.Rearrange(s, eval.Items{List: sorted, Shuffled: !known})
}
