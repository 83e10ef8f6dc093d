package diff

import (
	"regexp"
	"strings"

	"github.com/toolvet/toolvet/internal/support/display"
)

// Allowances matches the lines of an allow file with some changes, which it finds by their text.
type Allowances struct{ byText map[string][]*Change }

// NewAllowances returns the allowances for some changes. It marks them in the slice that it is given.
func NewAllowances(changes []Change) Allowances {
	byText := make(map[string][]*Change)
	for i, change := range changes {
		text := strings.Join(strings.Fields(display.Printable(change.String())), " ")
		byText[text] = append(byText[text], &changes[i])
	}
	return Allowances{byText}
}

// Allow marks the changes that a line names, and reports whether there are any.
// The line has the text of a change as diff prints it, in which * stands for any text.
func (a Allowances) Allow(line string) bool {
	line = strings.TrimPrefix(line, "allowed: ")
	matches := a.byText[line]
	if matches == nil && strings.Contains(line, "*") {
		literal := regexp.QuoteMeta(strings.ToValidUTF8(line, ""))
		pattern := regexp.MustCompile("^" + strings.ReplaceAll(literal, `\*`, ".*") + "$")
		for text, changes := range a.byText {
			if pattern.MatchString(text) {
				matches = append(matches, changes...)
			}
		}
	}
	for _, change := range matches {
		change.Allowed = change.Impact != Compatible
	}
	return matches != nil
}
