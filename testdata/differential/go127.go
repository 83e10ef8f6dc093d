//go:build go1.27

package main

import "encoding/json/jsontext"

// These types have only the methods that Go 1.27 has begun to call.

// Appended is written as text, and read as a number.
type Appended int8

func (Appended) AppendText(b []byte) ([]byte, error) { return append(b, 'a'), nil }

// Streamed says what it does.
//
//toolvet:schema {"type": "string"}
type Streamed struct{ N int }

func (Streamed) MarshalJSONTo(enc *jsontext.Encoder) error { return enc.WriteToken(jsontext.String("s")) }

func (*Streamed) UnmarshalJSONFrom(dec *jsontext.Decoder) error { return dec.SkipValue() }

// PromotedStream has the form of what it embeds.
type PromotedStream struct {
	Streamed

	Lost int
}

// Flattened has the fields of a struct that only its tag embeds.
type Flattened struct {
	Own   bool
	Inner Pair[string, int] `json:",embed"`
}
