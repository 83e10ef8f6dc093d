package lsp

import (
	"slices"
	"strings"
	"testing"
)

// TestPositions finds that each way of writing a file gives the position that an editor shows, in UTF-16 units.
func TestPositions(t *testing.T) {
	const clean = "package a\n// é 😀 here\n"
	for name, content := range map[string]string{
		"clean": clean, "CRLF": strings.ReplaceAll(clean, "\n", "\r\n"), "byte-order mark": byteOrderMark + clean,
	} {
		for word, want := range map[string]position{"package": {0, 0}, "é": {1, 3}, "here": {1, 8}} {
			offset := strings.Index(content, word)
			if got := text(content).position(offset); got != want || text(content).offset(want) != offset {
				t.Errorf("%s: %s is at %v, and %v is at offset %d; want %d", name, word, got, want, text(content).offset(want), offset)
			}
		}
	}
}

func TestCarryAcrossAnEdit(t *testing.T) {
	const before, after = "one two three", "one 2 three"
	for word, isKept := range map[string]bool{"one": true, "wo": false, "three": true} {
		offset, ok := text(before).carry(strings.Index(before, word), text(after))
		if ok != isKept || ok && offset != strings.Index(after, word) {
			t.Errorf("%s goes to %d, %t", word, offset, ok)
		}
	}
}

func TestCompleteDirective(t *testing.T) {
	for line, want := range map[string]string{
		"//toolvet:to": "tool", "//toolvet:ignore inj": "injection", "//toolvet:ignore handler/unr": "handler/unread",
	} {
		items := complete(text(line), position{0, len(line)})
		if !slices.ContainsFunc(items, func(item completionItem) bool { return item.Label == want }) {
			t.Errorf("%s is completed by %v, want %s", line, items, want)
		}
	}
}
