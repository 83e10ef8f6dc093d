package display

import (
	"regexp"
	"strings"
)

var (
	markdownSpecial = regexp.MustCompile("[\\\\`*\\[\\]|~#$]|\\b_+|_+\\b")
	htmlEscaper     = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
)

// Markdown escapes users' text so that it shows as written, on one line of Markdown.
func Markdown(s string) string {
	lines := strings.Split(strings.ReplaceAll(strings.TrimSpace(s), "\r\n", "\n"), "\n")
	for i, line := range lines {
		line = markdownSpecial.ReplaceAllStringFunc(Printable(strings.ReplaceAll(line, "\t", " ")), func(match string) string {
			return `\` + strings.Join(strings.Split(match, ""), `\`)
		})
		lines[i] = htmlEscaper.Replace(line)
	}
	return strings.Join(lines, "<br>")
}
