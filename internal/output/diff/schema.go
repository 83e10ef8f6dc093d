package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/schema/validate"
	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// A comparison walks two schemas side by side. An absent schema allows anything.
type comparison struct {
	*differ

	input bool
	// fillsDefaults says that a default in the schema is what the function gets, and not only a remark.
	fillsDefaults    bool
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
	annotations = []string{"description", "title", "examples", "deprecated", "readOnly", "writeOnly"}
	bookkeeping = []string{"$schema", "$id", "$comment", "$anchor", "$defs", "definitions"}
	understood  = []string{
		"type", "enum", "const", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf",
		"minLength", "maxLength", "pattern", "format", "contentEncoding", "items", "minItems", "maxItems", "uniqueItems",
		"properties", "required", "additionalProperties", "propertyNames", "minProperties", "maxProperties",
	}
	// These change what properties, additionalProperties and items mean.
	entangling = []string{"patternProperties", "prefixItems", "additionalItems", "unevaluatedProperties", "unevaluatedItems"}
)

func constrains(key string) bool {
	return !slices.Contains(annotations, key) && key != "default" && !slices.Contains(bookkeeping, key) && !isExtension(key)
}

func isExtension(key string) bool {
	return strings.HasPrefix(key, "x-")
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
	s = cmp.Or(deref(s, root), anything)
	parts := make(map[string]*jsontree.Value)
	const maxDepth = 8
	if (sole(s, "anyOf") || sole(s, "oneOf")) && depth < maxDepth {
		overlap := false
		for _, branch := range branches(s) {
			for name, part := range byType(branch, root, depth+1) {
				overlap = overlap || parts[name] != nil
				parts[name] = part
			}
		}
		if overlap {
			for name := range parts {
				parts[name] = s
			}
		}
		return parts
	}
	for _, name := range allowedTypes(s) {
		parts[name] = s
	}
	return parts
}

// allowedTypes returns the types that a schema's own keywords leave. Where there is "number", there is "integer" too.
func allowedTypes(s *jsontree.Value) []string {
	names := slices.Clone(s.Types())
	if names == nil && !s.IsFalse() {
		names = slices.Clone(jsontree.TypeNames)
	}
	if slices.Contains(names, "number") {
		names = append(names, "integer")
	}
	values := listedValues(s)
	if values == nil {
		return names
	}
	listed := make(map[string]bool)
	for _, v := range values.Items {
		if exact := v.Rat(); exact == nil || !exact.IsInt() {
			listed[v.TypeName()] = true
		}
		listed["integer"] = listed["integer"] || v.Is(jsontree.KindNumber)
	}
	return slices.DeleteFunc(names, func(name string) bool { return !listed[name] })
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
	c.extensions(old, current, path)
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

// holders returns the places where a schema's annotations may be: itself, and behind a reference or beside null.
func holders(s, root *jsontree.Value) []*jsontree.Value {
	return []*jsontree.Value{s, deref(s, root), s.NonNull(), deref(s.NonNull(), root)}
}

func annotation(s, root *jsontree.Value, key string) *jsontree.Value {
	for _, holder := range holders(s, root) {
		if v := holder.Get(key); v != nil {
			return v
		}
	}
	return nil
}

// extensions compares the keywords that only some client knows the meaning of, such as x-mcp-header.
func (c *comparison) extensions(old, current *jsontree.Value, path string) {
	for _, holder := range slices.Concat(holders(old, c.oldRoot), holders(current, c.newRoot)) {
		for _, m := range holder.Pairs() {
			if isExtension(m.Key) && m.Key != jsontree.RetiredValues && !jsontree.Equal(annotation(old, c.oldRoot, m.Key), annotation(current, c.newRoot, m.Key)) {
				c.notUnderstood(path, m.Key)
			}
		}
	}
}

func (c *comparison) notUnderstood(path, key string) {
	c.add(Unclassified, path, "has a change under %s, which toolvet cannot classify; judge it yourself", key)
}

// understands reports whether a keyword, with this value, has a meaning that is compared.
func understands(m jsontree.Member) bool {
	isDraft4Flag := strings.HasPrefix(m.Key, "exclusiveM") && m.Value.Is(jsontree.KindBool)
	isSubschema := m.Key == "items" || m.Key == "additionalProperties" || m.Key == "propertyNames"
	if !slices.Contains(understood, m.Key) || isSubschema && !m.Value.IsSchema() {
		return false
	}
	isBeyondFloats := m.Value.Is(jsontree.KindNumber) && m.Value.Rat() == nil
	return isDraft4Flag || !isBeyondFloats && validate.Keywords(jsontree.Object().Set(m.Key, m.Value), nil) == nil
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
	// A union that has stayed whole allows null for a branch that says no more than that.
	onlyNull := slices.Equal(names, []string{"null"}) && hasBareNull(old) && hasBareNull(current)
	if onlyNull || c.taggedUnions(old, current, names, path) {
		return
	}
	if (!old.IsSchema() || !current.IsSchema()) && !jsontree.Equal(old, current) {
		c.add(Unclassified, path, "is not a JSON Schema in one of the documents")
		return
	}
	entangled := slices.ContainsFunc(entangling, func(key string) bool { return old.Get(key) != nil || current.Get(key) != nil })
	for _, m := range slices.Concat(old.Pairs(), current.Pairs()) {
		if constrains(m.Key) && (entangled || !understands(m)) && !c.same(old, current, m.Key) {
			c.notUnderstood(path, m.Key)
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
	// References are looked for in any value, since a keyword that is not understood may hold schemas.
	var follow func(key string, v *jsontree.Value)
	follow = func(key string, v *jsontree.Value) {
		if ref := v.Str(); ref != "" && slices.Contains(references, key) && same && !followed[ref] {
			followed[ref] = true
			before, after := c.oldRoot.Resolve(ref), c.newRoot.Resolve(ref)
			if isExternal := strings.Contains(ref, "://") && !c.hasDefinitions(); before == nil && !isExternal {
				before, after = c.oldRoot, c.newRoot // it may mean any part
			}
			same = jsontree.Equal(before, after)
			follow("", before)
		}
		for _, m := range v.Pairs() {
			follow(m.Key, m.Value)
		}
		for _, item := range v.Elems() {
			follow("", item)
		}
	}
	follow(key, old.Get(key))
	return same
}

var references = []string{"$ref", "$dynamicRef", "$recursiveRef"}

func (c *comparison) hasDefinitions() bool {
	return c.oldRoot.Get("$defs") != nil || c.oldRoot.Get("definitions") != nil
}
