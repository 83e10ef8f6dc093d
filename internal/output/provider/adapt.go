package provider

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/toolvet/toolvet/internal/schema/pattern"
	"github.com/toolvet/toolvet/internal/schema/validate"
	"github.com/toolvet/toolvet/internal/support/jsontree"
	"github.com/toolvet/toolvet/manifest"
)

// A Severity says what comes of a [Violation].
type Severity uint8

// The severities.
const (
	// Refused: the provider will not take the tool, and no export can help that.
	Refused Severity = iota
	// Repaired: the provider would not take the tool as it stands, but takes the export.
	Repaired
	// Advisory: the provider may not take the tool.
	Advisory
	// Invalid: it is no JSON Schema, whatever the provider. The export refuses it, and the schematag check reports it.
	Invalid
	// Ignored: a client takes the tool, and passes over a part of it.
	Ignored
)

// A Violation is one way in which a tool breaks a provider's rules.
type Violation struct {
	Severity Severity
	Output   bool   // it is in the output schema
	Path     string // of the property, or ""
	Text     string // continues a sentence that starts with the tool, or the property
	// Rule is the same for violations of different providers' rules that have the same cause.
	Rule string
	// OfName says that it depends on the name of the server too.
	OfName bool
}

func (v Violation) String() string {
	switch {
	case v.Path == "":
		return v.Text
	case v.Output:
		return fmt.Sprintf("has the output property %s, which %s", v.Path, v.Text)
	}
	return fmt.Sprintf("has the property %s, which %s", v.Path, v.Text)
}

// A Tool is a tool as one provider takes it.
type Tool struct {
	*manifest.Entry

	// Strict says that the input is in the form of a strict mode.
	Strict     bool
	Input      *jsontree.Value
	Output     *jsontree.Value // nil if there is none
	Violations []Violation

	rules            *Rules
	optional, unions int
	inOutput         bool
	served, server   string                   // for a client: the names of the tool and its server, as the server states them
	keepsNull        map[*jsontree.Value]bool // the properties that had that keyword
	reported         map[Violation]bool
}

func (t *Tool) report(severity Severity, path, format string, args ...any) {
	v := Violation{Severity: severity, Output: t.inOutput, Path: path, Text: fmt.Sprintf(format, args...), Rule: format}
	if t.reported == nil {
		t.reported = make(map[Violation]bool)
	}
	if !t.reported[v] {
		t.Violations, t.reported[v] = append(t.Violations, v), true
	}
}

// Refused reports whether the provider will not take the tool in any form.
func (t *Tool) Refused() bool {
	return slices.ContainsFunc(t.Violations, func(v Violation) bool { return v.Severity == Refused || v.Severity == Invalid })
}

// Adapt returns a tool in the form that the provider takes, with all that had to change or cannot.
func (r *Rules) Adapt(e *manifest.Entry) *Tool {
	t := &Tool{Entry: e, rules: r, Strict: r.Strict(), Input: jsontree.FromRaw(e.InputSchema), keepsNull: make(map[*jsontree.Value]bool)}
	if n := r.toolNames; !n.allows(e.Name) {
		t.report(Refused, "", "has a name that %s refuses; use %s", r.Name, n.rule)
	} else if n.safeLength > 0 && len(e.Name) > n.safeLength {
		t.report(Advisory, "", "has a name of %d characters, and %s has refused more than %d; shorten it", len(e.Name), r.Name, n.safeLength)
	}
	if n := utf8.RuneCountInString(e.Description); r.maxDescription > 0 && n > r.maxDescription {
		t.report(Advisory, "", "has a description of %d characters, and %s has refused more than %d; shorten it", n, r.Name, r.maxDescription)
	}
	if r == MCP || r == Common {
		t.inOutput = true
		t.Output = t.repair(ResultSchema(e))
		if r == Common && servedByMCP(e) && NeedsNesting(t.Output) {
			t.report(Repaired, "", `has an output schema whose type is not "object", so TypeScript SDK 1.x clients lose the whole tool list; wrap the value in a struct`)
		}
		t.inOutput = false
	}
	if t.Input == nil {
		t.Input = jsontree.Object().SetText("type", "object").Set("properties", jsontree.Object())
	}
	if t.Input.Get("type").Str() != "object" {
		t.report(Refused, "", `has an input whose type is not "object", which %s cannot take; use a struct`, r.Name)
		return t
	}
	t.repair(t.Input)
	if r == MCP && !servedByMCP(e) {
		unwrapHeaders(t.Input)
	}
	t.adaptRoot()
	t.checkKeys()
	t.checkDepth()
	if r.strict != nil {
		t.lower()
	}
	return t
}

// repair mends what is valid JSON Schema but breaks clients, without changing what the schema allows.
func (t *Tool) repair(root *jsontree.Value) *jsontree.Value {
	if root.IsTrue() {
		return jsontree.Object()
	}
	root.Walk(func(path string, at jsontree.Child) {
		s := at.Schema
		if s.Is(jsontree.KindBool) && (at.Keyword == "properties" || at.Keyword == "items") {
			switch isMCP := t.rules == MCP || t.rules == Common; {
			case isMCP && path == at.Name:
				t.report(Repaired, path, "has the schema %s, so TypeScript SDK 1.x clients lose the whole tool list; give it a concrete type, or a description", s)
			case t.rules == OpenAI:
				t.report(Repaired, path, "has the schema %s, where %s wants an object; give it a concrete type", s, t.rules.Name)
			}
			allows := s.IsTrue()
			*s = *jsontree.Object()
			if !allows {
				s.Set("not", jsontree.Object())
			}
		}
		s.Delete(jsontree.RetiredValues)
		if s.Delete(jsontree.KeepsNull).IsTrue() {
			t.keepsNull[s] = true
		}
		t.checkKeywords(s, root, path)
		if s.HasType("array") && s.Get("items") == nil {
			if !t.inOutput {
				t.report(Repaired, path, "is an array with no items keyword, which %s cannot take; state the type of its items", t.rules.Name)
			}
			s.Set("items", jsontree.Object())
		}
	})
	return root
}

// checkKeywords finds what a client's validator would fail on.
func (t *Tool) checkKeywords(s, root *jsontree.Value, path string) {
	if err := validate.Keywords(s, root); err != nil {
		t.report(Invalid, path, "is not valid JSON Schema (%v); correct it", err)
		return
	}
	if text := s.Get("pattern").Str(); text != "" {
		// A strict export puts the pattern in words.
		switch piece, err := pattern.GoOnly(text), pattern.Check(text); {
		case err != nil:
			t.report(Invalid, path, "has a pattern that does not compile (%v); correct it", err)
		case piece != "":
			t.report(Advisory, path, "has a pattern with %s, which is Go's syntax and not JSON Schema's, so clients may refuse or misread it; rewrite it as JavaScript would", piece)
		}
	}
	if t.rules == Common && !t.inOutput {
		t.checkEnum(s.Get("enum"), path)
	}
	seen := make(map[string]bool)
	if required := s.Get("required"); required != nil {
		required.Items = slices.DeleteFunc(required.Items, func(name *jsontree.Value) bool {
			repeated := seen[name.Text]
			seen[name.Text] = true
			if repeated {
				t.report(Repaired, jsontree.JoinPath(path, name.Text), "is required twice, which is not valid JSON Schema; declare it once")
			}
			return repeated
		})
	}
}

// checkEnum applies draft 7's rule for an enum, by which VS Code fails every request that has the tool.
// Its source is jsonSchemaDraft7.ts in microsoft/vscode-copilot-chat, read in 2026-12.
func (t *Tool) checkEnum(enum *jsontree.Value, path string) {
	if enum != nil && len(enum.Items) == 0 {
		t.report(Repaired, path, "has an empty enum, which no value fits and VS Code fails on; list the values, or leave the property out")
	}
	seen := make(map[string]bool)
	for _, value := range enum.Elems() {
		if seen[value.Identity()] {
			t.report(Repaired, path, "has %s twice in its enum, which VS Code fails on; list it once", value)
		}
		seen[value.Identity()] = true
	}
}

func (t *Tool) adaptRoot() {
	if t.Input.Get("properties") == nil {
		if t.rules == OpenAI || t.rules == OpenAIStrict {
			t.report(Repaired, "", "has an input schema with no properties keyword, which %s refuses; add an empty one", t.rules.Name)
		}
		t.Input.Set("properties", jsontree.Object())
	}
	for _, keyword := range t.rules.notAtRoot {
		if t.Input.Get(keyword) == nil {
			continue
		}
		// A rule about which properties go together can be put in words; a choice of shapes cannot.
		severity := Repaired
		for _, branch := range t.Input.Get(keyword).Elems() {
			for _, m := range branch.Get("properties").Pairs() {
				if t.Input.Get("properties").Get(m.Key) == nil {
					severity = Refused
				}
			}
			if branch.Get("$ref") != nil {
				severity = Refused
			}
		}
		t.report(severity, "", "has %s at the root of its input, which %s refuses; describe the rule in words", keyword, t.rules.Name)
		moveToDescription(t.Input, []string{keyword})
	}
}

// moveToDescription states keywords in words, so that a model still sees them.
func moveToDescription(s *jsontree.Value, keywords []string) {
	var parts []string
	for _, keyword := range keywords {
		parts = append(parts, keyword+": "+s.Delete(keyword).String())
	}
	if parts != nil {
		addNote(s, "{"+strings.Join(parts, ", ")+"}")
	}
}

func addNote(s *jsontree.Value, note string) {
	s.SetText("description", strings.TrimSpace(s.Get("description").Str()+"\n\n"+note))
}

func (t *Tool) checkKeys() {
	r := t.rules
	t.Input.Walk(func(path string, at jsontree.Child) {
		if at.Keyword != "properties" || r.keys.allows(at.Name) || r.rootKeysOnly && path != at.Name {
			return
		}
		if r.keysAdvisory {
			t.report(Advisory, path, "has a name that %s may refuse; use %s", r.Name, r.keys.rule)
		} else {
			t.report(Refused, path, "has a name that %s refuses; use %s", r.Name, r.keys.rule)
		}
	})
}

// checkDepth follows references, and so also finds the cycles.
func (t *Tool) checkDepth() {
	r := t.rules
	depths := make(map[*jsontree.Value]int)
	open := make(map[*jsontree.Value]int) // the schemas being measured, each with the number of optional steps above it
	resolve := t.Input.Resolver()
	// Types that refer to one another make many cycles, which have one cause.
	reportCycle := true
	var measure func(s *jsontree.Value, path string, optional int) int
	measure = func(s *jsontree.Value, path string, optional int) int {
		if above, cyclic := open[s]; cyclic {
			switch {
			case !reportCycle:
			case r.strict != nil && !r.strict.recursion:
				reportCycle = false
				t.report(Refused, path, "is recursive, which %s cannot express; unroll it, or take a string of JSON", r.Name)
			case r.endlessCycles && above == optional:
				reportCycle = false
				t.report(Refused, path, "is recursive with no way to end, which %s refuses; make it optional", r.Name)
			}
			return 0
		}
		if depth, done := depths[s]; done || s == nil {
			return depth
		}
		open[s], depths[s] = optional, 0
		defer delete(open, s)
		if ref := s.Get("$ref").Str(); ref != "" {
			if resolve(ref) == nil && r != Common {
				t.report(Refused, path, "refers to %q, which is not in the schema; write out what it refers to", ref)
			}
			depths[s] = measure(resolve(ref), path, optional)
		}
		required := s.Required()
		for child := range s.Children() {
			depth, below := 0, optional
			if child.Keyword != "properties" || !required[child.Name] {
				below++
			}
			if child.Keyword == "$defs" || child.Keyword == "definitions" {
				continue
			}
			childPath := child.Path(path)
			if childPath != path && child.Schema.Is(jsontree.KindObject) {
				depth = 1
			}
			depths[s] = max(depths[s], depth+measure(child.Schema, shortPath(childPath), below))
		}
		return depths[s]
	}
	if depth := measure(t.Input, "", 0); r.maxDepth > 0 && depth > r.maxDepth {
		t.report(Refused, "", "has an input that is %d levels deep, and %s takes %d; flatten it", depth, r.Name, r.maxDepth)
	}
}

// shortPath cuts the middle from a path that references have made long.
func shortPath(path string) string {
	const kept = 80
	if len(path) <= 2*kept+len("...") {
		return path
	}
	return strings.ToValidUTF8(path[:kept]+"..."+path[len(path)-kept:], "")
}
