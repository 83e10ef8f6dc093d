// Package entry defines an agent, tool or graph as the checks see it: what the
// document says of it, together with where that came from.
package entry

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"

	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/schema"
	"github.com/toolvet/toolvet/internal/schema/problem"
	"github.com/toolvet/toolvet/manifest"
)

// An Entry is a marked function or a registration.
type Entry struct {
	manifest.Entry

	Kind      kinds.Kind
	Pos       token.Pos // where findings about the whole entry go
	Line, Col int       // within Source.File
	// Input and Output are nil unless the schema was derived from a type in this package's sight.
	Input, Output *schema.Result
	// State is the same for the state of a marked graph.
	State *schema.Result

	Account

	// For marked functions:
	Func     *types.Func
	Binding  *Binding    // nil if the function cannot be called
	InTest   bool        // checked, but never exported
	ToolsPos []token.Pos // of each of Tools
	EdgesPos []token.Pos // of each of Edges

	SignatureProblems []SignatureProblem

	// For registrations:
	Reason        string    // "" if the name is known, and else why it is not
	Handler       string    // the ID of the function that serves it
	Server        string    // the name that its MCP server gives itself, if that is known
	Earlier       *Entry    // a registration of the same name that it certainly overwrites
	Failures      []Failure // what the framework will fail on
	Foreign       bool      // it is written in a dependency, which the user cannot edit
	MCP           bool      // an MCP framework registers it; false for a marked function, however that is served
	Validated     bool      // the framework checks arguments against the input schema
	Defaulting    bool      // it also fills in the schema's defaults
	ExactCase     bool      // it decodes an argument only into a field whose key has the same case
	Concurrent    bool      // it may run several calls at once
	Partial       bool      // its input schema lacks parts that are not known
	Handwritten   bool      // its input schema is not derived from a type
	Indescribable bool      // the framework has no place for a description
	Incomplete    bool      // a graph that may yet be added to
	Dead          bool      // nothing refers to the function or variable that holds it
	NilHandler    bool      // it is registered with nil for its handler
	OpenHandler   bool      // a caller gives its handler
	Gaps          []Gap
	// Quoted lists the environment variables whose values are served as a part of the entry.
	Quoted []Quote
	// Rivals has the other templates that its server has whenever it has this one, and that it tries first.
	// With RivalsByChance, it tries them in any order.
	Rivals         []string
	RivalsByChance bool
	// Via has the call by which each of the user's packages leads to the registration. An ignore directive works there too.
	Via []Place
	// Setup is the number, from 1, of the entry's handler among those that the package has set up. It is 0 if there is none to call.
	Setup int
	// Behaviour is nil if the handler is not known. The handlers pass sets it.
	Behaviour *Behaviour
	// Lacking has, by path, the keywords of a partial input that are not known. "" stands for any.
	Lacking map[string][]string
	// Properties has, by path, where the properties of a handwritten input are written.
	Properties map[string]Spot
}

// A Quote is the value of an environment variable in the text of an entry.
type Quote struct {
	// Variable is its name, and Key the key of the document whose value has it.
	Variable, Key string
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
	// Unsupplied says that the registry cannot supply them.
	Unsupplied bool
}

// Marked reports whether a directive declares the entry.
func (e *Entry) Marked() bool { return e.Func != nil }

// ID returns what the entry goes by among those of its kind.
func (e *Entry) ID() string { return kinds.Key(&e.Entry) }

// AnswersTo reports whether a word is the entry's name, its URI or template, or one of its aliases.
func (e *Entry) AnswersTo(word string) bool {
	return e.Name == word || e.ID() == word || slices.Contains(e.Aliases, word)
}

// Label names the entry in a message.
func (e *Entry) Label() string {
	if e.Reason != "" {
		return fmt.Sprintf("%s in %s", e.Kind, e.Source.Function)
	}
	return Label(e.Kind, e.ID())
}

// Label names an entry of a kind in a message.
func Label(kind kinds.Kind, id string) string {
	if kind == kinds.Completion {
		return "the server's completion"
	}
	return fmt.Sprintf("%s %q", kind, id)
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

// Place returns where the entry is written.
func (e *Entry) Place() Place {
	return Place{Package: e.Source.Package, File: e.Source.File, Line: e.Line, Col: e.Col}
}

// ReadOnly reports whether the entry says that it changes nothing.
func (e *Entry) ReadOnly() bool {
	return e.Annotations != nil && e.Annotations.ReadOnlyHint != nil && *e.Annotations.ReadOnlyHint
}

// MayWriteNull reports whether the entry's output has a field whose nil its schema forbids.
func (e *Entry) MayWriteNull() bool {
	return e.Output != nil && slices.ContainsFunc(e.Output.Problems, func(p schema.Problem) bool { _, is := p.Code.(problem.NilAsNull); return is })
}
