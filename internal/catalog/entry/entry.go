// Package entry defines an entry, such as a tool, a prompt or an agent, as the checks see it: what the document says of
// it, together with where it is declared and how its framework treats it.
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

// An Entry is a marked function, which a //toolvet: directive declares, or a registration, which the program makes
// through a framework. The schemas pass makes the first kind, and the registrations pass the second.
type Entry struct {
	manifest.Entry

	Kind      kinds.Kind
	Pos       token.Pos // where findings about the whole entry go
	Line, Col int       // within Source.File
	// Input and Output are the schemas with the Go fields that they come from. Each is nil unless the schema was
	// derived from a Go type that this package can see.
	Input, Output *schema.Result
	// State is the same for the type of a marked graph's state.
	State *schema.Result

	Account

	// For marked functions:
	Func     *types.Func
	Binding  *Binding    // nil if the function cannot be called
	InTest   bool        // checked, but never exported
	ToolsPos []token.Pos // the position of each name in Tools
	EdgesPos []token.Pos // the position of each edge in Edges

	// SignatureProblems has the reasons why a marked function cannot be called with JSON.
	SignatureProblems []SignatureProblem

	// For registrations:
	Reason             string    // "" if the name is known, and else why it is not
	Handler            string    // the ID of the function that serves it
	Server             string    // the name that its MCP server gives itself, if that is known
	Overwrites         *Entry    // an earlier registration of the same name, which this one certainly overwrites
	Failures           []Failure // what the framework will fail on
	Foreign            bool      // it is written in a dependency, which the user cannot edit
	MCP                bool      // an MCP framework registers it; always false for a marked function
	Validated          bool      // the framework checks arguments against the input schema
	Defaulting         bool      // the framework fills in the schema's defaults for absent arguments
	ExactCase          bool      // the framework matches arguments with fields case-sensitively
	Concurrent         bool      // the framework may run several calls of the handler at once
	Partial            bool      // its input schema lacks parts that are not known
	Handwritten        bool      // its input schema is not derived from a type
	NoDescriptionField bool      // the framework has no place for a description
	Incomplete         bool      // it is a graph to which more nodes or edges may yet be added
	Dead               bool      // nothing refers to the function or variable that holds it
	NilHandler         bool      // it is registered with nil for its handler
	OpenHandler        bool      // its handler comes from a parameter of the root, so only a caller knows it
	// Gaps has each thing about the entry that could not be read.
	Gaps []Gap
	// ExposedVariables lists the environment variables whose values are served as a part of the entry.
	ExposedVariables []EnvReference
	// ShadowedBy has, for a template, the other URI templates that its server always has along with it, and tries before
	// it. RivalsByChance says that the server tries templates in no fixed order, so that any of them may come first.
	ShadowedBy     []string
	RivalsByChance bool
	// CallChain has, for each of the user's packages on the call stack of the registration, its innermost call there. An
	// ignore directive at one of these places applies to the entry too.
	CallChain []Place
	// SetupNumber is 1 plus the index, in the Setups of track.Found, of the snapshot of the entry's handler and its
	// server. It is 0 if there is no handler to call.
	SetupNumber int
	// Behaviour is what the handler does, or nil if the handler is not known. The calls pass sets it.
	Behaviour *Behaviour
	// UnknownKeywords has the keywords of a Partial input schema whose values are not known, by the path of the subschema that
	// they are in. The keyword "" means that any keyword there may be unknown. See [Entry.Knows].
	UnknownKeywords map[string][]string
	// PropertySpots has, by path, the source position of each property of a Handwritten input schema.
	PropertySpots map[string]Spot
}

// An EnvReference says that the value of an environment variable is a part of an entry's text.
type EnvReference struct {
	// Variable is the name of the environment variable. Key is the entry's key in the document, such as "description",
	// whose text has the value.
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
	// UsesProtocolTypes says that the function takes or returns types that only a framework can supply.
	UsesProtocolTypes bool
	// RegistryCannotCall says that toolvet's own registry cannot supply those types, and so cannot call the function.
	RegistryCannotCall bool
}

// Marked reports whether a directive declares the entry.
func (e *Entry) Marked() bool { return e.Func != nil }

// ID returns the key of the entry among those of its kind in the document, such as a tool's name or a resource's URI.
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

// Known reports whether the value of one of the entry's keys in the document, such as "description", could be
// determined.
func (e *Entry) Known(key string) bool { return !slices.Contains(e.Unresolved, key) }

// Results returns Input and Output, leaving out any that is nil.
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

// ReadOnly reports whether the entry has the annotation readOnlyHint, set to true.
func (e *Entry) ReadOnly() bool {
	return e.Annotations != nil && e.Annotations.ReadOnlyHint != nil && *e.Annotations.ReadOnlyHint
}

// MayWriteNull reports whether the entry's output type has a field that is encoded as null when it is nil, although the
// schema forbids null there.
func (e *Entry) MayWriteNull() bool {
	return e.Output != nil && slices.ContainsFunc(e.Output.Problems, func(p schema.Problem) bool { _, is := p.Code.(problem.NilAsNull); return is })
}
