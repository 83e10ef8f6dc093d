// Package kinds has the one table of the kinds of entry. It knows only the document, so that the registry can link it.
package kinds

import (
	"maps"
	"slices"

	"github.com/toolvet/toolvet/manifest"
)

// A Kind says what an entry is. [Sections] has a row for each.
type Kind string

// The kinds of entry.
const (
	Agent Kind = "agent"
	Tool  Kind = "tool"
	Graph Kind = "graph"
)

// A Section is the part of the document that holds one kind of entry.
type Section struct {
	Kind    Kind
	Heading string
	// In returns the address of the section in a document.
	In func(*manifest.Document) *map[string]*manifest.Entry
}

// Sections is the one table of kinds, in the order of the document.
var Sections = []Section{
	{Agent, "Agents", func(d *manifest.Document) *map[string]*manifest.Entry { return &d.Agents }},
	{Tool, "Tools", func(d *manifest.Document) *map[string]*manifest.Entry { return &d.Tools }},
	{Graph, "Graphs", func(d *manifest.Document) *map[string]*manifest.Entry { return &d.Graphs }},
}

// Sorted returns the section's entries in a document, sorted by their keys.
func (s Section) Sorted(doc *manifest.Document) (list []*manifest.Entry) {
	for _, key := range slices.Sorted(maps.Keys(*s.In(doc))) {
		list = append(list, (*s.In(doc))[key])
	}
	return list
}

// In returns the entries of a kind in a document, by their keys, or nil if there is no such kind.
func (k Kind) In(doc *manifest.Document) map[string]*manifest.Entry {
	for _, s := range Sections {
		if s.Kind == k {
			return *s.In(doc)
		}
	}
	return nil
}

// NewDocument returns a document whose sections are ready to be added to.
func NewDocument() *manifest.Document {
	doc := &manifest.Document{Version: manifest.Version}
	for _, s := range Sections {
		*s.In(doc) = make(map[string]*manifest.Entry)
	}
	return doc
}

// All returns a document's entries, section by section, less their variants.
func All(doc *manifest.Document) (list []*manifest.Entry) {
	for _, s := range Sections {
		list = append(list, s.Sorted(doc)...)
	}
	return list
}
