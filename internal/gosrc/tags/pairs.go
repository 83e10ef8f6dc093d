package tags

import (
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Pair is one key:"value" of a struct tag.
type Pair struct {
	Key, Value string
	// Broken says that the value is not a valid Go string, usually for a lone
	// backslash. Reflection then sees no such key.
	Broken bool
}

// Pairs is a whole struct tag. Unlike [reflect.StructTag], it can be listed and edited.
type Pairs []Pair

var pairSyntax = regexp.MustCompile(`^ *([^\x00- :"\x7f]+):("(?:[^"\\]|\\.)*")`)

// ParsePairs reads a struct tag, and reports whether it read all of it.
func ParsePairs(tag reflect.StructTag) (Pairs, bool) {
	var pairs Pairs
	rest := string(tag)
	for {
		match := pairSyntax.FindStringSubmatch(rest)
		if match == nil {
			return pairs, strings.TrimSpace(rest) == ""
		}
		value, err := strconv.Unquote(match[2])
		if err != nil {
			value = strings.NewReplacer(`\\`, `\`, `\"`, `"`).Replace(match[2][1 : len(match[2])-1])
		}
		pairs = append(pairs, Pair{match[1], value, err != nil})
		rest = rest[len(match[0]):]
	}
}

// Lookup returns the value of a key, and whether it is present.
func (p Pairs) Lookup(key string) (string, bool) {
	for _, pair := range p {
		if pair.Key == key {
			return pair.Value, true
		}
	}
	return "", false
}

// Get returns the value of a key, or "".
func (p Pairs) Get(key string) string {
	value, _ := p.Lookup(key)
	return value
}

// With returns a copy in which the key has the value, or is absent if the value is empty.
func (p Pairs) With(key, value string) Pairs {
	p = slices.Clone(p)
	i := slices.IndexFunc(p, func(pair Pair) bool { return pair.Key == key })
	switch {
	case i < 0 && value == "":
		return p
	case i < 0:
		return append(p, Pair{Key: key, Value: value})
	case value == "":
		return slices.Delete(p, i, i+1)
	}
	p[i] = Pair{Key: key, Value: value}
	return p
}

// String returns the text of the tag.
func (p Pairs) String() string {
	var parts []string
	for _, pair := range p {
		// The escape keeps the tag fit for a raw string literal.
		parts = append(parts, pair.Key+":"+strings.ReplaceAll(strconv.Quote(pair.Value), "`", `\x60`))
	}
	return strings.Join(parts, " ")
}
