package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/driver"
	"github.com/toolvet/toolvet/internal/support/display"
)

// NothingFound is what to say of a run that has found no entry.
const NothingFound = "found no agents, tools or graphs; mark a function with //toolvet:tool, or name the packages that register tools with a framework"

// NotRead returns a line for the user if a run found nothing, or could not check all that it found, and else "".
func NotRead(result *driver.Result, skippedModules []string) string {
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
	if unread := fragment.CountUnreadHandlers(records); unread > 0 {
		parts = append(parts, fmt.Sprintf("handlers that were not fully read: %d", unread))
	}
	if len(unnamed) > 0 {
		parts = append(parts, fmt.Sprintf("registrations whose name is not known: %d", len(unnamed)))
	}
	switch {
	case len(records) == 0:
		parts = []string{NothingFound}
	case parts != nil:
		parts = append(parts, "toolvet list -why says why")
	}
	for _, library := range result.Unread {
		parts = append(parts, "the program imports "+library+", whose tools toolvet does not read")
	}
	if skippedModules != nil {
		parts = append(parts, "other modules were not checked, so run toolvet in each: "+display.SomeOf(skippedModules))
	}
	if result.Imported != nil {
		parts = append(parts, aboutImports(result.Imported))
	}
	return strings.Join(parts, "; ")
}

// aboutImports says which packages that were not named have findings.
func aboutImports(findings []driver.Finding) string {
	var paths []string
	for _, f := range findings {
		paths = append(paths, f.Reporter)
	}
	slices.Sort(paths)
	return fmt.Sprintf("findings in imported packages that were not named: %d; name %s too", len(findings), display.SomeOf(slices.Compact(paths)))
}
