package provider

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/toolvet/toolvet/internal/jsontree"
	"github.com/toolvet/toolvet/internal/schema/pattern"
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
)

// A Violation is one way in which a tool breaks a provider's rules.
type Violation struct {
	Severity Severity
	Output   bool   // it is in the output schema
	Path     string // of the property, or ""
	Text     string // continues a sentence that starts with the tool, or the property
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

	Input      *jsontree.Value
	Output     *jsontree.Value // nil if there is none
	Violations []Violation

	rules            *Rules
	optional, unions int
	inOutput         bool
}

func (t *Tool) report(severity Severity, path, format string, args ...any) {
	v := Violation{severity, t.inOutput, path, fmt.Sprintf(format, args...)}
	if !slices.Contains(t.Violations, v) {
		t.Violations = append(t.Violations, v)
	}
}

// Adapt returns a tool in the form that the provider takes, with all that had to change or cannot.
func (r *Rules) Adapt(e *manifest.Entry) *Tool {
	t := &Tool{Entry: e, rules: r, Input: jsontree.FromRaw(e.InputSchema)}
	if n := r.toolNames; !n.allows(e.Name) {
		t.report(Refused, "", "has a name that %s refuses; use %s", r.Name, n.rule)
	}
	if n := utf8.RuneCountInString(e.Description); r.maxDescription > 0 && n > r.maxDescription {
		t.report(Advisory, "", "has a description of %d characters, and %s has refused more than %d; shorten it", n, r.Name, r.maxDescription)
	}
	if r == MCP || r == Common {
		t.inOutput = true
		t.Output = t.repair(ResultSchema(e))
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
	t.adaptRoot()
	t.checkKeys()
	t.checkDepth()
	if r.strict != nil {
		t.lower()
	}
	return t
}

// ResultSchema returns the schema of all that one call gives, which for a stream is a list of its items.
func ResultSchema(e *manifest.Entry) *jsontree.Value {
	s := jsontree.FromRaw(e.OutputSchema)
	if s == nil || !e.Stream {
		return s
	}
	return nest(s, "/items", func(s *jsontree.Value) *jsontree.Value {
		return jsontree.Object().SetText("type", "array").Set("items", s)
	})
}

// Listed is the framework of a tool that was read from a running server.
const Listed = "mcp"

// NeedsNesting reports whether MCP has a result with the given schema under the key "result".
func NeedsNesting(s *jsontree.Value) bool { return s != nil && s.Get("type").Str() != "object" }

// nested returns the schema of an object that has a value with schema s under the key "result".
func nested(s *jsontree.Value) *jsontree.Value {
	return nest(s, "/properties/result", func(s *jsontree.Value) *jsontree.Value {
		return jsontree.Object().SetText("type", "object").Set("properties", jsontree.Object().Set("result", s)).
			Set("required", jsontree.Strings("result")).Set("additionalProperties", jsontree.Bool(false))
	})
}

// nest puts a root schema inside another, at the given JSON pointer, and keeps its references whole.
func nest(s *jsontree.Value, pointer string, wrap func(*jsontree.Value) *jsontree.Value) *jsontree.Value {
	if s.IsTrue() {
		s = jsontree.Object()
	}
	s.Walk(func(_ string, at jsontree.Child) {
		if rest, local := strings.CutPrefix(at.Schema.Get("$ref").Str(), "#"); local && (rest == "" || rest[0] == '/') && !strings.HasPrefix(rest, "/$defs/") {
			at.Schema.SetText("$ref", "#"+pointer+rest)
		}
	})
	defs, dialect := s.Delete("$defs"), s.Delete("$schema")
	return wrap(s).Set("$defs", defs).Set("$schema", dialect)
}

// repair mends what is valid JSON Schema but breaks clients, without changing what the schema allows.
func (t *Tool) repair(root *jsontree.Value) *jsontree.Value {
	if root.IsTrue() {
		return jsontree.Object()
	}
	root.Walk(func(path string, at jsontree.Child) {
		s := at.Schema
		if s.Is(jsontree.KindBool) && (at.Keyword == "properties" || at.Keyword == "items") {
			if path == at.Name && (t.rules == MCP || t.rules == Common) {
				t.report(Repaired, path, "has the schema %s, so TypeScript SDK 1.x clients lose the whole tool list; give it a concrete type, or a description", s)
			}
			allows := s.IsTrue()
			if *s = *jsontree.Object(); !allows {
				s.Set("not", jsontree.Object())
			}
		}
		t.checkKeywords(s, path)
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
func (t *Tool) checkKeywords(s *jsontree.Value, path string) {
	if err := s.Invalid(); err != nil {
		t.report(Invalid, path, "is not valid JSON Schema (%v); correct it", err)
		return
	}
	if text := s.Get("pattern").Str(); text != "" {
		// Of the common clients, only outputs are known to be validated. A strict export puts the pattern in words.
		switch piece, err := pattern.GoOnly(text), pattern.Check(text); {
		case err != nil:
			t.report(Invalid, path, "has a pattern that does not compile (%v); correct it", err)
		case piece != "" && (t.inOutput || t.rules != Common):
			t.report(Advisory, path, "has a pattern with %s, which is Go's syntax and not JSON Schema's, so clients may refuse or misread it; rewrite it as JavaScript would", piece)
		}
	}
	seen := make(map[string]bool)
	if required := s.Get("required"); required != nil {
		required.Items = slices.DeleteFunc(required.Items, func(name *jsontree.Value) bool {
			repeated := seen[name.Text]
			if seen[name.Text] = true; repeated {
				t.report(Repaired, jsontree.JoinPath(path, name.Text), "is required twice, which is not valid JSON Schema; declare it once")
			}
			return repeated
		})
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
	var measure func(s *jsontree.Value, path string, optional int) int
	measure = func(s *jsontree.Value, path string, optional int) int {
		if above, cyclic := open[s]; cyclic {
			if r.strict != nil && !r.strict.recursion {
				t.report(Refused, path, "is recursive, which %s cannot express; unroll it, or take a string of JSON", r.Name)
			} else if r.endlessCycles && above == optional {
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
			if t.Input.Resolve(ref) == nil && r != Common {
				t.report(Refused, path, "refers to %q, which is not in the schema; write out what it refers to", ref)
			}
			depths[s] = measure(t.Input.Resolve(ref), path, optional)
		}
		for child := range s.Children() {
			depth, below := 0, optional
			if child.Keyword != "properties" || !s.Requires(child.Name) {
				below++
			}
			if child.Keyword == "$defs" || child.Keyword == "definitions" {
				continue
			}
			if child.Path(path) != path && child.Schema.Is(jsontree.KindObject) {
				depth = 1
			}
			depths[s] = max(depths[s], depth+measure(child.Schema, child.Path(path), below))
		}
		return depths[s]
	}
	if depth := measure(t.Input, "", 0); r.maxDepth > 0 && depth > r.maxDepth {
		t.report(Refused, "", "has an input that is %d levels deep, and %s takes %d; flatten it", depth, r.Name, r.maxDepth)
	}
}

// CheckSet returns what is wrong with sending all the tools in one request.
func (r *Rules) CheckSet(tools []*Tool) []string {
	var faults []string
	check := func(count, limit int, what string) {
		if limit > 0 && count > limit {
			faults = append(faults, fmt.Sprintf("%d %s, and %s takes %d in a request; send a part of them at a time", count, what, r.Name, limit))
		}
	}
	check(len(tools), r.maxTools, "tools")
	if r.strict != nil {
		optional, unions := 0, 0
		for _, t := range tools {
			optional, unions = optional+t.optional, unions+t.unions
		}
		check(optional, r.strict.maxOptional, "optional parameters")
		check(unions, r.strict.maxUnions, "parameters of union or nullable type")
	}
	return faults
}

// LimitsSets reports whether [Rules.CheckSet] can find anything.
func (r *Rules) LimitsSets() bool { return r.maxTools > 0 }

// MCP returns the tool as an item of tools/list. A result that is not an object
// goes under the key "result", which clients of the older revision need,
// unless a framework's own server lists it otherwise.
func (t *Tool) MCP() *jsontree.Value {
	output := t.Output.Clone()
	if NeedsNesting(output) && !servedByMCP(t.Entry) {
		output = nested(output)
	}
	tool := jsontree.Object().SetText("name", t.Name).SetText("title", t.Title).SetText("description", t.Description).
		Set("inputSchema", t.Input).Set("outputSchema", output)
	if t.Annotations != nil {
		data, _ := jsontree.Encode(t.Annotations, 0) // strings and booleans always encode
		tool.Set("annotations", jsontree.FromRaw(data))
	}
	if t.DeferLoading {
		tool.Set("defer_loading", jsontree.Bool(true))
	}
	return tool.Set("icons", jsontree.FromRaw(t.Icons)).Set("execution", jsontree.FromRaw(t.Execution)).Set("_meta", jsontree.FromRaw(t.Meta))
}

func servedByMCP(e *manifest.Entry) bool {
	return slices.Contains([]string{"go-sdk", "mcp-go", "mcp-golang", Listed}, e.Source.Framework)
}

// NestsResult reports whether an MCP client gets an entry's result under the key "result".
func NestsResult(e *manifest.Entry) bool { return NeedsNesting(ResultSchema(e)) && !servedByMCP(e) }

// AsListed returns an entry as its server lists it. Only a marked function's is adapted, by toolvet's own server.
func AsListed(e *manifest.Entry) *jsontree.Value {
	if t := (&Tool{Entry: e, Input: jsontree.FromRaw(e.InputSchema), Output: jsontree.FromRaw(e.OutputSchema)}); servedByMCP(e) {
		return t.MCP()
	}
	return MCP.Adapt(e).MCP()
}
