package diff

import (
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/jsontree"
)

// A comparison walks two schemas side by side. An absent schema allows anything.
type comparison struct {
	*differ

	input            bool
	oldRoot, newRoot *jsontree.Value
	seen             map[[2]*jsontree.Value]bool // each pair is compared once, at the first path to it
}

// narrowed records that fewer values are allowed, which breaks those who send them.
func (c *comparison) narrowed(path, format string, args ...any) {
	c.add(map[bool]Impact{true: Breaking, false: Compatible}[c.input], path, format, args...)
}

// widened records that more values are allowed, which breaks those who receive them.
func (c *comparison) widened(path, format string, args ...any) {
	c.add(map[bool]Impact{true: Compatible, false: Breaking}[c.input], path, format, args...)
}

var (
	annotations = []string{"description", "title", "default", "examples", "deprecated", "readOnly", "writeOnly"}
	bookkeeping = []string{"$schema", "$id", "$comment", "$anchor", "$defs", "definitions"}
	understood  = []string{
		"type", "enum", "const", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf",
		"minLength", "maxLength", "pattern", "format", "contentEncoding", "items", "minItems", "maxItems", "uniqueItems",
		"properties", "required", "additionalProperties", "propertyNames", "minProperties", "maxProperties",
	}
	// These change what properties, additionalProperties and items mean.
	entangling = []string{"patternProperties", "prefixItems", "unevaluatedProperties", "unevaluatedItems"}
)

func constrains(key string) bool {
	return !slices.Contains(annotations, key) && !slices.Contains(bookkeeping, key) && !strings.HasPrefix(key, "x-")
}

// sole reports whether a keyword is the only one that constrains a schema.
func sole(s *jsontree.Value, keyword string) bool {
	return s.Get(keyword) != nil && !slices.ContainsFunc(s.Members, func(m jsontree.Member) bool { return m.Key != keyword && constrains(m.Key) })
}

// deref follows references that have nothing but annotations beside them.
func deref(s, root *jsontree.Value) *jsontree.Value {
	for range 64 {
		target := root.Resolve(s.Get("$ref").Str())
		if !sole(s, "$ref") || target == nil {
			break
		}
		s = target
	}
	return s
}

// byType splits a schema into the part that applies to each type that it allows.
// A union whose branches overlap stays whole.
func byType(s, root *jsontree.Value, depth int) map[string]*jsontree.Value {
	s = deref(s, root)
	parts := make(map[string]*jsontree.Value)
	if sole(s, "anyOf") && depth < 8 {
		overlap := false
		for _, branch := range s.Get("anyOf").Elems() {
			for name, part := range byType(branch, root, depth+1) {
				overlap = overlap || parts[name] != nil
				parts[name] = part
			}
		}
		if !overlap {
			return parts
		}
	}
	names := s.Types()
	if names == nil && !s.IsFalse() {
		names = jsontree.TypeNames
	}
	if slices.Contains(names, "number") {
		names = append(slices.Clip(names), "integer")
	}
	if s == nil {
		s = anything
	}
	for _, name := range names {
		parts[name] = s
	}
	return parts
}

var anything = jsontree.Object()

func (c *comparison) compare(old, current *jsontree.Value, path string) {
	if c.seen[[2]*jsontree.Value{old, current}] {
		return
	}
	c.seen[[2]*jsontree.Value{old, current}] = true
	for _, key := range annotations {
		c.annotation(path, key, annotation(old, c.oldRoot, key), annotation(current, c.newRoot, key))
	}
	before, after := byType(old, c.oldRoot, 0), byType(current, c.newRoot, 0)
	var lost, gained []string
	var pairs [][2]*jsontree.Value
	for _, name := range jsontree.TypeNames {
		switch pair := [2]*jsontree.Value{before[name], after[name]}; {
		case pair[0] != nil && pair[1] == nil:
			lost = append(lost, name)
		case pair[0] == nil && pair[1] != nil:
			gained = append(gained, name)
		case pair[0] != nil && !slices.Contains(pairs, pair):
			pairs = append(pairs, pair)
		}
	}
	switch {
	case lost != nil && gained != nil:
		c.add(Breaking, path, "changed type from %s to %s", typeList(before), typeList(after))
	case lost != nil:
		c.narrowed(path, "narrowed from %s to %s", typeList(before), typeList(after))
	case gained != nil:
		c.widened(path, "widened from %s to %s", typeList(before), typeList(after))
	}
	for _, pair := range pairs {
		var names []string // the types that this pair governs on both sides
		for _, name := range jsontree.TypeNames {
			if before[name] == pair[0] && after[name] == pair[1] {
				names = append(names, name)
			}
		}
		c.compareParts(pair[0], pair[1], names, path)
	}
}

func annotation(s, root *jsontree.Value, key string) *jsontree.Value {
	if v := s.Get(key); v != nil {
		return v
	}
	return deref(s, root).Get(key)
}

func typeList(parts map[string]*jsontree.Value) string {
	names := slices.DeleteFunc(slices.Clone(jsontree.TypeNames), func(name string) bool { return parts[name] == nil || name == "integer" && parts["number"] != nil })
	switch len(names) {
	case 0:
		return "nothing"
	case len(jsontree.TypeNames) - 1:
		return "any type"
	}
	return strings.Join(names, " or ")
}

// compareParts compares two schemas as far as values of the given types go.
func (c *comparison) compareParts(old, current *jsontree.Value, names []string, path string) {
	entangled := slices.ContainsFunc(entangling, func(key string) bool { return old.Get(key) != nil || current.Get(key) != nil })
	for _, m := range slices.Concat(old.Pairs(), current.Pairs()) {
		if constrains(m.Key) && (entangled || !slices.Contains(understood, m.Key)) && !c.same(old, current, m.Key) {
			c.add(Unclassified, path, "has a change under %s, which toolvet cannot classify; judge it yourself", m.Key)
			return
		}
	}
	if entangled {
		return
	}
	c.values(old, current, names, path)
	if slices.Contains(names, "integer") {
		c.bounds(old, current, path, "minimum", "exclusiveMinimum", 1)
		c.bounds(old, current, path, "maximum", "exclusiveMaximum", -1)
		c.restriction(old, current, path, "multipleOf")
	}
	if slices.Contains(names, "string") {
		c.counts(old, current, path, "Length")
		c.restriction(old, current, path, "pattern")
		c.restriction(old, current, path, "format")
		c.restriction(old, current, path, "contentEncoding")
	}
	if slices.Contains(names, "array") {
		c.counts(old, current, path, "Items")
		c.restriction(old, current, path, "uniqueItems")
		c.compare(old.Get("items"), current.Get("items"), path+"[]")
	}
	if slices.Contains(names, "object") {
		c.counts(old, current, path, "Properties")
		c.object(old, current, path)
	}
}

// same reports whether a keyword has the same value on both sides, and so does all that it refers to.
func (c *comparison) same(old, current *jsontree.Value, key string) bool {
	same := jsontree.Equal(old.Get(key), current.Get(key))
	followed := make(map[string]bool)
	var follow func(*jsontree.Value)
	follow = func(s *jsontree.Value) {
		s.Walk(func(_ string, at jsontree.Child) {
			if ref := at.Schema.Get("$ref").Str(); ref != "" && same && !followed[ref] {
				followed[ref] = true
				same = jsontree.Equal(c.oldRoot.Resolve(ref), c.newRoot.Resolve(ref))
				follow(c.oldRoot.Resolve(ref))
			}
		})
	}
	follow(jsontree.Object().Set(key, old.Get(key)))
	return same
}

func (c *comparison) object(old, current *jsontree.Value, path string) {
	before, after := old.Get("properties"), current.Get("properties")
	oldOthers, newOthers := old.Get("additionalProperties"), current.Get("additionalProperties")
	for _, m := range before.Pairs() {
		if after.Get(m.Key) == nil {
			c.add(Breaking, path+"."+m.Key, "was removed")
		} else {
			c.compare(m.Value, after.Get(m.Key), path+"."+m.Key)
		}
	}
	for _, m := range after.Pairs() {
		switch {
		case before.Get(m.Key) != nil:
		case oldOthers != nil && !oldOthers.IsFalse():
			c.compare(oldOthers, m.Value, path+"."+m.Key) // it was an entry of a map
		case c.input && current.Requires(m.Key):
		default:
			c.add(Compatible, path+"."+m.Key, "was added")
		}
	}
	for _, name := range current.Get("required").StringItems() {
		switch {
		case old.Requires(name), !c.input && before.Get(name) == nil:
		case before.Get(name) == nil:
			c.narrowed(path+"."+name, "was added, and is required")
		default:
			c.narrowed(path+"."+name, "is now required")
		}
	}
	for _, name := range old.Get("required").StringItems() {
		if !current.Requires(name) && (after.Get(name) != nil || before.Get(name) == nil) {
			c.widened(path+"."+name, "is now optional")
		}
	}
	switch {
	case oldOthers.IsFalse() && !newOthers.IsFalse():
		c.add(Compatible, path, "now allows other properties") // as an added property is
	case newOthers.IsFalse() && !oldOthers.IsFalse():
		c.narrowed(path, "now refuses other properties")
	default:
		c.compare(oldOthers, newOthers, path+".*")
	}
	if !c.same(old, current, "propertyNames") {
		names := func(s *jsontree.Value) *jsontree.Value {
			if names := s.Get("propertyNames"); names != nil {
				return names
			}
			return anything
		}
		c.compareParts(names(old), names(current), []string{"string"}, path+" (keys)")
	}
}
