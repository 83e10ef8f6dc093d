package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/driver"
)

// summary says, for a person, what a run has checked and found. A baseline has kept back some findings.
func summary(result *driver.Result, recorded int) string {
	var checked, found []string
	doc, _, _ := fragment.Merge(result.Fragments) // its faults are among the findings
	for _, section := range kinds.Sections {
		if n := len(section.Sorted(cmp.Or(doc, kinds.NewDocument()))); n > 0 && section.Kind != kinds.Server {
			checked = append(checked, count(n, string(section.Kind)))
		}
	}
	for _, level := range []rule.Level{rule.Error, rule.Warning, rule.Note} {
		if n := countFunc(result.Findings, func(f driver.Finding) bool { return f.Level == level }); n > 0 {
			found = append(found, count(n, level.String()))
		}
	}
	parts := []string{fmt.Sprintf("checked %s in %s, and found %s",
		cmp.Or(strings.Join(checked, ", "), "no tools"), count(len(result.Packages), "package"), cmp.Or(strings.Join(found, ", "), "nothing"))}
	if recorded > 0 {
		parts = append(parts, fmt.Sprintf("the baseline has %d more", recorded))
	}
	if n := countFunc(result.Findings, hasFix); n > 0 {
		parts = append(parts, fmt.Sprintf("-fix can mend %d", n))
	}
	if n := len(result.Hidden); n > 0 {
		parts = append(parts, "-notes shows "+count(n, "note"))
	}
	if n := countFunc(result.Hidden, hasFix); n > 0 {
		parts[len(parts)-1] += fmt.Sprintf(", and with -fix mends %d", n)
	}
	return strings.Join(parts, "; ")
}

func hasFix(f driver.Finding) bool { return f.Fix != nil }

func countFunc(findings []driver.Finding, counts func(driver.Finding) bool) (n int) {
	for _, f := range findings {
		if counts(f) {
			n++
		}
	}
	return n
}

// count writes a number with its noun, whose plural is regular.
func count(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "x"):
		noun += "es"
	default:
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
