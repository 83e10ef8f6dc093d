package entry

import (
	"regexp"
	"slices"
)

// This file finds the names of tools in prose, such as a description or a prompt's messages, so that a check can tell
// whether those tools exist.

// mention matches a snake_case name, perhaps in quotes, that follows "tool", "call", "calling" or "invoke", or that
// precedes "tool". The name is in the first group or the second.
var mention = regexp.MustCompile(`(?i:\b(?:tool|call|calling|invoke) +)[` + quotes + `]*` + snakeName + `|` + snakeName + `[` + quotes + `]* +(?i:tool)\b`)

const (
	quotes    = "`'\"*"
	snakeName = `\b([a-z][a-z0-9]*(?:_[a-z0-9]+)+)\b`
)

// ToolsNamedIn returns the distinct names that a text clearly uses as names of tools, as in "call list_issues" and "the
// list_issues tool".
func ToolsNamedIn(text string) (names []string) {
	for _, match := range mention.FindAllStringSubmatch(text, -1) {
		if name := match[1] + match[2]; !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
