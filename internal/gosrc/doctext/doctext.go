// Package doctext turns Go comments into descriptions for a model.
package doctext

import (
	"go/ast"
	"go/doc/comment"
	"regexp"
	"strings"
	"unicode/utf8"
)

const rule = `[-=*#~/_─━═]`

var (
	listItem      = regexp.MustCompile(`^([-*•]|[0-9]+[.)]) `)
	javadocMargin = regexp.MustCompile(`(?m)^[ \t]*\* ?`)
	// Notes to other tools, such as Kubernetes' +optional, describe nothing. Nor does a field that is commented out.
	toolNote = regexp.MustCompile(`^\s*(\+[a-z][\w:./-]*([=(].*)?|nolint\b.*|#nosec\b.*|toolvet:.*|\w+\s+\S+\s+\x60\w+:".*"\x60(\s*//.*)?)$`)
	// A heading such as "--- paging ---", or one between two rules, is about the fields below it, and describes none.
	sectionHeading = regexp.MustCompile(`^(?:` + rule + `{3,}\n.*\n` + rule + `{3,}|` + rule + `{2,} .* ` + rule + `{2,}|` + rule + `{3,}(?: .*)?)\n+`)
	placeholder    = regexp.MustCompile(`^\W*((TODO|FIXME|XXX)(\W*$|[:(-]| (?i:add|write|describe|document|fill|fix|improve|update)\b)|(?i:todo|fixme|tbd)\W*$)`)
)

// IsPlaceholder reports whether a description is only a reminder to write one.
func IsPlaceholder(description string) bool { return placeholder.MatchString(description) }

// Text is [ast.CommentGroup.Text] for a comment that gofmt leaves alone, as on a
// field. The margin of a block comment is that of the code around it, and is removed.
func Text(group *ast.CommentGroup) string {
	text := group.Text()
	if first, _ := utf8.DecodeRuneInString(text); strings.ContainsRune(rule, first) {
		text = sectionHeading.ReplaceAllString(text, "")
	}
	if group == nil || len(group.List) > 1 || !strings.HasPrefix(group.List[0].Text, "/*") {
		return text
	}
	first, rest, _ := strings.Cut(text, "\n")
	margin := rest[:len(rest)-len(strings.TrimLeft(rest, " \t\n"))]
	margin = margin[strings.LastIndex(margin, "\n")+1:]
	return first + strings.ReplaceAll("\n"+rest, "\n"+margin, "\n")
}

// Description returns comment text, as from [go/ast.CommentGroup.Text], with
// wrapped lines joined, and with paragraphs, lists and code blocks kept.
func Description(text string) string {
	text = strings.TrimSpace(text)
	if strings.HasPrefix(text, "*\n") {
		text = strings.TrimSpace(javadocMargin.ReplaceAllString(text, ""))
	}
	if !strings.Contains(text, "\n") && !strings.ContainsAny(text, "`'[") && !toolNote.MatchString(text) {
		return text
	}
	var lines []string
	inList := false
	for line := range strings.SplitSeq(text, "\n") {
		if toolNote.MatchString(line) {
			continue
		}
		// Go takes only an indented list for one, but people also write them flush left.
		inList = listItem.MatchString(line) || inList && line != ""
		if inList {
			line = "  " + line
		}
		lines = append(lines, line)
	}
	// The first paragraph stops the parser from unindenting a comment that is all list.
	const lead = "lead\n\n"
	doc := new(comment.Parser).Parse(lead + strings.Join(lines, "\n"))
	doc.Content = doc.Content[1:]

	var blocks []string
	for _, block := range doc.Content {
		printer := comment.Printer{TextWidth: -1}
		printed := strings.TrimRight(string(printer.Text(&comment.Doc{Content: []comment.Block{block}})), "\n")
		if _, ok := block.(*comment.List); ok {
			printed = unindent(printed)
		}
		blocks = append(blocks, printed)
	}
	return strings.Join(blocks, "\n\n")
}

// unindent also drops blank lines, which gofmt adds to and removes from lists.
func unindent(list string) string {
	var items []string
	for line := range strings.SplitSeq(list, "\n") {
		line = strings.TrimSpace(line)
		if line != "" {
			items = append(items, line)
		}
	}
	return strings.Join(items, "\n")
}

// FirstSentence returns the start of a description, up to its first full stop or line break.
func FirstSentence(description string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(description), "\n")
	if i := strings.Index(line, ". "); i >= 0 {
		return line[:i+1]
	}
	return line
}

// IsDeprecated reports whether a comment has a paragraph that starts with "Deprecated:", as Go's convention has it.
func IsDeprecated(text string) bool {
	return strings.HasPrefix(text, "Deprecated:") || strings.Contains(text, "\n\nDeprecated:")
}
