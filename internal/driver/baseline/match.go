package baseline

import (
	"regexp"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/driver"
)

var (
	// elsewhere matches what a message adds when the finding is not on the faulty line.
	elsewhere = regexp.MustCompile(` \(at \S+\)$|; it is declared in \S+$|, at \S+,`)
	// A message starts with its entry, and goes on to a part of that or else to a sentence, in which the subject is the first thing quoted.
	entryLabel = regexp.MustCompile(`^\w+ (?:"(?:[^"\\]|\\.)*"|in \S+?\b)`)
	partLabel  = regexp.MustCompile(`^(?::| has the output) ((?:field|property|parameter|result) [^ ,]+)`)
	quoted     = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
)

// identities are the ways in which a finding can be the one that an entry records, from the surest. Each gives "" where it does not apply.
var identities = []func(Entry) string{
	func(e Entry) string { return e.Text },
	func(e Entry) string { return e.Check + " " + elsewhere.ReplaceAllString(e.Message, "") },
	subject,
}

// subject returns what a finding is about, however it is worded. Its level counts, so that no warning covers an error.
func subject(e Entry) string {
	label := entryLabel.FindString(e.Message)
	if label == "" {
		return ""
	}
	fault, _, _ := strings.Cut(e.Message[len(label):], "; ")
	part := quoted.FindString(fault)
	if match := partLabel.FindStringSubmatch(fault); match != nil {
		part = match[1]
	}
	if strings.HasPrefix(part, "field ") { // several tools may share a field, which is reported under the first
		label = ""
	}
	return strings.Join([]string{e.Check, e.Level, label, part}, " ")
}

// Subtract returns the findings that a baseline in dir lacks, and its entries that match none. Each entry matches one finding.
func Subtract(findings []driver.Finding, entries []Entry, dir string) (fresh []driver.Finding, unused []Entry) {
	fresh, unused = slices.Clone(findings), slices.Clone(entries)
	for _, identity := range identities {
		left, matched := make(map[string]int), make(map[string]int)
		for _, e := range unused {
			left[identity(e)]++
		}
		fresh = slices.DeleteFunc(fresh, func(f driver.Finding) bool {
			id := identity(entryOf(f, dir))
			isRecorded := id != "" && left[id] > matched[id]
			if isRecorded {
				matched[id]++
			}
			return isRecorded
		})
		unused = slices.DeleteFunc(unused, func(e Entry) bool {
			matched[identity(e)]--
			return matched[identity(e)] >= 0
		})
	}
	return fresh, unused
}
