// Package entry defines an agent, tool or graph as the checks see it: what the
// document says of it, together with where that came from.
package entry

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"

	"github.com/toolvet/toolvet/internal/schema"
	"github.com/toolvet/toolvet/manifest"
)

// A Kind is agent, tool or graph.
type Kind string

// The kinds of entry.
const (
	Agent Kind = "agent"
	Tool  Kind = "tool"
	Graph Kind = "graph"
)

// An Entry is a marked function or a registration.
type Entry struct {
	manifest.Entry

	Kind      Kind      // empty if the entry exists only for Raises
	Pos       token.Pos // where findings about the whole entry go
	Line, Col int       // within Source.File
	// Input and Output are nil unless the schema was derived from a type in this package's sight.
	Input, Output *schema.Result
	// State is the same for the state of a marked graph.
	State *schema.Result

	// Key identifies the entry, for another's Replaces.
	Key string

	// For marked functions:
	Func     *types.Func
	Binding  *Binding    // nil if the function cannot be called
	InTest   bool        // checked, but never exported
	ToolsPos []token.Pos // of each of Tools
	EdgesPos []token.Pos // of each of Edges

	SignatureProblems []SignatureProblem

	// For registrations:
	Reason        string    // why the name is not known, if it is not
	Replaces      []string  // the keys of lesser accounts of the same registration
	Handler       string    // the ID of the function that serves it
	Earlier       *Entry    // a registration of the same name that it certainly overwrites
	Failures      []Failure // what the framework will fail on
	Foreign       bool      // it is written in another package, which has checked what it could
	MCP           bool      // it is served over MCP
	Handwritten   bool      // its input schema is not derived from a type
	Indescribable bool      // the framework has no place for a description
	Incomplete    bool      // a graph that may yet be added to
	Raises        []string  // conditions that hold for the whole program
	Doubts        []Doubt
	// PropertyPos has, by path, where the properties of a handwritten input are written, if in this package.
	PropertyPos map[string]token.Pos
}

// A Doubt says that a key of an entry is unresolved if any entry of the program raises a condition.
type Doubt struct {
	If  string `json:"if"`
	Key string `json:"key"`
}

// Settle lists as unresolved each key of an entry whose doubt has been raised.
func Settle(e *manifest.Entry, doubts []Doubt, raised map[string]bool) {
	for _, doubt := range doubts {
		if raised[doubt.If] && !slices.Contains(e.Unresolved, doubt.Key) {
			e.Unresolved = slices.Sorted(slices.Values(append(e.Unresolved, doubt.Key)))
		}
	}
}

// A Binding says how arguments reach a marked function, and results leave it.
type Binding struct {
	// Params has the property name of each parameter that is an argument; it is nil if one parameter is the whole object.
	Params []string
	// Results has the property name of each result, if there are several.
	Results []string
	// Input is the type to decode into for a parameter of interface type.
	Input types.Type
	// Protocol says that the function takes or returns types that only a framework can supply.
	Protocol bool
}

// Marked reports whether a directive declares the entry.
func (e *Entry) Marked() bool { return e.Func != nil }

// Label names the entry in a message.
func (e *Entry) Label() string {
	if e.Reason != "" {
		return fmt.Sprintf("%s in %s", e.Kind, e.Source.Function)
	}
	return fmt.Sprintf("%s %q", e.Kind, e.Name)
}

// Known reports whether a key of the entry is resolved.
func (e *Entry) Known(key string) bool { return !slices.Contains(e.Unresolved, key) }

// Results returns those of Input and Output that are there.
func (e *Entry) Results() []*schema.Result {
	return slices.DeleteFunc([]*schema.Result{e.Input, e.Output}, func(r *schema.Result) bool { return r == nil })
}

// AllResults is like [Entry.Results], with State too.
func (e *Entry) AllResults() []*schema.Result {
	if e.State == nil {
		return e.Results()
	}
	return append(e.Results(), e.State)
}
