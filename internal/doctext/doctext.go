// Package doctext turns Go comments into descriptions for a model.
package doctext

import (
	"go/doc/comment"
	"regexp"
	"strings"
)

var (
	listItem      = regexp.MustCompile(`^([-*•]|[0-9]+[.)]) `)
	javadocMargin = regexp.MustCompile(`(?m)^[ \t]*\* ?`)
	// Notes to other tools, such as Kubernetes' +optional, describe nothing.
	toolNote = regexp.MustCompile(`^\s*(\+[a-z][\w:./-]*([=(].*)?|nolint\b.*|#nosec\b.*|toolvet:.*)$`)
)

// Description returns comment text, as from [go/ast.CommentGroup.Text], with
// wrapped lines joined, and with paragraphs, lists and code blocks kept.
func Description(text string) string {
	if text = strings.TrimSpace(text); strings.HasPrefix(text, "*\n") {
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
		if inList = listItem.MatchString(line) || inList && line != ""; inList {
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
		if line = strings.TrimSpace(line); line != "" {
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
