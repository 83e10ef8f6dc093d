package listing

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/support/display"
)

// Gaps writes each gap with its line of source, in the order of their places.
func (p Printer) Gaps() {
	type row struct {
		place fragment.Place
		text  string
	}
	var rows []row
	for _, r := range fragment.Records(fragment.Unique(p.Result.Fragments)) {
		for _, gap := range r.Gaps {
			rows = append(rows, row{gap.Place, r.Label() + " " + gap.Explain()})
		}
	}
	slices.SortFunc(rows, func(a, b row) int { return cmp.Or(a.place.Compare(b.place), strings.Compare(a.text, b.text)) })
	rows = slices.Compact(rows)
	for i, row := range rows {
		fmt.Fprintf(p.Out, "%s: %s\n", p.Position(row.place), display.Printable(row.text))
		if isLast := i == len(rows)-1 || rows[i+1].place != row.place; isLast && p.sourceLine(row.place) != "" {
			fmt.Fprintf(p.Out, "\t%s\n", display.Printable(p.sourceLine(row.place)))
		}
	}
	if rows == nil {
		fmt.Fprintln(p.Out, "nothing is unresolved or unconfirmed")
	}
}

// sourceLine returns the text of the line at a place, or "" if its file cannot be read.
func (p Printer) sourceLine(place fragment.Place) string {
	dir := p.Result.Dirs[place.Package]
	data, err := os.ReadFile(filepath.Join(dir, place.File))
	if lines := strings.Split(string(data), "\n"); dir != "" && err == nil && place.Line >= 1 && place.Line <= len(lines) {
		return strings.Join(strings.Fields(lines[place.Line-1]), " ")
	}
	return ""
}
