// Package display makes users' text safe to show.
package display

import (
	"strconv"
	"strings"
	"unicode"
)

// Printable escapes whatever in text would act on a terminal, or not show in one.
func Printable(text string) string {
	var b strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return b.String()
}
