package description

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/gosrc/doctext"
	"github.com/toolvet/toolvet/internal/schema"
	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// repeated finds the properties of a tool that have the description of an earlier one, as a line that was copied does.
func repeated(e *entry.Entry) (findings []finding.Finding) {
	first := make(map[string]string)
	for _, m := range jsontree.FromRaw(e.InputSchema).Get("properties").Pairs() {
		text := strings.TrimSpace(m.Value.Get("description").Str())
		earlier, isRepeat := first[text]
		switch {
		case !strings.Contains(text, " ") || doctext.IsPlaceholder(text): // a single word says too little to be wrong
		case !isRepeat:
			first[text] = m.Key
		case letters(earlier) == letters(m.Key): // it is another spelling of the same argument
		case sharesComment(e, earlier, m.Key), differByPrefixOnly(earlier, m.Key, text):
		default:
			fault := fmt.Sprintf("has the same description as %s, so the model cannot tell them apart; describe each", earlier)
			findings = append(findings, finding.AboutPath(rule.DescriptionRepeated, e, schema.Input, m.Key, fault))
		}
	}
	return findings
}

// sharesComment reports whether two properties are described by one comment: on a line that declares both, or on their type.
func sharesComment(e *entry.Entry, a, b string) bool {
	x, y := e.Input.FieldAt(a), e.Input.FieldAt(b)
	if x == nil || y == nil || !e.Marked() {
		return false
	}
	return x.Syntax == y.Syntax || x.Doc == "" && y.Doc == ""
}

// differByPrefixOnly reports whether two names end in the same word, as mail_title and chat_title do, and their
// description has neither of the words that set them apart. It is then true of both, and the names say the rest.
func differByPrefixOnly(a, b, description string) bool {
	x, y := word.FindAllString(a, -1), word.FindAllString(b, -1)
	if len(x) < 2 || len(y) < 2 || !strings.EqualFold(x[len(x)-1], y[len(y)-1]) {
		return false
	}
	description = strings.ToLower(description)
	return !strings.Contains(description, strings.ToLower(x[0])) && !strings.Contains(description, strings.ToLower(y[0]))
}

var word = regexp.MustCompile(`\p{Lu}+\p{Ll}*|\p{Ll}+|\d+`)
