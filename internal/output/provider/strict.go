package provider

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/schema/pattern"
	"github.com/toolvet/toolvet/internal/support/jsontree"
)

var (
	// These say nothing about a value, so nothing is lost with them.
	bookkeeping = []string{"$schema", "$id", "$comment"}
	// These give a value its shape, which a description cannot do.
	shaping = []string{"allOf", "prefixItems", "patternProperties", "$dynamicRef"}
)

// lower rewrites the input for a strict mode.
func (t *Tool) lower() {
	t.lowerSchema(t.Input, "")
	t.checkSizes()
}

func (t *Tool) lowerSchema(s *jsontree.Value, path string) {
	rules := t.rules.strict
	if !s.Is(jsontree.KindObject) {
		t.report(Refused, path, "has the schema %s, which %s cannot express; give it a concrete type", s, t.rules.Name)
		return
	}
	t.lowerKeywords(s, path)
	t.lowerType(s, path)
	for child := range s.Children() {
		if child.Keyword != "additionalProperties" {
			t.lowerSchema(child.Schema, child.Path(path))
		}
	}
	if s.HasType("object") {
		t.lowerObject(s, path)
	}
	if ref := s.Get("$ref"); ref != nil && len(s.Members) > 1 {
		t.report(Repaired, path, "has $ref with other keywords beside it, which %s refuses; put the reference inside %s", t.rules.Name, rules.refWrapper)
		s.Delete("$ref")
		s.Set(rules.refWrapper, jsontree.Array(jsontree.Object().Set("$ref", ref)))
	}
}

// lowerKeywords moves each constraint that the mode does not support into the description.
func (t *Tool) lowerKeywords(s *jsontree.Value, path string) {
	rules := t.rules.strict
	if s.Get("oneOf") != nil {
		t.report(Repaired, path, "uses oneOf, which %s refuses; use anyOf", t.rules.Name)
	}
	if s.Get("oneOf") != nil && s.Get("anyOf") == nil && s.Get("type") == nil {
		s.Set("anyOf", s.Delete("oneOf"))
		addNote(s, "Exactly one of the alternatives must match.")
	}
	var moved []string
	for _, m := range slices.Clone(s.Members) {
		supported := slices.Contains(rules.keywords, m.Key)
		switch m.Key {
		case "format":
			supported = slices.Contains(rules.formats, m.Value.Str())
		case "pattern":
			supported = pattern.GoOnly(m.Value.Str()) == "" && (rules.badPattern == nil || !rules.badPattern.MatchString(m.Value.Str()))
		case "minItems":
			supported = rules.maxMinItems == 0 || m.Value.Text == "0" || m.Value.Text == "1"
		case "allOf":
			supported = rules.refWrapper == "allOf" && isPlainIntersection(m.Value)
		case "anyOf": // beside a type it is a constraint, not a choice of shapes
			supported = s.Get("type") == nil
		case "enum":
			supported = !slices.ContainsFunc(m.Value.Items, func(v *jsontree.Value) bool { return v.Kind >= jsontree.KindArray })
		}
		switch {
		case supported:
		case slices.Contains(bookkeeping, m.Key), strings.HasPrefix(m.Key, "x-"): // an extension is for programs, not for the model
			s.Delete(m.Key)
		case slices.Contains(shaping, m.Key):
			t.report(Refused, path, "uses %s, which %s cannot express; write out a plain object or array", m.Key, t.rules.Name)
			s.Delete(m.Key)
		default:
			// A pattern in Go's syntax has been reported as such.
			if slices.Contains(rules.refused, m.Key) && (m.Key != "pattern" || pattern.GoOnly(m.Value.Str()) == "") {
				t.report(Repaired, path, "has %s %s, which %s refuses%s; say it in the description", m.Key, m.Value, t.rules.Name, whenRefused[m.Key])
			}
			moved = append(moved, m.Key)
		}
	}
	moveToDescription(s, moved)
}

// whenRefused says, of the keywords that a strict mode takes in other forms, what it refuses.
var whenRefused = map[string]string{"anyOf": " beside a type", "enum": " for its lists or objects"}

// isPlainIntersection reports whether Anthropic takes the members of an allOf. If there are several, none may hold a reference or a combinator.
func isPlainIntersection(members *jsontree.Value) bool {
	isIndirect := func(s *jsontree.Value) bool { return cmp.Or(s.Get("$ref"), s.Get("anyOf"), s.Get("allOf")) != nil }
	return len(members.Elems()) == 1 || !slices.ContainsFunc(members.Elems(), isIndirect)
}

// lowerType sees that a schema has a type, and takes it from the values of an enum if it must.
func (t *Tool) lowerType(s *jsontree.Value, path string) {
	if s.Get("type") != nil || s.Get("anyOf") != nil || s.Get("allOf") != nil || s.Get("$ref") != nil {
		return
	}
	values := s.Get("enum").Elems()
	if s.Get("const") != nil {
		values = []*jsontree.Value{s.Get("const")}
	}
	var names []string
	for _, v := range values {
		if name := v.TypeName(); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	switch len(names) {
	case 0:
		if !slices.ContainsFunc(t.Violations, func(v Violation) bool { return v.Path == path && v.Severity == Refused }) {
			t.report(Refused, path, "allows any value, which %s cannot express; give it a concrete type", t.rules.Name)
		}
	case 1:
		s.SetText("type", names[0])
	default:
		s.Set("type", jsontree.Strings(names...))
	}
}

func (t *Tool) lowerObject(s *jsontree.Value, path string) {
	properties, others := s.Get("properties"), s.Get("additionalProperties")
	if freeForm := others == nil && len(properties.Pairs()) == 0 && s != t.Input; freeForm || others != nil && !others.IsFalse() {
		what := "is a map"
		if path == "" {
			what = "has an input that is a map"
		}
		t.report(Refused, path, "%s, which %s cannot express; use a struct, or a list of key and value pairs", what, t.rules.Name)
	} else if others == nil {
		t.report(Repaired, path, "does not set additionalProperties to false, which %s requires of every object; set it", t.rules.Name)
	}
	if properties == nil {
		s.Set("properties", jsontree.Object())
	}
	var all []string
	required := s.Required()
	for i, m := range properties.Pairs() {
		all = append(all, m.Key)
		if !required[m.Key] {
			t.optional++
			if t.rules.strict.allRequired {
				if t.keepsNull[m.Value] {
					t.report(Refused, jsontree.JoinPath(path, m.Key), "tells null from absence, and %s sends null for what it leaves out; leave the tool out of strict mode", t.rules.Name)
				} else {
					t.report(Repaired, jsontree.JoinPath(path, m.Key), "is optional, which %s refuses; require it, and allow null", t.rules.Name)
				}
				properties.Members[i].Value = nullable(m.Value)
			}
		}
		if m.Value.Get("anyOf") != nil || m.Value.Get("type").Is(jsontree.KindArray) {
			t.unions++
		}
	}
	if t.rules.strict.allRequired {
		s.Set("required", jsontree.Strings(all...))
	}
	s.Set("additionalProperties", jsontree.Bool(false))
}

// nullable returns a schema that also allows null, with the description still on top.
func nullable(s *jsontree.Value) *jsontree.Value {
	null := jsontree.Object().SetText("type", "null")
	switch branches := s.Get("anyOf"); {
	case s.HasType("null") && s.Get("enum") == nil, slices.ContainsFunc(branches.Elems(), func(b *jsontree.Value) bool { return b.HasType("null") }):
		return s
	case branches != nil:
		branches.Items = append(branches.Items, null)
		return s
	}
	outer := jsontree.Object().Set("description", s.Delete("description"))
	return outer.Set("anyOf", jsontree.Array(s, null))
}

func (t *Tool) checkSizes() {
	rules := t.rules.strict
	if rules.maxProperties == 0 {
		return
	}
	properties, characters, values := 0, 0, 0
	t.Input.Walk(func(path string, at jsontree.Child) {
		if at.Keyword == "properties" {
			properties++
		}
		enum := at.Schema.Get("enum")
		size := len(strings.Join(enum.StringItems(), ""))
		if len(enum.Elems()) > 250 && size > 15_000 {
			t.report(Refused, path, "has over 250 enum values of %d characters in all, and %s takes 15000; shorten the list", size, t.rules.Name)
		}
		values, characters = values+len(enum.Elems()), characters+len(at.Name)+size+len(at.Schema.Get("const").Str())
	})
	check := func(count, limit int, what string) {
		if count > limit {
			t.report(Refused, "", "has %d %s, and %s takes %d; split the tool", count, what, t.rules.Name, limit)
		}
	}
	check(properties, rules.maxProperties, "properties")
	check(characters, rules.maxCharacters, "characters of names and enum values")
	check(values, rules.maxEnumValues, "enum values")
}
