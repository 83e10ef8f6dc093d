package lsp

import (
	"bytes"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/toolvet/toolvet/internal/gosrc/source"
)

// This file converts between Go's offsets and the protocol's positions.

// A text is the content of a file.
type text []byte

// byteOrderMark is not a part of a file as an editor shows it.
const byteOrderMark = "\ufeff"

func (t text) lineStart(line int) int {
	start := len(t) - len(bytes.TrimPrefix(t, []byte(byteOrderMark)))
	for range line {
		next := bytes.IndexByte(t[start:], '\n')
		if next < 0 {
			return len(t)
		}
		start += next + 1
	}
	return start
}

// lineAround returns the bounds of the line that holds an offset, without its ending.
func (t text) lineAround(offset int) (start, end int) {
	start = bytes.LastIndexByte(t[:offset], '\n') + 1
	line, _, _ := bytes.Cut(t[start:], []byte("\n"))
	return start, start + len(bytes.TrimSuffix(line, []byte("\r")))
}

// offset returns that of a position. One that is past the end of its line stands for that end.
func (t text) offset(p position) int {
	offset := t.lineStart(p.Line)
	_, end := t.lineAround(offset)
	for units := 0; units < p.Character && offset < end; {
		r, size := utf8.DecodeRune(t[offset:])
		units, offset = units+utf16.RuneLen(r), offset+size
	}
	return offset
}

// offsetAt returns that of a line and a column as Go counts them, in bytes from 1.
func (t text) offsetAt(line, column int) int {
	start, _ := t.lineAround(t.lineStart(line - 1))
	return min(start+max(column, 1)-1, len(t))
}

func (t text) position(offset int) position {
	start, _ := t.lineAround(offset)
	before := bytes.TrimPrefix(t[start:offset], []byte(byteOrderMark))
	return position{bytes.Count(t[:start], []byte("\n")), len(utf16.Encode(bytes.Runes(before)))}
}

func (t text) span(start, end int) span { return span{t.position(start), t.position(end)} }

// tokenAt returns the span of the name, literal or comment that starts at an offset, within its line.
func (t text) tokenAt(offset int) span {
	_, end := t.lineAround(offset)
	return t.span(offset, offset+source.TokenLen(t[offset:max(offset, end)]))
}

// carry returns the offset in another form of the text that stands for one in this. It fails within the part where they differ.
func (t text) carry(offset int, to text) (int, bool) {
	prefix, suffix := 0, 0
	for prefix < min(len(t), len(to)) && t[prefix] == to[prefix] {
		prefix++
	}
	for prefix+suffix < min(len(t), len(to)) && t[len(t)-1-suffix] == to[len(to)-1-suffix] {
		suffix++
	}
	switch {
	case offset <= prefix:
		return offset, true
	case offset >= len(t)-suffix:
		return offset + len(to) - len(t), true
	}
	return prefix, false
}

func (t text) newline() string {
	if bytes.Contains(t, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}
