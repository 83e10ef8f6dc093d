package format

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/toolvet/toolvet/manifest"
)

// label quotes users' text for Mermaid, in which "#N;" stands for any character.
func label(s string) string {
	var b strings.Builder
	runes := []rune(strings.Join(strings.Fields(s), " "))
	inWord := func(i int) bool {
		return i >= 0 && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
	}
	for i, r := range runes {
		if inWord(i) || r == ' ' || (r == '_' || r == '-') && inWord(i-1) && inWord(i+1) {
			b.WriteRune(r)
		} else {
			fmt.Fprintf(&b, "#%d;", r)
		}
	}
	if b.Len() == 0 {
		return `" "`
	}
	return `"` + b.String() + `"`
}

// shape returns a node's label in the brackets that its kind has.
func shape(kind, name string) string {
	switch kind {
	case "start", "end":
		return "((" + label(kind) + "))"
	case "agent":
		return "([" + label(name) + "])"
	case "graph":
		return "[[" + label(name) + "]]"
	}
	return "[" + label(name) + "]"
}

// mermaid draws each graph, and which agent uses which tool. Node IDs are made up, since names may be anything.
func mermaid(doc *manifest.Document, _ Options, out *Output) error {
	var p page
	p.line("flowchart LR")
	ids := make(map[string]string)
	declare := func(kind, name string) string {
		key := kind + " " + name
		if ids[key] == "" {
			ids[key] = fmt.Sprintf("%c%d", kind[0], len(ids))
			p.line("  %s%s", ids[key], shape(kind, name))
		}
		return ids[key]
	}
	for _, e := range doc.AllAgents() {
		declare("agent", e.Name)
	}
	for _, e := range doc.AllTools() {
		declare("tool", e.Name)
	}
	for _, e := range doc.AllAgents() {
		for _, name := range e.Tools {
			kind := "tool"
			if doc.Tools[name] == nil && doc.Agents[name] != nil {
				kind = "agent"
			}
			p.line("  %s --> %s", declare("agent", e.Name), declare(kind, name))
		}
	}
	count := 0
	for _, first := range doc.AllGraphs() {
		for _, graph := range append([]*manifest.Entry{first}, first.Variants...) {
			p.graph(graph, fmt.Sprintf("g%d", count))
			count++
		}
	}
	out.Data = []byte(p.String())
	return nil
}

func (p *page) graph(e *manifest.Entry, prefix string) {
	title := e.Name
	if e.Unresolved != nil {
		title += " (unresolved: " + strings.Join(e.Unresolved, ", ") + ")"
	}
	p.line("  subgraph %s[%s]\n    direction LR", prefix, label(title))
	ids := make(map[string]string)
	declare := func(node manifest.Node) string {
		if ids[node.ID] == "" {
			ids[node.ID] = fmt.Sprintf("%sn%d", prefix, len(ids))
			p.line("    %s%s", ids[node.ID], shape(node.Kind, node.ID))
		}
		return ids[node.ID]
	}
	for _, node := range e.Nodes {
		declare(node)
	}
	for _, edge := range e.Edges {
		arrow := "-->"
		if edge.Conditional {
			arrow = "-.->"
		}
		if edge.Label != "" {
			arrow += "|" + label(edge.Label) + "|"
		}
		p.line("    %s %s %s", declare(manifest.Node{ID: edge.Source}), arrow, declare(manifest.Node{ID: edge.Target}))
	}
	p.line("  end")
}
