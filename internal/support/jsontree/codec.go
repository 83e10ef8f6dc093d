package jsontree

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Parse reads exactly one JSON value.
func Parse(data []byte) (*Value, error) {
	if !json.Valid(data) {
		return nil, json.Unmarshal(data, new(json.RawMessage)) // which words the fault
	}
	return (&reader{text: string(data)}).value(), nil
}

// FromRaw returns the tree of JSON that is known to be valid, and nil for null
// or for no text at all.
func FromRaw(raw []byte) *Value {
	v, err := Parse(raw)
	if err != nil || v.Kind == KindNull {
		return nil
	}
	return v
}

// Raw returns v as compact JSON with no HTML escaping, or nil if v is absent.
func (v *Value) Raw() json.RawMessage {
	if v == nil {
		return nil
	}
	var buf bytes.Buffer
	text := json.NewEncoder(&buf)
	text.SetEscapeHTML(false)
	v.write(&buf, text)
	return buf.Bytes()
}

// String returns v as compact JSON.
func (v *Value) String() string { return string(v.Raw()) }

// MarshalJSON implements [json.Marshaler].
func (v *Value) MarshalJSON() ([]byte, error) { return v.Raw(), nil }

func (v *Value) write(buf *bytes.Buffer, text *json.Encoder) {
	quote := func(s string) {
		if isPlain(s) {
			buf.WriteByte('"')
			buf.WriteString(s)
			buf.WriteByte('"')
			return
		}
		_ = text.Encode(s) // a string always encodes, and a Buffer takes it
		buf.Truncate(buf.Len() - len("\n"))
	}
	switch v.Kind {
	case KindNull:
		buf.WriteString("null")
	case KindBool, KindNumber:
		buf.WriteString(v.Text)
	case KindString:
		quote(v.Text)
	case KindArray:
		buf.WriteByte('[')
		for i, item := range v.Items {
			if i > 0 {
				buf.WriteByte(',')
			}
			item.write(buf, text)
		}
		buf.WriteByte(']')
	case KindObject:
		buf.WriteByte('{')
		for i, m := range v.Members {
			if i > 0 {
				buf.WriteByte(',')
			}
			quote(m.Key)
			buf.WriteByte(':')
			m.Value.write(buf, text)
		}
		buf.WriteByte('}')
	}
}

// Encode writes a Go value as toolvet writes all JSON: no HTML escaping, the
// given number of spaces a level (one line for 0), and a final newline.
// What would act on a terminal, or reorder the text in an editor, is escaped.
func Encode(value any, indent int) ([]byte, error) {
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", strings.Repeat(" ", max(indent, 0)))
	if err := enc.Encode(value); err != nil {
		return nil, err
	}
	if !bytes.ContainsFunc(buf.Bytes(), isDeceptive) {
		return buf.Bytes(), nil
	}
	var escaped []byte
	for _, r := range buf.String() { // such a character can only be inside a string
		if isDeceptive(r) {
			escaped = fmt.Appendf(escaped, `\u%04x`, r)
		} else {
			escaped = utf8.AppendRune(escaped, r)
		}
	}
	return escaped, nil
}

// isDeceptive reports whether a character that encoding/json leaves raw is a control, or changes the direction of text.
func isDeceptive(r rune) bool {
	return r > '~' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r))
}
