package lsp

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/output/provider"
	"github.com/toolvet/toolvet/internal/output/tokens"
	"github.com/toolvet/toolvet/internal/support/display"
	"github.com/toolvet/toolvet/internal/support/jsontree"
	"github.com/toolvet/toolvet/manifest"
)

// hover explains the directive or the entry at a position, or returns nil.
func (s *server) hover(name string, at position) *hover {
	current := s.open[name]
	if explanation := explainDirective(current, at); explanation != "" {
		return &hover{markup{"markdown", explanation}}
	}
	for _, m := range s.modules {
		x := cmp.Or(m.view.index, new(index))
		offset, isKept := current.carry(current.offset(at), x.texts[name])
		i := slices.IndexFunc(x.mentions[name], func(m mention) bool { return m.start <= offset && offset < m.end })
		if !isKept || i < 0 {
			continue
		}
		items := x.mentions[name][i].items
		page := items[0].describe()
		if len(items) > 1 {
			var others []string
			for _, it := range items[1:] {
				others = append(others, kinds.Key(it.Entry))
			}
			page += "\n\nAlso in: " + display.Markdown(strings.Join(others, ", "))
		}
		return &hover{markup{"markdown", page}}
	}
	return nil
}

// describe returns an entry as a model or a client gets it, in Markdown.
func (it *item) describe() string {
	heading := fmt.Sprintf("%s **%s**", it.kind, display.Markdown(kinds.Key(it.Entry)))
	shown := provider.Item(it.kind, it.Entry).SetText("instructions", it.Instructions)
	if it.kind.IsCallable() || it.kind == kinds.Graph {
		heading += fmt.Sprintf(", %d tokens", tokens.Of(it.Entry))
		shown = provider.AsListed(it.Entry).Get("inputSchema")
	}
	parts := []string{heading, display.Markdown(it.Description)}
	if it.kind == kinds.Tool {
		parts = append(parts, "Clients take it to be "+effectiveHints(it.Annotations)+".")
	}
	if it.kind.HasEffects() {
		effects := []string{"Effects:\n"}
		for _, line := range fragment.BehaviourOf(it.records).Lines() {
			effects = append(effects, "- "+display.Markdown(line))
		}
		parts = append(parts, strings.Join(effects, "\n"))
	}
	if data, err := jsontree.Encode(shown, 2); err == nil && shown != nil {
		// No line of JSON starts with a backquote, so none can end the block.
		parts = append(parts, "```json\n"+string(data)+"```")
	}
	if it.Variants != nil {
		parts = append(parts, fmt.Sprintf("Other forms that the program may serve: %d.", len(it.Variants)))
	}
	for _, r := range it.records {
		for _, gap := range r.Gaps {
			if line := "It " + display.Markdown(gap.Explain()) + "."; !slices.Contains(parts, line) {
				parts = append(parts, line)
			}
		}
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n")
}

// effectiveHints words a tool's hints, with MCP's default for each that is absent.
func effectiveHints(a *manifest.Annotations) string {
	a = cmp.Or(a, new(manifest.Annotations))
	word := func(hint *bool, byDefault bool, yes, no string) string {
		words := map[bool]string{true: yes, false: no}
		if hint == nil {
			return words[byDefault] + " (by default)"
		}
		return words[*hint]
	}
	world := word(a.OpenWorldHint, true, "open-world", "closed-world")
	if a.ReadOnlyHint != nil && *a.ReadOnlyHint { // the other two then have no meaning
		return "read-only and " + world
	}
	return fmt.Sprintf("%s, %s and %s", word(a.DestructiveHint, true, "destructive", "not destructive"), word(a.IdempotentHint, false, "idempotent", "not idempotent"), world)
}
