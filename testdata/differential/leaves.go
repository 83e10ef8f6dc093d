package main

import (
	"encoding/json"
	"strconv"
	"strings"
)

// The named types that the generated ones are built from.

type (
	Name   string
	Count  uint16
	Octet  uint8
	Blob   []byte
	Names  []string
	Scores map[string]float64
	Ptr    *int
	Alias  = []*bool
	Tree   map[string][]Tree
	Chain  []Chain

	hiddenInt int
)

type Pair[K comparable, V any] struct {
	Key   K `json:"key"`
	Value V `json:"value,omitempty"`
}

// Colour is an enum in inputs only.
type Colour string

const (
	Red  Colour = "red"
	Blue Colour = "blue"
)

// Text has a text form, by value.
type Text struct{ n int }

func (t Text) MarshalText() ([]byte, error) { return []byte("t" + strconv.Itoa(t.n)), nil }

func (t *Text) UnmarshalText(data []byte) error { t.n = len(data); return nil }

// Promoted has the form of what it embeds, and its own field is lost.
type Promoted struct {
	Text

	Lost int
}

// PtrText has a text form only where it is addressable.
type PtrText struct{ N int }

func (t *PtrText) MarshalText() ([]byte, error) { return []byte("p"), nil }

func (t *PtrText) UnmarshalText([]byte) error { return nil }

// WriteOnly is written as text, and read as a number.
type WriteOnly int8

func (WriteOnly) MarshalText() ([]byte, error) { return []byte("w"), nil }

// ReadOnly is read as text, and written as a number.
type ReadOnly int8

func (*ReadOnly) UnmarshalText([]byte) error { return nil }

// TextByte keeps a slice of it from being base64.
type TextByte byte

func (TextByte) MarshalText() ([]byte, error) { return []byte("b"), nil }

// Stated has a marshaler, and says what it does.
//
//toolvet:schema {"type": "array", "items": {"type": "string"}}
type Stated struct{ text string }

func (s Stated) MarshalJSON() ([]byte, error) { return json.Marshal(strings.Split(s.text, "")) }

func (s *Stated) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, new([]string)) }

// NeverZero is written under omitzero even when it is nil.
type NeverZero []int

func (NeverZero) IsZero() bool { return false }
