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
	// Unmarshal words syntax errors well and bounds the depth; Token does neither.
	if err := json.Unmarshal(data, new(json.RawMessage)); err != nil {
		return nil, err
	}
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.UseNumber()
	return parseValue(dec)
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

func parseValue(dec *json.Decoder) (*Value, error) {
	token, err := dec.Token()
	if err != nil {
		return nil, err
	}
	switch token := token.(type) {
	case bool:
		return Bool(token), nil
	case json.Number:
		return Number(string(token)), nil
	case string:
		return String(token), nil
	case json.Delim:
		if token == '[' {
			return parseArray(dec)
		}
		return parseObject(dec)
	}
	return Null(), nil
}

func parseArray(dec *json.Decoder) (*Value, error) {
	array := Array()
	for dec.More() {
		item, err := parseValue(dec)
		if err != nil {
			return nil, err
		}
		array.Items = append(array.Items, item)
	}
	_, err := dec.Token()
	return array, err
}

func parseObject(dec *json.Decoder) (*Value, error) {
	object := Object()
	var index map[string]int // made once the object is too large to search for a repeated key
	for dec.More() {
		key, err := parseValue(dec)
		if err != nil {
			return nil, err
		}
		value, err := parseValue(dec)
		if err != nil {
			return nil, err
		}
		const searchLimit = 16
		if len(object.Members) < searchLimit {
			object.Set(key.Text, value)
			continue
		}
		if index == nil {
			index = make(map[string]int)
			for i, m := range object.Members {
				index[m.Key] = i
			}
		}
		if i, repeated := index[key.Text]; repeated {
			object.Members[i].Value = value
		} else {
			index[key.Text], object.Members = len(object.Members), append(object.Members, Member{key.Text, value})
		}
	}
	_, err := dec.Token()
	return object, err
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
