package diff

import (
	"slices"

	"github.com/toolvet/toolvet/internal/jsontree"
)

// values compares enum and const, for values of the given types.
func (c *comparison) values(old, current *jsontree.Value, names []string, path string) {
	allowed := func(s *jsontree.Value) *jsontree.Value {
		list := s.Get("enum")
		if only := s.Get("const"); only != nil && (list == nil || list.Contains(only)) {
			list = jsontree.Array(only)
		} else if only != nil {
			list = jsontree.Array()
		}
		if list == nil {
			return nil
		}
		return jsontree.Array(slices.DeleteFunc(slices.Clone(list.Items), func(v *jsontree.Value) bool {
			return !slices.Contains(names, v.TypeName()) && (v.Kind != jsontree.KindNumber || !slices.Contains(names, "integer"))
		})...)
	}
	before, after := allowed(old), allowed(current)
	switch {
	case before == nil && after != nil:
		c.narrowed(path, "is now limited to %s", after)
	case before != nil && after == nil:
		c.widened(path, "was limited to %s, and now is not", before)
	}
	if before == nil || after == nil {
		return
	}
	for _, v := range before.Items {
		if !after.Contains(v) {
			c.narrowed(path, "lost the value %s", v)
		}
	}
	for _, v := range after.Items {
		if !before.Contains(v) {
			c.widened(path, "gained the value %s", v)
		}
	}
}

// A bound is the tighter of an inclusive and an exclusive limit.
type bound struct {
	key   string
	value *jsontree.Value
	open  bool
}

// tighter compares two bounds that grow tighter in the direction of sign. An absent one is the loosest.
func tighter(a, b bound, sign int) int {
	x, y := a.value.Rat(), b.value.Rat()
	switch {
	case x == nil && y == nil:
		return 0
	case y == nil:
		return 1
	case x == nil:
		return -1
	case x.Cmp(y) != 0:
		return sign * x.Cmp(y)
	case a.open == b.open:
		return 0
	case a.open:
		return 1
	}
	return -1
}

func (b bound) String() string {
	if b.value == nil {
		return "no " + b.key
	}
	return b.key + " " + b.value.String()
}

func (c *comparison) bounds(old, current *jsontree.Value, path, inclusive, exclusive string, sign int) {
	of := func(s *jsontree.Value) bound {
		closed, open := bound{inclusive, s.Get(inclusive), false}, bound{exclusive, s.Get(exclusive), true}
		if tighter(open, closed, sign) > 0 {
			return open
		}
		return closed
	}
	switch before, after := of(old), of(current); tighter(after, before, sign) {
	case 1:
		c.narrowed(path, "narrowed from %s to %s", before, after)
	case -1:
		c.widened(path, "widened from %s to %s", before, after)
	}
}

// counts compares a pair of keywords such as minLength and maxLength.
func (c *comparison) counts(old, current *jsontree.Value, path, of string) {
	isZero := func(s *jsontree.Value) bool { return s.Get("min"+of) == nil || s.Get("min"+of).Text == "0" }
	if !isZero(old) || !isZero(current) {
		c.bounds(old, current, path, "min"+of, "", 1)
	}
	c.bounds(old, current, path, "max"+of, "", -1)
}

// restriction compares a keyword whose values have no order.
func (c *comparison) restriction(old, current *jsontree.Value, path, key string) {
	before, after := old.Get(key), current.Get(key)
	switch absent := func(v *jsontree.Value) bool { return v == nil || v.IsFalse() }; {
	case jsontree.Equal(before, after), absent(before) && absent(after):
	case absent(before):
		c.narrowed(path, "gained %s %s", key, after)
	case absent(after):
		c.widened(path, "lost %s %s", key, before)
	default:
		c.add(Unclassified, path, "changed %s from %s to %s, which toolvet cannot classify; judge it yourself", key, before, after)
	}
}
