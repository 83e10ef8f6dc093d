package load

import (
	"bytes"
)

// dropBodies removes, in place, most function bodies from the source of a
// dependency. Parsing them only to throw them away would take most of the run.
//
// It needs no scanner to be right. It cuts only between a line that starts with
// "func " and ends with " {" and the matching brace, both found outside strings
// and comments. Whatever it leaves, [shake] removes from the syntax tree.
func dropBodies(src []byte) []byte {
	out, copied := src[:0], 0 // src[:copied] has been dealt with
	depth, header, body := 0, -1, -1
	for i := 0; i < len(src); i++ {
		switch src[i] {
		case '/', '"', '\'', '`':
			i = skipLiteral(src, i)
		case '\n':
			if depth == 0 {
				header = -1
				if bytes.HasPrefix(src[i+1:], []byte("func ")) {
					header = i + 1
				}
			}
		case '(', '[':
			depth++
		case '{':
			depth++
			if depth == 1 && header >= 0 && opensBody(src[header:i]) {
				body = i
			}
		case ')', ']':
			depth--
		case '}':
			depth--
			if depth == 0 && body >= 0 {
				if !mayKeepBody(src[header:body], src[body:i]) {
					out, copied = append(out, src[copied:body]...), i+1
				}
				header, body = -1, -1
			}
		}
	}
	return append(out, src[copied:]...)
}

// opensBody reports whether a brace after the given start of a function is not that of a result type.
func opensBody(header []byte) bool {
	header = bytes.TrimSpace(header)
	return !bytes.HasSuffix(header, []byte("struct")) && !bytes.HasSuffix(header, []byte("interface")) && !bytes.HasSuffix(header, []byte("*/"))
}

// skipLiteral returns the index of the last byte of the comment, string or
// character that starts at i. The newline after a line comment is not part of it.
func skipLiteral(src []byte, i int) int {
	until := func(from int, end string) int {
		if n := bytes.Index(src[from:], []byte(end)); n >= 0 {
			return from + n + len(end) - 1
		}
		return len(src)
	}
	switch rest := src[i:]; {
	case bytes.HasPrefix(rest, []byte("//")):
		return until(i, "\n") - 1
	case bytes.HasPrefix(rest, []byte("/*")):
		return until(i+2, "*/")
	case rest[0] == '/':
		return i
	case rest[0] == '`':
		return until(i+1, "`")
	}
	quote := src[i]
	for i++; i < len(src) && src[i] != quote; i++ {
		if src[i] == '\\' {
			i++
		}
	}
	return i
}
