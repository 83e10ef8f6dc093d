// Package fragment holds each package's share of the document, in a form that both facts and go vet's JSON stream can
// carry, and merges the shares.
//
// The export pass makes a [Fragment] for each package, with a [Record] for each account of an entry. [Records] picks
// the best accounts among all fragments, and [Merge] builds the document from them.
package fragment

import (
	"encoding/json"
	"fmt"
	"go/token"
	"slices"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/support/jsontree"
	"github.com/toolvet/toolvet/manifest"
)

// A Fragment is what one package declares.
type Fragment struct {
	Package string    `json:"package"`
	Records []*Record `json:"records,omitempty"`
	// Module is the path of the package's module.
	Module string `json:"module,omitempty"`
	// Command says that it is a main package.
	Command bool `json:"command,omitempty"`
	// ReevaluatedRoots has the IDs of the roots that this package has evaluated again, from one of their callers. Its accounts
	// may replace theirs. See [entry.Best].
	ReevaluatedRoots []string `json:"covers,omitempty"`
	// CalledExports has the IDs of the exported functions that lead to a framework, and that this package may call. [Partition]
	// uses it to find the entries that no command serves.
	CalledExports []string `json:"calls,omitempty"`
	// EditedImports names the imported packages to which this one may pass a server that edits or hides tools. Each element is
	// a result of [entry.Edit].
	EditedImports []string `json:"edits,omitempty"`
	// Errors are the faults that would make a marked entry wrong.
	Errors []Error `json:"errors,omitempty"`
}

// A Place is a position that means the same in every process. See [entry.Place].
type Place = entry.Place

// An Error is a finding that stops the export.
type Error struct {
	Place   Place  `json:"place"`
	Check   string `json:"check"`
	Message string `json:"message"`
}

func (e Error) Error() string { return fmt.Sprintf("%s: %s (%s)", e.Place, e.Message, e.Check) }

// A Record is one account of an entry, in a form that facts and JSON can carry. It is not related to handling.Record.
// The fields that are not explained here are copied from [entry.Entry].
type Record struct {
	Kind   kinds.Kind `json:"kind"`
	Name   string     `json:"name"` // the result of [entry.Entry.ID]
	Marked bool       `json:"marked,omitempty"`
	Place  Place      `json:"place"`
	// Entry is the JSON of a [manifest.Entry]. The struct itself would not survive gob, which encodes facts: gob writes
	// maps in random order, and turns a pointer to false into nil.
	Entry json.RawMessage `json:"entry"`

	entry.Account

	Reason  string      `json:"reason,omitempty"`
	Handler string      `json:"handler,omitempty"`
	Server  string      `json:"server,omitempty"`
	Gaps    []entry.Gap `json:"gaps,omitempty"`

	Behaviour *entry.Behaviour `json:"behaviour,omitempty"`
}

// NewRecord returns the record of an entry.
func NewRecord(e *entry.Entry) (*Record, error) {
	data, err := jsontree.Encode(&e.Entry, 0)
	if err != nil {
		return nil, fmt.Errorf("encoding %s: %w", e.Label(), err)
	}
	gaps := slices.Clone(e.Gaps)
	for i := range gaps {
		gaps[i].Pos = token.NoPos // it means nothing in another process
	}
	return &Record{
		Kind: e.Kind, Name: e.ID(), Marked: e.Marked(), Place: e.Place(), Entry: data[:len(data)-1],
		Account: e.Account, Reason: e.Reason, Handler: e.Handler, Server: e.Server, Gaps: gaps, Behaviour: e.Behaviour,
	}, nil
}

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

// A Package is all that is known of one package, for the checks. The schemas pass makes it, and the calls and export
// passes each return a copy with more in it.
type Package struct {
	Entries []*entry.Entry
	// ReevaluatedRoots, CalledExports and EditedImports are copied into the fields of the same names in the package's [Fragment].
	ReevaluatedRoots, CalledExports, EditedImports []string
	Ignores                                        []finding.Ignore
	Neighbours                                     []finding.Neighbour
	// Prints lists the writes to standard output that come before a server starts to serve on it.
	Prints []entry.Print
	// MarkerFindings are the faults of directives, which are found as they are read.
	MarkerFindings []finding.Finding

	// The export pass fills in the remaining fields.

	// Own is the package's own fragment.
	Own *Fragment
	// Imports holds, by import path, the fragments in the fact of each direct import: its own and those that it has
	// inherited.
	Imports map[string][]*Fragment
	// Inherited holds, once each, the fragments in Imports that belong in this package's document. They come from the
	// imports that are in the same module or in the user's own code, other than imports that only tests have.
	Inherited []*Fragment
	// Nodes holds, by name, the tools, agents and graphs that a node of one of this package's marked graphs may refer
	// to.
	Nodes map[string]*Record
	// UnknownNodes has a finding for each edge that names a node which is not among Nodes.
	UnknownNodes []finding.Finding
}

// Label names the record in a message.
func (r *Record) Label() string {
	if r.Reason != "" {
		return fmt.Sprintf("a %s", r.Kind)
	}
	return entry.Label(r.Kind, r.Name)
}

// BehaviourOf returns the union of the effects and the unread calls of some records of one entry. The result is
// complete only if each of them is. It is nil if none of the records has a behaviour.
func BehaviourOf(records []*Record) *entry.Behaviour {
	all, isSeen := &entry.Behaviour{IsComplete: true}, false
	for _, r := range records {
		all.IsComplete = all.IsComplete && r.Behaviour != nil && r.Behaviour.IsComplete
		if r.Behaviour == nil {
			continue
		}
		isSeen, all.Unread = true, slices.Compact(slices.Sorted(slices.Values(append(all.Unread, r.Behaviour.Unread...))))
		for _, e := range r.Behaviour.Effects {
			all.Effects = entry.AddEffect(all.Effects, e)
		}
	}
	if !isSeen {
		return nil
	}
	return all
}

// CountUnreadHandlers counts the entries whose handlers have a gap.
func CountUnreadHandlers(records []*Record) int {
	labels := make(map[string]bool)
	for _, r := range records {
		if slices.ContainsFunc(r.Gaps, func(g entry.Gap) bool { return g.Key == entry.Handler }) {
			labels[r.Label()] = true
		}
	}
	return len(labels)
}
