package provider

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/toolvet/toolvet/internal/schema/validate"
	"github.com/toolvet/toolvet/internal/support/jsontree"
	"github.com/toolvet/toolvet/manifest"
)

// This file has the rules of clients. Each changes a tool as the client does, and reports what is lost.

// View returns a tool as a target hands it to its model. For a provider, that is [Rules.Adapt]. The server's name may be empty.
func (r *Rules) View(e *manifest.Entry, server string) *Tool {
	if r.client == nil {
		return r.Adapt(e)
	}
	listed, seen := AsListed(e), *e
	t := &Tool{Entry: &seen, rules: r, Input: listed.Get("inputSchema"), Output: listed.Get("outputSchema"), served: e.Name, server: server}
	if r.client.fullName != nil {
		t.Name = r.client.fullName(server, e.Name)
	}
	for _, rule := range r.client.rules {
		if rule.apply == nil {
			continue
		}
		from := len(t.Violations)
		rule.apply(t)
		for i := from; i < len(t.Violations); i++ {
			t.Violations[i].Severity = rule.severity(t.Violations[i].Severity)
		}
	}
	return t
}

// ForModel returns the parts of a tool that reach a model.
func (t *Tool) ForModel() *jsontree.Value {
	return jsontree.Object().SetText("name", t.Name).SetText("description", t.Description).Set("inputSchema", t.Input)
}

func (t *Tool) reportName(severity Severity, format string, args ...any) {
	t.report(severity, "", format, args...)
	t.Violations[len(t.Violations)-1].OfName = true
}

func (t *Tool) knows(key string) bool { return !slices.Contains(t.Unresolved, key) }

func dropsLongName(limit int) func(*Tool) {
	return func(t *Tool) {
		if len(t.Name) > limit {
			t.reportName(Refused, "has a name of %d characters in %s, which takes %d; shorten it", len(t.Name), t.rules.Name, limit)
		}
	}
}

func dropsWithServer(limit int) func(*Tool) {
	return func(t *Tool) {
		if length := len(t.server) + len(t.Name); length >= limit {
			t.reportName(Refused, "has a name of %d characters together with its server's, and %s filters it out from %d; shorten one of them", length, t.rules.Name, limit)
		}
	}
}

// shortensName takes names that are ASCII by now.
func shortensName(limit int, shorten func(string) string) func(*Tool) {
	return func(t *Tool) {
		if length := len(t.Name); length > limit {
			t.Name = shorten(t.Name)
			t.reportName(Advisory, "has a name of %d characters with the prefix of %s, which takes %d, so the model sees %q; shorten it", length, t.rules.Name, limit, t.Name)
		}
	}
}

// cutText cuts as JavaScript does, by UTF-16 units. It also returns how many the text had.
func cutText(text string, limit int) (string, int) {
	units := utf16.Encode([]rune(text))
	return string(utf16.Decode(units[:min(len(units), limit)])), len(units)
}

func cutsDescription(limit int) func(*Tool) {
	return func(t *Tool) {
		if cut, length := cutText(t.Description, limit); length > limit {
			t.Description = cut
			t.report(Advisory, "", "has a description of %d characters, which %s cuts at %d, so the model never reads the rest; shorten it", length, t.rules.Name, limit)
		}
	}
}

func mayCutPropertyDescriptions(limit int) func(*Tool) {
	return func(t *Tool) {
		t.Input.Walk(func(path string, at jsontree.Child) {
			if cut, length := cutText(at.Schema.Get("description").Str(), limit); length > limit {
				at.Schema.SetText("description", cut)
				t.report(Advisory, path, "has a description of %d characters, which %s cuts at %d for GPT-4 models; shorten it", length, t.rules.Name, limit)
			}
		})
	}
}

func deletesAtRoot(keywords ...string) func(*Tool) {
	return func(t *Tool) {
		for _, keyword := range keywords {
			if t.Input.Delete(keyword) != nil && keyword != "then" && keyword != "else" { // those go with an if
				t.report(Advisory, "", "has %s at the root of its input, which %s deletes, so the model never sees it; describe the rule in words", keyword, t.rules.Name)
			}
		}
	}
}

// constraints are the keywords whose loss may make a model send what the tool refuses, or not know what it gets.
var constraints = []string{
	"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minLength", "maxLength", "maxItems", "uniqueItems",
	"default", "pattern", "format",
}

func keepsOnly(keywords ...string) func(*Tool) {
	return func(t *Tool) {
		described := make(map[string]string) // by path, since a description may be beside null and the constraints inside
		t.Input.Walk(func(path string, at jsontree.Child) {
			s := at.Schema
			described[path] += s.Get("description").Str()
			if only := s.Get("const"); only != nil {
				s.Set("enum", jsontree.Array(only))
			}
			var lost []string
			for _, m := range slices.Clone(s.Pairs()) {
				if slices.Contains(keywords, m.Key) {
					continue
				}
				s.Delete(m.Key)
				if slices.Contains(constraints, m.Key) && !mentions(described[path], m.Value) {
					lost = append(lost, m.Key)
				}
			}
			if lost != nil {
				t.report(Ignored, path, "has %s, which %s drops, so the model never sees it; say it in the description", inWords(lost), t.rules.Name)
			}
		})
	}
}

// mentions reports whether a description states a value, as a word of its own if it is a number or a boolean.
func mentions(description string, v *jsontree.Value) bool {
	if v.Str() != "" {
		return strings.Contains(description, v.Str())
	}
	words := strings.FieldsFunc(description, func(r rune) bool { return strings.ContainsRune(" \n\t()[],;:=`'\"", r) })
	return slices.ContainsFunc(words, func(word string) bool {
		word = strings.TrimSuffix(word, ".")
		return word == v.Text || slices.Contains(strings.Split(word, "-"), v.Text)
	}) && v.Text != ""
}

func inWords(list []string) string {
	if len(list) == 1 {
		return list[0]
	}
	return strings.Join(list[:len(list)-1], ", ") + " and " + list[len(list)-1]
}

// compacts drops more and more of a schema until it fits in so many bytes. Its third step keeps objects down to the given depth.
func compacts(limit, depth int) func(*Tool) {
	holdsSchemas := func(s *jsontree.Value) bool {
		return slices.ContainsFunc(s.Pairs(), func(m jsontree.Member) bool {
			return slices.Contains([]string{"items", "anyOf", "oneOf", "allOf", "properties", "additionalProperties", "$ref"}, m.Key)
		})
	}
	steps := []struct {
		loses string
		apply func(s *jsontree.Value, level int)
	}{
		{"every description", func(s *jsontree.Value, _ int) { s.Delete("description") }},
		{"its definitions", func(s *jsontree.Value, _ int) {
			s.Delete("$defs")
			s.Delete("definitions")
			if strings.HasPrefix(s.Get("$ref").Str(), "#/") {
				s.Members = nil
			}
		}},
		{"its deeper objects", func(s *jsontree.Value, level int) {
			if level >= depth && holdsSchemas(s) {
				s.Members = nil
			}
		}},
		{"its unions", func(s *jsontree.Value, _ int) {
			if cmp.Or(s.Get("anyOf"), s.Get("oneOf"), s.Get("allOf")) != nil {
				s.Members = nil
			}
		}},
	}
	return func(t *Tool) {
		first := len(t.Input.Raw())
		size, lost := first, []string(nil)
		for _, step := range steps {
			if size <= limit {
				break
			}
			eachLevel(t.Input, 0, step.apply)
			if smaller := len(t.Input.Raw()); smaller < size {
				size, lost = smaller, append(lost, step.loses)
			}
		}
		if lost != nil {
			t.report(Advisory, "", "has an input schema of %d bytes, and past %d %s drops %s; shorten the descriptions, or split the tool", first, limit, t.rules.Name, inWords(lost))
		}
	}
}

func eachLevel(s *jsontree.Value, level int, visit func(*jsontree.Value, int)) {
	visit(s, level)
	for child := range s.Children() {
		eachLevel(child.Schema, level+1, visit)
	}
}

// needsOneType is the rule of OpenAPI's schemas, in which a type is one name.
func needsOneType(t *Tool) {
	if !t.knows("input_schema") {
		return
	}
	t.Input.Walk(func(path string, at jsontree.Child) {
		switch s := at.Schema; {
		case s.Get("type").Is(jsontree.KindArray):
			t.report(Refused, path, "has the list of types %s, which %s refuses; give it one type in a schema of your own", s.Get("type"), t.rules.Name)
		case at.IsPart() && cmp.Or(s.Get("type"), s.Get("anyOf"), s.Get("oneOf"), s.Get("$ref")) == nil:
			t.report(Refused, path, "has no type, which %s refuses; give it a concrete one", t.rules.Name)
		}
	})
}

func (t *Tool) hints() manifest.Annotations { return *cmp.Or(t.Annotations, new(manifest.Annotations)) }

func needsTitle(t *Tool) {
	if t.Title+t.hints().Title == "" && t.knows("title") && t.knows("annotations") {
		t.report(Refused, "", "has no title, which %s requires; add one", t.rules.Name)
	}
}

func needsEitherHint(t *Tool) {
	hints := t.hints()
	if isReadOnly := hints.ReadOnlyHint != nil && *hints.ReadOnlyHint; !isReadOnly && hints.DestructiveHint == nil && t.knows("annotations") {
		t.report(Refused, "", "is not read-only and has no destructiveHint, and %s requires one of the two; say which it is", t.rules.Name)
	}
}

func needsThreeHints(t *Tool) {
	var missing []string
	hints := t.hints()
	for i, hint := range []*bool{hints.ReadOnlyHint, hints.DestructiveHint, hints.OpenWorldHint} {
		if hint == nil {
			missing = append(missing, []string{"readOnlyHint", "destructiveHint", "openWorldHint"}[i])
		}
	}
	if missing != nil && t.knows("annotations") {
		t.report(Refused, "", "does not state %s, which %s requires; set each to true or false", inWords(missing), t.rules.Name)
	}
}

func wantsOutputSchema(t *Tool) {
	if t.Output == nil && t.knows("output_schema") {
		t.report(Advisory, "", "has no output schema, for which %s warns; return structured content, and declare it", t.rules.Name)
	}
}

func dropsForRootKey(keys naming) func(*Tool) {
	return func(t *Tool) {
		for _, m := range t.Input.Get("properties").Pairs() {
			if !keys.allows(m.Key) {
				t.report(Refused, m.Key, "has a name for which %s drops the whole tool; use %s", t.rules.Name, keys.rule)
			}
		}
	}
}

// dropsOlderDrafts finds what is valid only in the draft that a schema names. What is valid in none is reported with no target.
func dropsOlderDrafts(t *Tool) {
	if t.Input.Get("$schema") == nil {
		return
	}
	t.Input.Walk(func(path string, at jsontree.Child) {
		if err := validate.Keywords(at.Schema, nil); err != nil && validate.Keywords(at.Schema, t.Input) == nil {
			t.report(Refused, path, "is not valid JSON Schema 2020-12 (%v), so %s drops the tool; write it in that draft", err, t.rules.Name)
		}
	})
}

// CheckInstructions returns what a client does to a server's instructions.
func (r *Rules) CheckInstructions(text string) (violations []Violation) {
	if r.client == nil {
		return nil
	}
	for _, rule := range r.client.rules {
		if _, length := cutText(text, rule.maxInstructions); rule.maxInstructions > 0 && length > rule.maxInstructions {
			const format = "has instructions of %d characters, which %s cuts at %d, so the model never reads the rest; shorten them"
			violations = append(violations, Violation{Severity: Advisory, Text: fmt.Sprintf(format, length, r.Name, rule.maxInstructions)})
		}
	}
	return violations
}
