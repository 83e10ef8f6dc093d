package main

import (
	"fmt"
	"maps"
	"slices"
	"text/tabwriter"

	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/driver"
	"github.com/toolvet/toolvet/internal/support/display"
)

// This file does the work of list -effects.

func (c *cli) printEffects(result *driver.Result) {
	variants := make(map[string][]*fragment.Record)
	for _, r := range fragment.Records(result.Fragments) {
		if r.Kind.HasEffects() && r.Reason == "" {
			variants[r.Name] = append(variants[r.Name], r)
		}
	}
	table := tabwriter.NewWriter(c.stdout, 0, 0, 3, ' ', 0)
	for _, name := range slices.Sorted(maps.Keys(variants)) {
		for _, line := range fragment.BehaviourOf(variants[name]).Lines() {
			fmt.Fprintf(table, "%s\t%s\n", display.Printable(name), display.Printable(line))
		}
	}
	_ = table.Flush() // as for any write to standard output
}
