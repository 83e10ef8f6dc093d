package diff

import (
	"slices"

	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// listedValues returns the array of values that enum and const leave between them, or nil if there is neither.
func listedValues(s *jsontree.Value) *jsontree.Value {
	list, only := s.Get("enum"), s.Get("const")
	switch {
	case only == nil:
		return list
	case list == nil || list.Contains(only):
		return jsontree.Array(only)
	}
	return jsontree.Array()
}

// values compares enum and const, for values of the given types.
func (c *comparison) values(old, current *jsontree.Value, names []string, path string) {
	allowed := func(s *jsontree.Value) *jsontree.Value {
		list := listedValues(s)
		if list == nil {
			return nil
		}
		return jsontree.Array(slices.DeleteFunc(slices.Concat(list.Items, s.Get(jsontree.RetiredValues).Elems()), func(v *jsontree.Value) bool {
			return !slices.Contains(names, v.TypeName()) && (v.Kind != jsontree.KindNumber || !slices.Contains(names, "integer"))
		})...)
	}
	switch before, after := allowed(old), allowed(current); {
	case before == nil && after == nil:
	case before == nil:
		c.narrowed(path, "is now limited to %s", after)
	case after == nil:
		c.widened(path, "was limited to %s, and now is not", before)
	default:
		for _, v := range without(before, after) {
			c.narrowed(path, "lost the value %s", v)
		}
		for _, v := range without(after, before) {
			c.widened(path, "gained the value %s", v)
		}
	}
}

// without returns the items of one array that another lacks.
func without(list, other *jsontree.Value) []*jsontree.Value {
	has := make(map[string]bool)
	for _, v := range other.Items {
		has[v.Identity()] = true
	}
	return slices.DeleteFunc(slices.Clone(list.Items), func(v *jsontree.Value) bool { return has[v.Identity()] })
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
		if open.value.IsTrue() { // in draft 4, it is a flag on the other keyword
			open.value = closed.value
		}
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
