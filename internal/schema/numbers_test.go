package schema

import (
	"regexp"
	"testing"
)

func TestQuotedStringPattern(t *testing.T) {
	pattern := regexp.MustCompile(quotedStringPattern)
	for text, want := range map[string]bool{
		`""`: true, `"é😀"`: true, `"\u003c\n\""`: true, `"\ud7ff\ufffd"`: true,
		`bare`: false, `"a"b"`: false, `"\x"`: false, `"\ud800"`: false, `"\uDFFF"`: false,
	} {
		if got := pattern.MatchString(text); got != want {
			t.Errorf("%s matches: %v, want %v", text, got, want)
		}
	}
}
