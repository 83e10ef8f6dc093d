package listing

import (
	"fmt"
	"maps"
	"slices"
	"text/tabwriter"

	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/support/display"
)

// Effects writes a line for each thing that a tool is seen to do.
func (p Printer) Effects() {
	variants := make(map[string][]*fragment.Record)
	for _, r := range fragment.Records(p.Result.Fragments) {
		if r.Kind.HasEffects() && r.Reason == "" {
			variants[r.Name] = append(variants[r.Name], r)
		}
	}
	table := tabwriter.NewWriter(p.Out, 0, 0, 3, ' ', 0)
	for _, name := range slices.Sorted(maps.Keys(variants)) {
		for _, line := range fragment.BehaviourOf(variants[name]).Lines() {
			fmt.Fprintf(table, "%s\t%s\n", display.Printable(name), display.Printable(line))
		}
	}
	_ = table.Flush() // as for any write to standard output
}
