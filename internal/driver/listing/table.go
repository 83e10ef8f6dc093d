package listing

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/gosrc/doctext"
	"github.com/toolvet/toolvet/internal/support/display"
	"github.com/toolvet/toolvet/manifest"
)

// Table writes a row for each entry, and then a line that counts what is not resolved.
func (p Printer) Table(doc *manifest.Document, places map[*manifest.Entry]fragment.Place) {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	row := func(cells ...string) {
		for i, cell := range cells {
			cells[i] = display.Printable(cell)
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	row("KIND", "NAME", "POSITION", "DESCRIPTION", "UNRESOLVED")
	resolved, unnamed := 0, 0
	for _, section := range kinds.Sections {
		for _, first := range section.Sorted(doc) {
			all := append([]*manifest.Entry{first}, first.Variants...)
			for _, e := range all {
				summary := shorten(doctext.FirstSentence(e.Description + e.Instructions))
				row(string(section.Kind), kinds.Key(e), p.Position(places[e]), summary, strings.Join(flaws(e), ", "))
			}
			if section.Kind == kinds.Tool && !slices.ContainsFunc(all, func(e *manifest.Entry) bool { return flaws(e) != nil }) {
				resolved++
			}
		}
	}
	for _, u := range doc.Unresolved {
		row(u.Kind, "?", u.Source.File+" ("+u.Source.Function+")", "", u.Reason)
		if kinds.Kind(u.Kind).IsListed() {
			unnamed++
		}
	}
	_ = table.Flush() // a Builder takes all
	for line := range strings.Lines(text.String()) {
		fmt.Fprintln(p.Out, strings.TrimRight(line, " \n"))
	}
	summary := fmt.Sprintf("\n%d of %d tools fully resolved", resolved, len(doc.Tools))
	if unnamed > 0 {
		summary += fmt.Sprintf("; registrations whose name is not known: %d", unnamed)
	}
	if unread := fragment.CountUnreadHandlers(fragment.Records(p.Result.Fragments)); unread > 0 {
		summary += fmt.Sprintf("; handlers that were not fully read: %d", unread)
	}
	fmt.Fprintln(p.Out, summary)
}

// flaws returns the keys of an entry that are not known, and says so if it is unconfirmed.
func flaws(e *manifest.Entry) []string {
	if e.Unconfirmed {
		return append(slices.Clip(e.Unresolved), "(unconfirmed)")
	}
	return e.Unresolved
}

func shorten(text string) string {
	const width = 64
	if runes := []rune(text); len(runes) > width {
		return string(runes[:width-3]) + "..."
	}
	return text
}
