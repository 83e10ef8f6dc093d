package diff

import (
	"slices"

	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// This file compares unions of objects that one required constant, their tag, tells apart.

func branches(s *jsontree.Value) []*jsontree.Value {
	return slices.Concat(s.Get("anyOf").Elems(), s.Get("oneOf").Elems())
}

// taggedUnions compares two schemas variant by variant, and reports whether they are unions that allow it.
// One of them may be a single variant.
func (c *comparison) taggedUnions(old, current *jsontree.Value, names []string, path string) bool {
	if branches(old) == nil && branches(current) == nil || !slices.Contains(names, "object") {
		return false
	}
	olds, news := alternatives(old, c.oldRoot), alternatives(current, c.newRoot)
	if len(olds) == 0 || len(news) == 0 {
		return false
	}
	for _, key := range olds[0].Get("required").StringItems() {
		before, after := byTag(olds, c.oldRoot, key), byTag(news, c.newRoot, key)
		if before == nil || after == nil {
			continue
		}
		was, is := before.ByKey(), after.ByKey()
		for _, m := range before.Members {
			if is[m.Key] == nil {
				c.narrowed(path, "lost the variant whose %s is %s", key, m.Key)
			} else {
				c.compare(m.Value, is[m.Key], path+"("+key+"="+m.Key+")")
			}
		}
		for _, m := range after.Members {
			if was[m.Key] == nil {
				c.widened(path, "gained the variant whose %s is %s", key, m.Key)
			}
		}
		return true
	}
	return false
}

// alternatives returns the branches of a union, less null, or else the schema itself. It returns nil if the union has other constraints too.
func alternatives(s, root *jsontree.Value) (list []*jsontree.Value) {
	if branches(s) == nil {
		return []*jsontree.Value{s}
	}
	untyped := &jsontree.Value{Kind: s.Kind, Members: slices.Clone(s.Members)}
	if s.Get("type").Str() == "object" {
		untyped.Delete("type")
	}
	if !sole(untyped, "anyOf") && !sole(untyped, "oneOf") {
		return nil
	}
	for _, branch := range branches(s) {
		branch = deref(branch, root)
		if !isBareNull(branch) {
			list = append(list, branch)
		}
	}
	return list
}

// byTag returns the variants as an object whose keys are their tags, or nil unless each has a tag of its own under the given key.
func byTag(variants []*jsontree.Value, root *jsontree.Value, key string) *jsontree.Value {
	tagged, seen := jsontree.Object(), make(map[string]bool)
	for _, variant := range variants {
		tags := listedValues(deref(variant.Get("properties").Get(key), root)).Elems()
		if variant.Get("type").Str() != "object" || !variant.Requires(key) || len(tags) != 1 || seen[tags[0].Identity()] {
			return nil
		}
		tag := tags[0].Identity()
		seen[tag], tagged.Members = true, append(tagged.Members, jsontree.Member{Key: tag, Value: variant})
	}
	return tagged
}

func isBareNull(s *jsontree.Value) bool { return sole(s, "type") && s.Get("type").Str() == "null" }

func hasBareNull(s *jsontree.Value) bool {
	return isBareNull(s) || sole(s, "anyOf") && slices.ContainsFunc(branches(s), isBareNull)
}
