package format

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/support/display"
	"github.com/toolvet/toolvet/internal/support/effect"
	"github.com/toolvet/toolvet/internal/support/jsontree"
	"github.com/toolvet/toolvet/manifest"
)

// maxRows bounds a table, since references can repeat a large type many times.
const maxRows = 500

var blockStart = regexp.MustCompile(`^([0-9]*)([-+=.):])`)

// text is short for the escaping that all of the users' text needs.
var text = display.Markdown

type page struct{ strings.Builder }

func (p *page) line(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

// markdown writes a reference page.
func markdown(doc *manifest.Document, opts Options, out *Output) error {
	var p page
	if opts.IndexOnly {
		p.index(doc)
		out.WarnOfUnnamed(doc, kinds.Kind.IsCallable)
		out.Data = []byte(p.String())
		return nil
	}
	p.line("# Reference")
	if len(doc.Tools) > 0 {
		p.line("")
		p.index(doc)
	}
	for _, section := range kinds.Sections {
		if len(section.Sorted(doc)) > 0 {
			p.line("\n## %s", section.Heading)
		}
		for _, e := range section.Sorted(doc) {
			p.entry(e, "")
			for i, variant := range e.Variants {
				p.entry(variant, fmt.Sprintf(" (variant %d)", i+1))
			}
		}
	}
	if doc.Unresolved != nil {
		p.line("\n## Unresolved\n")
	}
	for _, u := range doc.Unresolved {
		p.line("- A %s in %s: %s.", text(u.Kind), text(u.Source.Package+"."+u.Source.Function), text(u.Reason))
	}
	out.Data = []byte(p.String())
	return nil
}

func (p *page) entry(e *manifest.Entry, suffix string) {
	p.line("\n### %s%s", text(kinds.Key(e)), suffix)
	if e.Title != "" {
		p.line("\nTitle: %s", text(e.Title))
	}
	for paragraph := range strings.SplitSeq(e.Description+e.Instructions, "\n\n") {
		paragraph = text(paragraph)
		if paragraph != "" {
			p.line("\n%s", blockStart.ReplaceAllString(paragraph, `$1\$2`))
		}
	}
	p.line("\n- Source: %s", text(e.Source.Package+"."+e.Source.Function))
	if kinds.Key(e) != e.Name {
		p.list("Name", []string{e.Name})
	}
	if e.MIMEType != "" {
		p.list("Media type", []string{e.MIMEType})
	}
	p.list("Traits", traits(e))
	p.list("Earlier names", e.Aliases)
	p.list("Tools", e.Tools)
	p.list("Not known from source", e.Unresolved)
	p.effects(e)
	if e.Arguments != nil && e.InputSchema == nil {
		p.line("\n| Argument | Required | Description |\n|---|---|---|")
		for _, a := range e.Arguments {
			p.line("| %s | %s | %s |", text(a.Name), yesOrNo(a.Required), text(a.Description))
		}
	}
	p.schema("Parameter", jsontree.FromRaw(e.InputSchema))
	p.schema("Result", jsontree.FromRaw(e.OutputSchema))
	p.schema("State", jsontree.FromRaw(e.StateSchema))
	if e.Edges != nil {
		p.line("\n| From | To | When |\n|---|---|---|")
	}
	for _, edge := range e.Edges {
		when := text(edge.Label)
		if when == "" && edge.Conditional {
			when = "conditional"
		}
		p.line("| %s | %s | %s |", text(edge.Source), text(edge.Target), when)
	}
}

// effects lists what an entry's handler does, if the document says.
func (p *page) effects(e *manifest.Entry) {
	for _, one := range e.Effects {
		line := effect.Describe(one)
		if one.Arguments != nil {
			line += ", with " + strings.Join(one.Arguments, ", ")
		}
		p.line("- Effect: %s", text(line))
	}
	if e.Effects != nil && len(e.Effects) == 0 && !slices.Contains(e.Unresolved, "effects") {
		p.line("- Effects: none")
	}
}

func (p *page) list(label string, items []string) {
	if len(items) > 0 {
		p.line("- %s: %s", label, text(strings.Join(items, ", ")))
	}
}

func traits(e *manifest.Entry) []string {
	var list []string
	add := func(set *bool, name string) {
		if set != nil && *set {
			list = append(list, name)
		}
	}
	add(&e.Deprecated, "deprecated")
	add(&e.Async, "async")
	add(&e.Stream, "stream")
	if a := e.Annotations; a != nil {
		add(a.ReadOnlyHint, "read-only")
		add(a.DestructiveHint, "destructive")
		add(a.IdempotentHint, "idempotent")
		add(a.OpenWorldHint, "open-world")
	}
	return list
}

// schema writes a table of the properties in a schema, at every depth.
func (p *page) schema(heading string, root *jsontree.Value) {
	if root == nil {
		return
	}
	if !root.HasType("object") || root.Get("description") != nil || root.Get("additionalProperties").Is(jsontree.KindObject) {
		p.line("\n%s: %s", heading, strings.TrimSuffix(text(typeName(root, root, 0))+". "+describe(root), " "))
	}
	var rows []string
	var open []*jsontree.Value
	var visit func(s *jsontree.Value, path string)
	visit = func(s *jsontree.Value, path string) {
		if s == nil || slices.Contains(open, s) || len(rows) > maxRows {
			return
		}
		open = append(open, s)
		defer func() { open = open[:len(open)-1] }()
		if ref := s.Get("$ref"); ref != nil {
			visit(root.Resolve(ref.Str()), path)
		}
		for child := range s.Children() {
			switch child.Keyword {
			case "properties":
				required := yesOrNo(s.Requires(child.Name))
				rows = append(rows, fmt.Sprintf("| %s | %s | %s | %s |", text(child.Path(path)), text(typeName(child.Schema, root, 0)), required, describe(child.Schema)))
				fallthrough
			case "items", "additionalProperties", "allOf":
				visit(child.Schema, child.Path(path))
			case "anyOf", "oneOf":
				if key := s.UnionKey(); key != "" && child.Schema.Get("properties") != nil {
					heading := fmt.Sprintf("%s, if its %s is %s", cmp.Or(path, "the value"), key, child.Schema.Get("properties").Get(key).Get("const"))
					rows = append(rows, fmt.Sprintf("| **%s** | | | %s |", text(heading), describe(child.Schema)))
				}
				visit(child.Schema, path)
			}
		}
	}
	visit(root, "")
	if rows != nil {
		p.line("\n| %s | Type | Required | Description |\n|---|---|---|---|\n%s", heading, strings.Join(rows[:min(len(rows), maxRows)], "\n"))
	}
	if len(rows) > maxRows {
		p.line("\nThe table stops at %d rows; the JSON document has the whole schema.", maxRows)
	}
}

func typeName(s, root *jsontree.Value, depth int) string {
	if ref := s.Get("$ref").Str(); ref != "" && depth < 8 {
		return typeName(root.Resolve(ref), root, depth+4)
	}
	var names []string
	for _, name := range s.Types() {
		switch {
		case depth >= 8:
		case name == "array" && s.Get("items") != nil:
			name = "array of " + typeName(s.Get("items"), root, depth+1)
		case name == "object" && s.Get("additionalProperties").Is(jsontree.KindObject):
			name = "map of " + typeName(s.Get("additionalProperties"), root, depth+1)
		}
		names = append(names, name)
	}
	if names == nil {
		for _, branch := range slices.Concat(s.Get("anyOf").Elems(), s.Get("oneOf").Elems()) {
			names = append(names, typeName(branch, root, depth+1))
		}
	}
	if names == nil {
		return "any"
	}
	return strings.Join(slices.Compact(names), " or ")
}

var shownKeywords = []string{
	"enum", "const", "default", "format", "pattern", "minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum",
	"multipleOf", "minLength", "maxLength", "minItems", "maxItems", "uniqueItems", "deprecated",
}

// describe returns a schema's description and constraints.
func describe(s *jsontree.Value) string {
	parts := []string{s.Get("description").Str()}
	for _, from := range slices.Compact([]*jsontree.Value{s, s.NonNull(), s.NonNull().Get("items")}) {
		for _, key := range shownKeywords {
			if value := from.Get(key); value != nil {
				parts = append(parts, key+": "+value.String())
			}
		}
	}
	return text(strings.Join(parts, "\n"))
}

func yesOrNo(is bool) string {
	if is {
		return "yes"
	}
	return "no"
}
