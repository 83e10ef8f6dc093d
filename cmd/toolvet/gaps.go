package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/display"
	"github.com/toolvet/toolvet/internal/driver"
)

// This file says what was not read.

// sayWhatWasNotRead writes a line if a run found nothing, or could not check all that it found. It reports whether it did.
func (c *cli) sayWhatWasNotRead(result *driver.Result, skippedModules []string) bool {
	records := fragment.Records(fragment.Unique(result.Fragments))
	named, partly, unnamed := make(map[string]bool), make(map[string]bool), make(map[fragment.Place]bool)
	for _, r := range records {
		if id := string(r.Kind) + " " + r.Name; r.Reason != "" {
			unnamed[r.Place] = true
		} else {
			named[id] = true
			if slices.ContainsFunc(r.Gaps, func(g entry.Gap) bool { return g.Key != entry.Handler }) {
				partly[id] = true
			}
		}
	}
	var parts []string
	if len(partly) > 0 {
		parts = append(parts, fmt.Sprintf("%d of %d entries could not be fully checked", len(partly), len(named)))
	}
	if unread := unreadHandlers(records); unread > 0 {
		parts = append(parts, fmt.Sprintf("handlers that were not fully read: %d", unread))
	}
	if len(unnamed) > 0 {
		parts = append(parts, fmt.Sprintf("registrations whose name is not known: %d", len(unnamed)))
	}
	switch {
	case len(records) == 0:
		parts = []string{nothingFound}
	case parts != nil:
		parts = append(parts, "toolvet list -why says why")
	}
	for _, library := range result.Unread {
		parts = append(parts, "the program imports "+library+", whose tools toolvet does not read")
	}
	if skippedModules != nil {
		parts = append(parts, "other modules were not checked, so run toolvet in each: "+someOf(skippedModules))
	}
	if result.Imported != nil {
		parts = append(parts, aboutImports(result.Imported))
	}
	if parts != nil {
		c.note("%s", strings.Join(parts, "; "))
	}
	return parts != nil
}

// unreadHandlers counts the entries whose handlers have a gap.
func unreadHandlers(records []*fragment.Record) int {
	labels := make(map[string]bool)
	for _, r := range records {
		if slices.ContainsFunc(r.Gaps, func(g entry.Gap) bool { return g.Key == entry.Handler }) {
			labels[r.Label()] = true
		}
	}
	return len(labels)
}

// aboutImports says which packages that were not named have findings.
func aboutImports(findings []driver.Finding) string {
	var paths []string
	for _, f := range findings {
		paths = append(paths, f.Reporter)
	}
	slices.Sort(paths)
	return fmt.Sprintf("findings in imported packages that were not named: %d; name %s too", len(findings), someOf(slices.Compact(paths)))
}

// someOf lists the first few of some names.
func someOf(names []string) string {
	const shown = 8
	if len(names) > shown+1 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
	}
	return strings.Join(names, ", ")
}

// printGaps writes each gap with its line of source, in the order of their places.
func (c *cli) printGaps(result *driver.Result) {
	type row struct {
		place fragment.Place
		text  string
	}
	var rows []row
	for _, r := range fragment.Records(fragment.Unique(result.Fragments)) {
		for _, gap := range r.Gaps {
			rows = append(rows, row{gap.Place, r.Label() + " " + gap.Explain()})
		}
	}
	slices.SortFunc(rows, func(a, b row) int { return cmp.Or(a.place.Compare(b.place), strings.Compare(a.text, b.text)) })
	rows = slices.Compact(rows)
	for i, row := range rows {
		fmt.Fprintf(c.stdout, "%s: %s\n", c.position(row.place, result), display.Printable(row.text))
		if isLast := i == len(rows)-1 || rows[i+1].place != row.place; isLast && sourceLine(row.place, result) != "" {
			fmt.Fprintf(c.stdout, "\t%s\n", display.Printable(sourceLine(row.place, result)))
		}
	}
	if rows == nil {
		fmt.Fprintln(c.stdout, "nothing is unresolved or unconfirmed")
	}
}

// sourceLine returns the text of the line at a place, or "" if its file cannot be read.
func sourceLine(place fragment.Place, result *driver.Result) string {
	dir := result.Dirs[place.Package]
	data, err := os.ReadFile(filepath.Join(dir, place.File))
	if lines := strings.Split(string(data), "\n"); dir != "" && err == nil && place.Line >= 1 && place.Line <= len(lines) {
		return strings.Join(strings.Fields(lines[place.Line-1]), " ")
	}
	return ""
}
