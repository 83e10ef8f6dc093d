package listing

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/driver/budget"
	"github.com/toolvet/toolvet/internal/output/tokens"
	"github.com/toolvet/toolvet/internal/support/display"
)

// Tokens writes the tools of each server by their cost, with a sum for each package.
func (p Printer) Tokens() {
	for _, server := range fragment.Servers(p.Result.Fragments) {
		list, total := budget.Costs(server)
		byPackage := make(map[string]int)
		fmt.Fprintln(p.Out, "TOKENS  NAME")
		for _, tool := range list {
			remark := ""
			if tool.Partial {
				remark = " (and more that is not known from source)"
			}
			byPackage[tool.Place.Package] += tool.Tokens
			fmt.Fprintf(p.Out, "%6d  %s%s\n", tool.Tokens, display.Printable(tool.Name), remark)
		}
		heaviestFirst := func(a, b string) int { return cmp.Or(byPackage[b]-byPackage[a], strings.Compare(a, b)) }
		for _, path := range slices.SortedFunc(maps.Keys(byPackage), heaviestFirst) {
			fmt.Fprintf(p.Out, "%6d  in package %s\n", byPackage[path], display.Printable(path))
		}
		fmt.Fprintf(p.Out, "%6d  in all, for %s\n\n", total, display.Printable(budget.Label(server)))
	}
	fmt.Fprintf(p.Out, "Names, descriptions and input schemas are %s.\n", tokens.Caveat)
}
