// Package api has types whose comments reach their users through facts.
package api

import "example.com/suite/documents/markers/api/base"

// A Request asks for something.
type Request struct {
	// Topic is what it is about.
	// +optional
	Topic  string      `json:"topic,omitempty"`
	Colour base.Colour `json:"colour"`
	Size   Size        `json:"size"`
}

// Size has the fields of a type from another package.
type Size base.Size

// Page is generic.
type Page[T any] struct {
	Items []T `json:"items"` // one page of them
	Inner struct {
		Cursor string `json:"cursor"` // where to go on
	} `json:"inner"`
}

// Level is an enum in outputs too.
//
//toolvet:enum
type Level int

const (
	Low Level = iota + 1 // hardly any
	High
)
