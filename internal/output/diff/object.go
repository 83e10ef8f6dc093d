package diff

import (
	"cmp"
	"slices"

	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// This file compares the keywords that describe an object.

func (c *comparison) object(old, current *jsontree.Value, path string) {
	before, after := old.Get("properties").ByKey(), current.Get("properties").ByKey()
	wasRequired, isRequired := old.Required(), current.Required()
	for _, m := range old.Get("properties").Pairs() {
		if after[m.Key] == nil {
			c.add(Breaking, path+"."+m.Key, "was removed")
			continue
		}
		c.fallback(m.Value, after[m.Key], path+"."+m.Key, !wasRequired[m.Key] && !isRequired[m.Key])
		c.compare(m.Value, after[m.Key], path+"."+m.Key)
	}
	for _, m := range current.Get("properties").Pairs() {
		switch {
		case before[m.Key] != nil:
		case isMap(old):
			c.compare(old.Get("additionalProperties"), m.Value, path+"."+m.Key) // it was one of the entries
		case c.input && wasRequired[m.Key]: // callers send it already, with any value
			c.compare(anything, m.Value, path+"."+m.Key)
		case c.input && isRequired[m.Key]:
		default:
			c.add(Compatible, path+"."+m.Key, "was added")
		}
	}
	for _, name := range current.Get("required").StringItems() {
		switch {
		case wasRequired[name], !c.input && before[name] == nil:
		case before[name] == nil:
			c.narrowed(path+"."+name, "was added, and is required")
		default:
			c.narrowed(path+"."+name, "is now required")
		}
	}
	for _, name := range old.Get("required").StringItems() {
		if !isRequired[name] && (after[name] != nil || before[name] == nil) {
			c.widened(path+"."+name, "is now optional")
		}
	}
	c.otherProperties(old, current, path)
}

// isMap reports whether an object is meant to have keys that its schema does not list, and does not merely tolerate them.
func isMap(s *jsontree.Value) bool {
	others := s.Get("additionalProperties")
	return others.Is(jsontree.KindObject) && (len(others.Members) > 0 || len(s.Get("properties").Pairs()) == 0)
}

func (c *comparison) otherProperties(old, current *jsontree.Value, path string) {
	switch before, after := old.Get("additionalProperties"), current.Get("additionalProperties"); {
	case before.IsFalse() && !after.IsFalse():
		c.add(Compatible, path, "now allows other properties") // as an added property is
	case after.IsFalse() && !before.IsFalse() && !isMap(old) && (len(old.Get("properties").Pairs()) > 0 || before == nil && path == "input"):
		c.add(Compatible, path, "now refuses other properties") // callers send only those that are declared
	case after.IsFalse() && !before.IsFalse():
		c.narrowed(path, "now refuses other properties")
	default:
		c.compare(before, after, path+".*")
	}
	if c.same(old, current, "propertyNames") {
		return
	}
	before, after := byType(old.Get("propertyNames"), c.oldRoot, 0)["string"], byType(current.Get("propertyNames"), c.newRoot, 0)["string"]
	switch {
	case before != nil && after != nil:
		c.compareParts(before, after, []string{"string"}, path+" (keys)")
	case before != nil:
		c.narrowed(path, "now refuses every key")
	case after != nil:
		c.widened(path, "no longer refuses every key")
	}
}

// fallback compares the defaults of a property. If callers may leave it out, another default changes what their calls do.
func (c *comparison) fallback(old, current *jsontree.Value, path string, mayBeOmitted bool) {
	before, after := annotation(old, c.oldRoot, "default"), annotation(current, c.newRoot, "default")
	changesCalls := true
	if before == nil || after == nil {
		// Without a default, a Go function gets the zero value. A handler that gains one may have applied it all along.
		changesCalls = !isZero(cmp.Or(before, after)) && (before != nil || c.fillsDefaults)
	}
	if c.input && mayBeOmitted && changesCalls {
		c.value(Breaking, path, "default", before, after)
	} else {
		c.annotation(path, "default", before, after)
	}
}

func isZero(v *jsontree.Value) bool {
	return v == nil || slices.Contains([]string{"null", "false", "0", `""`, "[]", "{}"}, v.Identity())
}
