package jsontree

import (
	"encoding/json"
	"strings"
)

// A reader makes a tree of text that encoding/json has found valid. That package's own tokens take ten times as long.
type reader struct{ text string }

// peek passes over all that only separates values, and returns the next byte.
func (r *reader) peek() byte {
	for r.text[0] <= ' ' || r.text[0] == ',' || r.text[0] == ':' {
		r.text = r.text[1:]
	}
	return r.text[0]
}

func (r *reader) take(n int) string {
	taken := r.text[:n]
	r.text = r.text[n:]
	return taken
}

func (r *reader) value() *Value {
	switch first := r.peek(); first {
	case '"':
		return String(r.string())
	case '{':
		return r.object()
	case '[':
		array := Array()
		for r.take(1); r.peek() != ']'; {
			array.Items = append(array.Items, r.value())
		}
		r.take(1)
		return array
	case 'n':
		r.take(len("null"))
		return Null()
	case 't', 'f':
		v := Bool(first == 't')
		r.take(len(v.Text))
		return v
	}
	return Number(r.take(len(r.text) - len(strings.TrimLeft(r.text, "0123456789+-.eE"))))
}

func (r *reader) string() (s string) {
	end := 1
	for ; r.text[end] != '"'; end++ {
		if r.text[end] == '\\' {
			end++
		}
	}
	quoted := r.take(end + 1)
	if isPlain(quoted[1:end]) {
		return quoted[1:end]
	}
	_ = json.Unmarshal([]byte(quoted), &s) // it is valid
	return s
}

// isPlain reports whether a text stands in JSON as it is.
func isPlain(text string) bool {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			return false
		}
	}
	return true
}

// object keeps the last value of a repeated key, in the place of the first.
func (r *reader) object() *Value {
	const searchLimit = 16
	object := Object()
	var index map[string]int // made once the object is too large to search
	for r.take(1); r.peek() != '}'; {
		key := r.string()
		value := r.value()
		if len(object.Members) < searchLimit {
			object.Set(key, value)
			continue
		}
		if index == nil {
			index = make(map[string]int)
			for i, m := range object.Members {
				index[m.Key] = i
			}
		}
		if i, repeated := index[key]; repeated {
			object.Members[i].Value = value
		} else {
			index[key], object.Members = len(object.Members), append(object.Members, Member{key, value})
		}
	}
	r.take(1)
	return object
}
