package diff

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/support/display"
)

// A comment on a pull request has a limit of 65,536 characters, and few readers for as many.
const (
	maxItems = 25
	maxQuote = 400
)

// Markdown returns a report for a pull request. The maps have each tool's cost in tokens.
func Markdown(changes []Change, tokensBefore, tokensAfter map[string]int) string {
	var b strings.Builder
	failing := len(slices.DeleteFunc(slices.Clone(changes), func(c Change) bool { return !c.Fails() }))
	switch {
	case len(changes) == 0:
		return "## Tools\n\nNothing has changed.\n"
	case failing == 0:
		b.WriteString("## Tools\n\nNo change needs a decision.\n")
	default:
		fmt.Fprintf(&b, "## Tools\n\n**Changes that need a decision: %d.**\n", failing)
	}
	left := changes
	section := func(heading string, belongs func(Change) bool) {
		own := slices.DeleteFunc(slices.Clone(left), func(c Change) bool { return !belongs(c) })
		left = slices.DeleteFunc(slices.Clone(left), belongs)
		writeSection(&b, heading, own)
	}
	section("Breaking", func(c Change) bool { return c.Fails() && c.Impact == Breaking })
	section("Risky", func(c Change) bool { return c.Fails() && c.Impact == Risky })
	section("To judge by hand", Change.Fails)
	section("Allowed", func(c Change) bool { return c.Allowed })
	section("Effects", func(c Change) bool { return c.topic == effectTopic })
	section("Hints", func(c Change) bool { return c.topic == hintTopic })
	section("Descriptions", func(c Change) bool { return c.topic == descriptionTopic })
	section("Other changes", func(Change) bool { return true })
	writeTokens(&b, tokensBefore, tokensAfter)
	return b.String()
}

func writeSection(b *strings.Builder, heading string, changes []Change) {
	if len(changes) > 0 {
		fmt.Fprintf(b, "\n### %s\n\n", heading)
	}
	groups := recurrences(changes)
	for _, group := range groups[:min(len(groups), maxItems)] {
		c := group[0]
		subject := c.Kind + " **" + text(c.Name) + "**"
		if len(group) > 1 {
			subject = fmt.Sprintf("**%d %ss** (%s)", len(group), c.Kind, namesIn(group))
		}
		if c.Path != "" {
			subject += ": " + text(c.Path)
		}
		if c.topic != descriptionTopic {
			fmt.Fprintf(b, "- %s %s\n", subject, text(excerpt([]rune(c.Message), 0)))
			continue
		}
		before, after := []rune(c.before), []rune(c.after)
		same := 0
		for same < min(len(before), len(after)) && before[same] == after[same] {
			same++
		}
		fmt.Fprintf(b, "- %s\n  - before: %s\n  - after: %s\n", subject, text(excerpt(before, same)), text(excerpt(after, same)))
	}
	if len(groups) > maxItems {
		fmt.Fprintf(b, "- and %d more, which `toolvet diff` lists\n", len(slices.Concat(groups[maxItems:]...)))
	}
}

// recurrences groups the changes that differ only in the entry's name, if there are many. Any other is a group of its own.
func recurrences(changes []Change) (groups [][]Change) {
	const many = 3
	unnamed := func(c Change) Change {
		c.Name = ""
		return c
	}
	alike := make(map[Change][]Change)
	for _, c := range changes {
		alike[unnamed(c)] = append(alike[unnamed(c)], c)
	}
	for _, c := range changes {
		if group := alike[unnamed(c)]; len(group) < many {
			groups = append(groups, []Change{c})
		} else if group[0] == c {
			groups = append(groups, group)
		}
	}
	return groups
}

func namesIn(group []Change) string {
	var names []string
	for _, c := range group {
		names = append(names, c.Name)
	}
	return text(excerpt([]rune(strings.Join(names, ", ")), 0))
}

// text also keeps a name after @ from notifying anyone.
func text(s string) string { return strings.ReplaceAll(display.Markdown(s), "@", "@<!-- -->") }

// excerpt returns a text, or the part of a long one that is around the given place.
func excerpt(whole []rune, around int) string {
	start := 0
	if around > maxQuote/2 {
		start = around - maxQuote/4
	}
	end := min(len(whole), start+maxQuote)
	part := string(whole[start:end])
	if start > 0 {
		part = "..." + part
	}
	if end < len(whole) {
		part += "..."
	}
	if part == "" {
		return "(none)"
	}
	return part
}

func writeTokens(b *strings.Builder, before, after map[string]int) {
	names := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	slices.Sort(names)
	names = slices.Compact(names)
	was, is := 0, 0
	for _, name := range names {
		was, is = was+before[name], is+after[name]
	}
	fmt.Fprintf(b, "\n### Tokens\n\nFrom %d to %d (%+d), in o200k_base. Other models count differently.\n", was, is, is-was)
	size := func(name string) int { return max(after[name]-before[name], before[name]-after[name]) }
	names = slices.DeleteFunc(names, func(name string) bool { return size(name) == 0 })
	slices.SortStableFunc(names, func(a, b string) int { return size(b) - size(a) })
	const shown = 5
	for i, name := range names[:min(len(names), shown)] {
		if i == 0 {
			b.WriteString("\n")
		}
		fmt.Fprintf(b, "- **%s** %+d\n", text(name), after[name]-before[name])
	}
}
