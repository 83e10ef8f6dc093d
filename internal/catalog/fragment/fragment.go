// Package fragment holds each package's share of the document, in a form that
// both facts and go vet's JSON stream can carry, and merges the shares.
package fragment

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/jsontree"
	"github.com/toolvet/toolvet/manifest"
)

// A Fragment is what one package declares.
type Fragment struct {
	Package string    `json:"package"`
	Records []*Record `json:"records,omitempty"`
	// Errors are the faults that would make a marked entry wrong.
	Errors []Error `json:"errors,omitempty"`
}

// A Place is a position that means the same on every machine.
type Place struct {
	Package string `json:"package"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	Col     int    `json:"col"`
}

func (p Place) String() string { return fmt.Sprintf("%s/%s:%d:%d", p.Package, p.File, p.Line, p.Col) }

// Compare orders places by package, file, line and column.
func (p Place) Compare(q Place) int {
	return cmp.Or(cmp.Compare(p.Package, q.Package), cmp.Compare(p.File, q.File), cmp.Compare(p.Line, q.Line), cmp.Compare(p.Col, q.Col))
}

// An Error is a finding that stops the export.
type Error struct {
	Place   Place  `json:"place"`
	Check   string `json:"check"`
	Message string `json:"message"`
}

func (e Error) Error() string { return fmt.Sprintf("%s: %s (%s)", e.Place, e.Message, e.Check) }

// A Record is an entry. The fields that are not explained here are those of [entry.Entry].
type Record struct {
	Kind   entry.Kind `json:"kind"`
	Name   string     `json:"name"`
	Marked bool       `json:"marked,omitempty"`
	Place  Place      `json:"place"`
	// Entry is the JSON of a [manifest.Entry], which gob would not keep: it
	// orders maps at random, and takes a pointer to false for nil.
	Entry json.RawMessage `json:"entry"`

	Key      string        `json:"key"`
	Replaces []string      `json:"replaces,omitempty"`
	Reason   string        `json:"reason,omitempty"`
	Handler  string        `json:"handler,omitempty"`
	Raises   []string      `json:"raises,omitempty"`
	Doubts   []entry.Doubt `json:"doubts,omitempty"`
}

// NewRecord returns the record of an entry.
func NewRecord(e *entry.Entry) (*Record, error) {
	data, err := jsontree.Encode(&e.Entry, 0)
	if err != nil {
		return nil, fmt.Errorf("encoding %s: %w", e.Label(), err)
	}
	return &Record{
		Kind: e.Kind, Name: e.Name, Marked: e.Marked(), Place: PlaceOf(e), Entry: data[:len(data)-1],
		Key: e.Key, Replaces: e.Replaces, Reason: e.Reason, Handler: e.Handler, Raises: e.Raises, Doubts: e.Doubts,
	}, nil
}

// PlaceOf returns where an entry is written.
func PlaceOf(e *entry.Entry) Place { return Place{e.Source.Package, e.Source.File, e.Line, e.Col} }

// Decode returns the record's entry in the document.
func (r *Record) Decode() (*manifest.Entry, error) {
	var e manifest.Entry
	if err := json.Unmarshal(r.Entry, &e); err != nil {
		return nil, fmt.Errorf("decoding %s %q: %w", r.Kind, r.Name, err)
	}
	if e.Metadata == nil {
		e.Metadata = map[string]json.RawMessage{}
	}
	for _, schema := range []*json.RawMessage{&e.InputSchema, &e.OutputSchema} {
		if string(*schema) == "null" {
			*schema = nil
		}
	}
	return &e, nil
}

// A Package is all that is known of one package, for the checks.
type Package struct {
	Entries []*entry.Entry
	Ignores []finding.Ignore
	// MarkerFindings are the faults of directives, which are found as they are read.
	MarkerFindings []finding.Finding

	// The final pass fills in the rest.

	Own *Fragment
	// Imports holds, by import path, the fragments that each direct import brings.
	Imports map[string][]*Fragment
	// Inherited holds, once each, those of them that belong in this package's document.
	Inherited []*Fragment
	// Nodes holds, by name, what the nodes of this package's marked graphs stand for.
	Nodes map[string]*Record
	// UnknownNodes are the faults of edges whose node is not among Nodes.
	UnknownNodes []finding.Finding
}
