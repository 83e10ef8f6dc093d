// Package manifest is the document that toolvet exports, as Go types: it reads
// one, writes one, and looks entries up.
package manifest

import (
	"encoding/json"
	"maps"
	"slices"
)

// Version is the version of the format that this package writes.
const Version = 1

// A Document describes the agents, tools and graphs of a program, and the rest of what its MCP servers list.
type Document struct {
	// Version is the version of the format.
	Version int `json:"version"`
	// Agents holds the agents, by name.
	Agents map[string]*Entry `json:"agents"`
	// Tools holds the tools, by name.
	Tools map[string]*Entry `json:"tools"`
	// Graphs holds the graphs, by name.
	Graphs map[string]*Entry `json:"graphs"`
	// Prompts holds the prompts, by name.
	Prompts map[string]*Entry `json:"prompts,omitempty"`
	// Resources holds the resources, by URI.
	Resources map[string]*Entry `json:"resources,omitempty"`
	// ResourceTemplates holds the templates of resources, by their text.
	ResourceTemplates map[string]*Entry `json:"resource_templates,omitempty"`
	// Servers holds the servers that have instructions, by name.
	Servers map[string]*Entry `json:"servers,omitempty"`
	// Unresolved lists the registrations whose name is not known from source.
	Unresolved []Unresolved `json:"unresolved,omitempty"`
}

// An Entry is one agent, tool, graph, prompt, resource, template or server.
type Entry struct {
	// URI is that of a resource.
	URI string `json:"uri,omitempty"`
	// URITemplate is that of a template, in the syntax of RFC 6570.
	URITemplate string `json:"uri_template,omitempty"`
	// Name is what a model calls it by.
	Name string `json:"name"`
	// Title is a name for people.
	Title string `json:"title,omitempty"`
	// Description tells a model what it does.
	Description string `json:"description"`
	// Instructions tell a model how to use a server.
	Instructions string `json:"instructions,omitempty"`
	// Arguments lists those of a prompt.
	Arguments []Argument `json:"arguments,omitempty"`
	// MIMEType is the media type of a resource, or of all those of a template.
	MIMEType string `json:"mime_type,omitempty"`
	// Size is that of a resource in bytes, if it is stated.
	Size *int64 `json:"size,omitempty"`
	// InputSchema is the JSON Schema of the arguments, or null.
	InputSchema json.RawMessage `json:"input_schema"`
	// OutputSchema is the JSON Schema of the result, or null if there is none.
	OutputSchema json.RawMessage `json:"output_schema"`
	// StateSchema is the JSON Schema of the state that a graph's nodes share.
	StateSchema json.RawMessage `json:"state_schema,omitempty"`
	// Async says that the result arrives later.
	Async bool `json:"async,omitempty"`
	// Stream says that the result is a sequence. The output schema is that of one item.
	Stream bool `json:"stream,omitempty"`
	// Annotations holds MCP's hints about behaviour.
	Annotations *Annotations `json:"annotations,omitempty"`
	// Meta is the _meta object that an MCP server lists for a tool.
	Meta json.RawMessage `json:"_meta,omitempty"`
	// Icons is the array of icons that it lists.
	Icons json.RawMessage `json:"icons,omitempty"`
	// Execution is the object in which it says whether the tool runs as a task.
	Execution json.RawMessage `json:"execution,omitempty"`
	// DeferLoading says that a client may load the tool only when it is searched for.
	DeferLoading bool `json:"defer_loading,omitempty"`
	// Strict says that the framework asks the provider to hold the model to the input schema.
	Strict bool `json:"strict,omitempty"`
	// Deprecated says that the function's comment advises against its use.
	Deprecated bool `json:"deprecated,omitempty"`
	// Aliases lists earlier names, which the registry still answers to.
	Aliases []string `json:"aliases,omitempty"`
	// Tools names the tools that an agent uses.
	Tools []string `json:"tools,omitempty"`
	// Nodes lists a graph's nodes.
	Nodes []Node `json:"nodes,omitempty"`
	// Edges lists a graph's edges.
	Edges []Edge `json:"edges,omitempty"`
	// Effects lists what its handler does to the world, in a document that was exported with -effects.
	// It is nil in any other. If the list may be incomplete, Unresolved has "effects".
	Effects []Effect `json:"effects,omitzero"`
	// Metadata holds the values of meta directives.
	Metadata map[string]json.RawMessage `json:"metadata"`
	// Source says where it is declared.
	Source Source `json:"source"`
	// Unresolved names the keys of this entry whose value is not known from source.
	Unresolved []string `json:"unresolved,omitempty"`
	// Defaulted names the keys that hold the default of a translation or a setting.
	Defaulted []string `json:"defaulted,omitempty"`
	// Unconfirmed says that the tool is seen built, but not seen to reach a server or a request.
	// It may be edited, renamed or never served.
	Unconfirmed bool `json:"unconfirmed,omitempty"`
	// Variants holds further registrations of the same name.
	Variants []*Entry `json:"variants,omitempty"`
}

// An Argument is one argument of a prompt. Its value is a string.
type Argument struct {
	// Name is its key in a request.
	Name string `json:"name"`
	// Title is a name for people.
	Title string `json:"title,omitempty"`
	// Description says what it is for.
	Description string `json:"description,omitempty"`
	// Required says that a request must have it.
	Required bool `json:"required,omitempty"`
}

// An Effect is one thing that a handler does to the world.
type Effect struct {
	// Kind is http, command, sql, read, write, or network for any other connection.
	Kind string `json:"kind"`
	// Method is that of an HTTP request, if it is known.
	Method string `json:"method,omitempty"`
	// Target is the URL without its query, the command, the statement, the path or the address.
	// In it, {name} stands for an argument, and {} for text that is not known.
	Target string `json:"target"`
	// Arguments names all that reach the effect: in its target, its query, a header, its body or a parameter.
	Arguments []string `json:"arguments,omitempty"`
}

// Annotations are MCP's hints about a tool or a resource. A nil hint is not stated.
type Annotations struct {
	// Title is a name for people.
	Title string `json:"title,omitempty"`
	// ReadOnlyHint says that the tool changes nothing.
	ReadOnlyHint *bool `json:"readOnlyHint,omitempty"`
	// DestructiveHint says that the tool may destroy data.
	DestructiveHint *bool `json:"destructiveHint,omitempty"`
	// IdempotentHint says that repeating a call has no further effect.
	IdempotentHint *bool `json:"idempotentHint,omitempty"`
	// OpenWorldHint says that the tool reaches outside a closed domain.
	OpenWorldHint *bool `json:"openWorldHint,omitempty"`
	// Audience lists the roles that a resource is for.
	Audience *[]string `json:"audience,omitempty"`
	// Priority says how much a resource matters, from 0 to 1.
	Priority *float64 `json:"priority,omitempty"`
	// LastModified says when a resource last changed.
	LastModified string `json:"lastModified,omitempty"`
}

// Source is the place of a declaration.
type Source struct {
	// Package is the import path.
	Package string `json:"package"`
	// Function is the marked function, or the function or variable that holds the registration.
	Function string `json:"function"`
	// File is the file's name within the package.
	File string `json:"file"`
	// Framework names the library that serves the entry. Marked functions have none.
	Framework string `json:"framework,omitempty"`
}

// The names of the two ends of every graph.
const (
	Start = "__start__"
	End   = "__end__"
)

// A Node is one step of a graph.
type Node struct {
	// ID is unique within the graph.
	ID string `json:"id"`
	// Kind is start, end, agent, tool, graph, or a framework's own kind of node.
	Kind string `json:"kind"`
}

// An Edge joins two nodes of a graph.
type Edge struct {
	// Source is the ID of the node that the edge leaves.
	Source string `json:"source"`
	// Target is the ID of the node that the edge enters.
	Target string `json:"target"`
	// Conditional says that the edge is not always taken.
	Conditional bool `json:"conditional,omitempty"`
	// Label says when a conditional edge is taken.
	Label string `json:"label,omitempty"`
}

// Unresolved is a registration whose name is not known from source.
type Unresolved struct {
	// Kind is agent, tool, graph, prompt, resource, template or server.
	Kind string `json:"kind"`
	// Source says where it is registered.
	Source Source `json:"source"`
	// Reason says why the name is not known.
	Reason string `json:"reason"`
}

// AllAgents returns the agents, sorted by name.
func (d *Document) AllAgents() []*Entry { return sorted(d.Agents) }

// AllTools returns the tools, sorted by name.
func (d *Document) AllTools() []*Entry { return sorted(d.Tools) }

// AllGraphs returns the graphs, sorted by name.
func (d *Document) AllGraphs() []*Entry { return sorted(d.Graphs) }

// Lookup returns the tool of the given name, or else the agent, or else the graph.
func (d *Document) Lookup(name string) (*Entry, bool) {
	for _, entries := range []map[string]*Entry{d.Tools, d.Agents, d.Graphs} {
		if entry, ok := entries[name]; ok {
			return entry, true
		}
	}
	return nil, false
}

// Package returns the part of d that the package with the given import path
// declares. The result shares its entries with d.
func (d *Document) Package(path string) *Document {
	keep := func(entries map[string]*Entry) map[string]*Entry {
		kept := make(map[string]*Entry)
		for name, entry := range entries {
			all := append([]*Entry{entry}, entry.Variants...)
			if i := slices.IndexFunc(all, func(e *Entry) bool { return e.Source.Package == path }); i >= 0 {
				kept[name] = all[i]
			}
		}
		return kept
	}
	part := &Document{
		Version: d.Version, Agents: keep(d.Agents), Tools: keep(d.Tools), Graphs: keep(d.Graphs),
		Prompts: keep(d.Prompts), Resources: keep(d.Resources), ResourceTemplates: keep(d.ResourceTemplates), Servers: keep(d.Servers),
	}
	for _, u := range d.Unresolved {
		if u.Source.Package == path {
			part.Unresolved = append(part.Unresolved, u)
		}
	}
	return part
}

func sorted(entries map[string]*Entry) []*Entry {
	list := make([]*Entry, 0, len(entries))
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		list = append(list, entries[name])
	}
	return list
}
