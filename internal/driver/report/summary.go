package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/driver"
	"github.com/toolvet/toolvet/internal/support/display"
)

// Summary says, for a person, what a run has checked and found. A baseline has kept back some findings.
func Summary(result *driver.Result, recorded int) string {
	var checked, found []string
	doc, _, _ := fragment.Merge(result.Fragments) // its faults are among the findings
	for _, section := range kinds.Sections {
		if n := len(section.Sorted(cmp.Or(doc, kinds.NewDocument()))); n > 0 && section.Kind != kinds.Server {
			checked = append(checked, display.Count(n, string(section.Kind)))
		}
	}
	byLevel := make(map[rule.Level]int)
	for _, f := range result.Findings {
		byLevel[f.Level]++
	}
	for _, level := range []rule.Level{rule.Error, rule.Warning, rule.Note} {
		if n := byLevel[level]; n > 0 {
			found = append(found, display.Count(n, level.String()))
		}
	}
	parts := []string{fmt.Sprintf("checked %s in %s, and found %s",
		cmp.Or(strings.Join(checked, ", "), "no tools"), display.Count(len(result.Packages), "package"), cmp.Or(strings.Join(found, ", "), "nothing"))}
	if recorded > 0 {
		parts = append(parts, fmt.Sprintf("the baseline has %d more", recorded))
	}
	if n := driver.CountFixes(result.Findings); n > 0 {
		parts = append(parts, fmt.Sprintf("-fix can mend %d", n))
	}
	if n := len(result.Hidden); n > 0 {
		parts = append(parts, "-notes shows "+display.Count(n, "note"))
	}
	if n := driver.CountFixes(result.Hidden); n > 0 {
		parts[len(parts)-1] += fmt.Sprintf(", and with -fix mends %d", n)
	}
	return strings.Join(parts, "; ")
}
