// Package kinds has the one table of the kinds of entry. It knows only the document, so that the registry can link it.
package kinds

import (
	"cmp"
	"maps"
	"slices"

	"github.com/toolvet/toolvet/manifest"
)

// A Kind says what an entry is. [Sections] has a row for each.
type Kind string

// The kinds of entry.
const (
	Agent    Kind = "agent"
	Tool     Kind = "tool"
	Graph    Kind = "graph"
	Prompt   Kind = "prompt"
	Resource Kind = "resource"
	Template Kind = "template"
	Server   Kind = "server" // it is an entry only if it has instructions
	// Completion is a server's handler of completions. It is checked, and has no section.
	Completion Kind = "completion"
)

// A Section is the part of the document that holds one kind of entry.
type Section struct {
	Kind    Kind
	Heading string
	// In returns the address of the section in a document.
	In func(*manifest.Document) *map[string]*manifest.Entry
	// List says how an MCP server lists the kind. It is empty if none does.
	List List
}

// A List is one of MCP's calls that list.
type List struct {
	// Capability is the one that a server states if it has the list, and Key is that of the items in the result.
	Method, Capability, Key string
}

// Sections is the one table of kinds, in the order of the document.
var Sections = []Section{
	{Agent, "Agents", func(d *manifest.Document) *entries { return &d.Agents }, List{}},
	{Tool, "Tools", func(d *manifest.Document) *entries { return &d.Tools }, List{"tools/list", "tools", "tools"}},
	{Graph, "Graphs", func(d *manifest.Document) *entries { return &d.Graphs }, List{}},
	{Prompt, "Prompts", func(d *manifest.Document) *entries { return &d.Prompts }, List{"prompts/list", "prompts", "prompts"}},
	{Resource, "Resources", func(d *manifest.Document) *entries { return &d.Resources }, List{"resources/list", "resources", "resources"}},
	{Template, "Resource templates", func(d *manifest.Document) *entries { return &d.ResourceTemplates },
		List{"resources/templates/list", "resources", "resourceTemplates"}},
	{Server, "Servers", func(d *manifest.Document) *entries { return &d.Servers }, List{}},
}

type entries = map[string]*manifest.Entry

// Key returns what an entry goes by in its section: its URI or template, or else its name.
func Key(e *manifest.Entry) string { return cmp.Or(e.URITemplate, e.URI, e.Name) }

// IsCallable reports whether a model calls entries of the kind, or an agent or a graph may name them.
func (k Kind) IsCallable() bool { return k == Agent || k == Tool || k == Graph }

// IsListed reports whether an MCP server has a call that lists entries of the kind.
func (k Kind) IsListed() bool { return k.Section().List.Method != "" }

// IsServed reports whether a client of an MCP server sees entries of the kind, in a list or as its instructions.
func (k Kind) IsServed() bool { return k.IsListed() || k == Server }

// HasURI reports whether entries of the kind go by a URI or a template.
func (k Kind) HasURI() bool { return k == Resource || k == Template }

// Section returns the row of a kind. It is empty for one that has none.
func (k Kind) Section() Section {
	if i := slices.IndexFunc(Sections, func(s Section) bool { return s.Kind == k }); i >= 0 {
		return Sections[i]
	}
	return Section{}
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
	if s := k.Section(); s.In != nil {
		return *s.In(doc)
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

// HasEffects reports whether the document says what the handlers of a kind do.
func (k Kind) HasEffects() bool { return k == Tool || k == Prompt || k.HasURI() }
