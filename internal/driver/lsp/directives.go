package lsp

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/discover/marker/directive"
	"github.com/toolvet/toolvet/internal/driver/checklist"
)

// This file completes and explains directives. It goes by the text alone, so it works while the code does not compile.

// directiveStart matches a directive's name, and what follows it on its line.
var directiveStart = regexp.MustCompile(`(?:^|\s)` + directive.Prefix + `(\w*)(.*)`)

func explainDirective(t text, at position) string {
	offset := t.offset(at)
	start, end := t.lineAround(offset)
	match := directiveStart.FindSubmatchIndex(t[start:end])
	if match == nil || offset < start+match[0] {
		return ""
	}
	usage, isKnown := directive.UsageOf(string(t[start+match[2] : start+match[3]]))
	if !isKnown {
		return ""
	}
	explanation := fmt.Sprintf("%s\n\n```go\n%s\n```", usage.Summary, strings.TrimSpace(directive.Prefix+usage.Name+" "+usage.Example))
	if usage.Keys != nil {
		explanation += "\n\nIt takes `" + strings.Join(usage.Keys, "`, `") + "`."
	}
	return explanation
}

// complete offers the names of directives, their keys, and the checks and rules that can be ignored.
func complete(t text, at position) []completionItem {
	items := []completionItem{}
	offset := t.offset(at)
	start, _ := t.lineAround(offset)
	match := directiveStart.FindStringSubmatch(string(t[start:offset]))
	if match == nil {
		return items
	}
	name, arguments := match[1], match[2]
	typed := arguments[strings.LastIndexAny(arguments, " \t")+1:]
	offer := func(word, documentation string) {
		if strings.HasPrefix(word, typed) {
			items = append(items, completionItem{word, keywordCompletion, documentation, textEdit{t.span(offset-len(typed), offset), word}})
		}
	}
	usage, _ := directive.UsageOf(name)
	isFirstArgument := strings.TrimSpace(arguments) == typed
	switch isInString := strings.Count(arguments, `"`)%2 == 1; {
	case arguments == "":
		typed = name
		for _, u := range directive.Usages {
			offer(u.Name, u.Summary)
		}
	case name == "ignore" && isFirstArgument:
		for _, check := range append(checklist.Names(), rule.Names()...) {
			offer(check, "")
		}
	case !isInString && (name != "param" || !isFirstArgument):
		for _, key := range usage.Keys {
			offer(key, "")
		}
	}
	return items
}
