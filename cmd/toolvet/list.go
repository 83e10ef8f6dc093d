package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/driver"
	"github.com/toolvet/toolvet/internal/driver/load"
	"github.com/toolvet/toolvet/internal/driver/report"
	"github.com/toolvet/toolvet/internal/gosrc/doctext"
	"github.com/toolvet/toolvet/internal/support/display"
	"github.com/toolvet/toolvet/manifest"
)

// position spells a place as a path from the working directory, if its package was loaded.
func (c *cli) position(place fragment.Place, result *driver.Result) string {
	dir := result.Dirs[place.Package]
	if dir == "" {
		return display.Printable(place.String())
	}
	return display.Printable(fmt.Sprintf("%s:%d:%d", load.Relative(filepath.Join(dir, place.File), c.config.Dir), place.Line, place.Col))
}

func (c *cli) list(flags *flag.FlagSet) func(context.Context, []string) error {
	c.loadFlags(flags)
	why := flags.Bool("why", false, "say where and why each thing that is unresolved or unconfirmed was lost")
	count := flags.Bool("tokens", false, "list the tools by what they cost in tokens")
	effects := flags.Bool("effects", false, "list what each tool is seen to do, and which arguments control that")
	return func(ctx context.Context, patterns []string) error {
		if countSet(*why, *count, *effects) > 1 {
			return errors.New("-why, -tokens and -effects each replace the table; give one")
		}
		result, err := c.runJob(ctx, driver.Job{Config: c.config, Patterns: patterns, WithEffects: *effects})
		if err != nil {
			return err
		}
		doc, places, err := fragment.Merge(result.Fragments)
		faults, wrong := errors.AsType[fragment.Errors](err)
		switch {
		case err != nil && !wrong:
			return err
		case isEmpty(doc):
			c.note(report.NothingFound)
		case *why:
			c.printGaps(result)
		case *count:
			c.printTokens(result)
		case *effects:
			c.printEffects(result)
		default:
			c.printTable(doc, places, result)
		}
		c.printFaults(faults, result)
		if wrong {
			return errFindings
		}
		return nil
	}
}

func countSet(flags ...bool) int {
	return len(slices.DeleteFunc(flags, func(isSet bool) bool { return !isSet }))
}

func (c *cli) printTable(doc *manifest.Document, places map[*manifest.Entry]fragment.Place, result *driver.Result) {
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
				row(string(section.Kind), kinds.Key(e), c.position(places[e], result), summary, strings.Join(flaws(e), ", "))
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
		fmt.Fprintln(c.stdout, strings.TrimRight(line, " \n"))
	}
	summary := fmt.Sprintf("\n%d of %d tools fully resolved", resolved, len(doc.Tools))
	if unnamed > 0 {
		summary += fmt.Sprintf("; registrations whose name is not known: %d", unnamed)
	}
	if unread := fragment.CountUnreadHandlers(fragment.Records(result.Fragments)); unread > 0 {
		summary += fmt.Sprintf("; handlers that were not fully read: %d", unread)
	}
	fmt.Fprintln(c.stdout, summary)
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
