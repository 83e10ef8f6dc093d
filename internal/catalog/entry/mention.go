package entry

import (
	"regexp"
	"slices"
)

// mention matches a name with underscores that the words beside it show to be a tool's.
var mention = regexp.MustCompile(`(?i:\b(?:tool|call|calling|invoke) +)[` + quotes + `]*` + snakeName + `|` + snakeName + `[` + quotes + `]* +(?i:tool)\b`)

const (
	quotes    = "`'\"*"
	snakeName = `\b([a-z][a-z0-9]*(?:_[a-z0-9]+)+)\b`
)

// ToolsNamedIn returns the names that a text certainly gives as those of tools, as in "call list_issues" and "the list_issues tool".
func ToolsNamedIn(text string) (names []string) {
	for _, match := range mention.FindAllStringSubmatch(text, -1) {
		if name := match[1] + match[2]; !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
