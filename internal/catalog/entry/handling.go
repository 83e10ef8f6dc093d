package entry

import (
	"go/token"

	"github.com/toolvet/toolvet/internal/effect"
	"github.com/toolvet/toolvet/internal/gosrc/source"
)

// A Handling is what a handler was seen to do.
type Handling struct {
	// Reads has each place where it asks for a declared property.
	Reads []Read
	// Queries has each place where it asks for a parameter of the query in the URI that is read.
	Queries  []Query
	Problems []HandlerProblem
	Splices  []Splice
	// RawErrors has the places where it returns an error that becomes one of JSON-RPC.
	RawErrors []RawError
	// Succeeds says that some call may succeed, so that the handler is more than a stub.
	Succeeds bool
	// Mutation is a change to the world that every successful call makes. It is looked for only in a read-only tool.
	Mutation *Effect
	// Conflicts has what it does that some transports do not allow.
	Conflicts []Conflict
	Footprint *Footprint
	// Gap says why it was not read to its end, or is nil.
	Gap *Gap
}

// A Place is a position that means the same on every machine.
type Place = source.Place

// A Spot is a place in any package, with the nearest position to it in the package under analysis.
type Spot struct {
	Place Place
	Pos   token.Pos
}

// A Read is a handler's asking for an argument.
type Read struct {
	Key   string
	Place Place
}

// A Query is a handler's asking for a parameter of a URI's query.
type Query struct {
	Spot
	Key string
}

// An Effect is a call that acts on the world.
type Effect struct {
	Spot
	// What names the call, as in "calls os.Remove".
	What string
	// Path has the functions that lead to it, outermost first.
	Path []string
}

// A Conflict is an effect that is at odds with a transport.
type Conflict struct {
	Effect
	Kind ConflictKind
	// Entry is the label of the entry whose handler has the effect. It is empty for one on the way to serving.
	Entry string
}

// A ConflictKind says what kind of [Conflict] it is.
type ConflictKind uint8

// The kinds of conflict.
const (
	Prints           ConflictKind = iota // it writes to standard output
	Elicits                              // it sends the client a request, which revision 2026-07-28 does not allow
	ElicitsAndGoesOn                     // and does its work all the same if that fails
)

// A RawError is a return statement that gives an error to a framework which does not make a result of it.
type RawError struct {
	Spot
	// InHandler says that the statement is a handler's own, so that no caller looks at the error.
	InHandler bool
}

// A Splice is an argument that is put into constant syntax with nothing to escape or confine it. The injection check words it.
type Splice struct {
	Spot   // of the operand
	Key    string
	Syntax Syntax
	// Path has the functions that lead to the splice, outermost first, and Sink names the call that is given the text.
	Path []string
	Sink string
	// Operand says what the operand is: [PlainString], [NamedString], [AnyValue], or "" if no expression of the user's is one.
	Operand string
}

// The kinds of operand of a [Splice].
const (
	PlainString = "string"
	NamedString = "named"
	AnyValue    = "any"
)

// A Syntax is what an argument may be spliced into.
type Syntax uint8

// The kinds of syntax.
const (
	URLPath Syntax = iota
	URLQuery
	SQL
	Shell
	Script
	FilePath
)

// A Footprint is all that a handler is seen to do to the world.
type Footprint struct {
	Actions []Action `json:"actions,omitempty"`
	// Packages has, sorted, those of other modules that it uses, and whose code is not read.
	Packages []string `json:"packages,omitempty"`
	// Mentions has the words that a prompt's messages call tools. See [ToolsNamedIn].
	Mentions []string `json:"mentions,omitempty"`
}

// An Action is one kind of effect, with the arguments that are its whole command, path, URL or query.
type Action struct {
	Kind         effect.Kind `json:"kind"`
	ControlledBy []string    `json:"controlled_by,omitempty"`
}

// A HandlerProblem is a disagreement between a handler and its tool. The handler check words it.
type HandlerProblem struct {
	Spot

	Code HandlerCode
	Key  string // the argument, or the path of a property of the result
	// Have is the handler's type or value, and Want the schema's.
	Have, Want string
	// Elsewhere says that the handler only calls the code at fault, which is in another package than its own.
	Elsewhere bool
}

// A HandlerCode says what kind of [HandlerProblem] it is.
type HandlerCode uint8

// The problems of handlers.
const (
	Undeclared        HandlerCode = iota // it reads an argument that the schema lacks
	UndeclaredNeeded                     // and fails without it
	NeverRead                            // it does not read a property
	WrongType                            // it takes an argument only as a type that the schema rules out
	ImpossibleType                       // or as one that decoded JSON never has
	WrongFieldType                       // it binds an argument to a field that cannot hold it
	ExponentFormat                       // it prints a whole number that is a float64 with %v
	PanicsIfOmitted                      // it panics without an optional argument
	PanicsIfMissing                      // it panics without a required one, and nothing validates first
	PanicsIfMistyped                     // it panics on an argument of another type, and nothing validates first
	PanicsWithNone                       // it panics when a call has no arguments at all
	FailsWithNone                        // it decodes raw arguments that may be absent
	OptionalNeeded                       // it fails without an optional argument
	OtherDefault                         // its default is not the schema's
	NoEffect                             // an argument reaches only what Have names
	DefaultUnapplied                     // it goes on with zero where the schema promises a default
	NeedsSomeOptional                    // it fails with only the required arguments, though no one optional argument is needed
	Unbounded                            // an argument with no bound reaches what Have names
	SharedMap                            // it writes to a map that outlives the call, with no lock
	FollowsNil                           // it follows a part of the request that a client may leave out
	NoResult                             // it returns neither a result nor an error
	EncodedTwice                         // it gives base64 to a library that encodes it again
	TextOnly                             // it succeeds with no structured content, despite an output schema
	ResultNotObject                      // its structured content is no object
	ResultWrongType                      // a part of its structured content has another type than the schema's
	ResultLacks                          // its structured content lacks a required property
	ResultHasExtra                       // its structured content has a property that the schema forbids
	EmptyOutput                          // its output type is struct{}, and it returns text
	ErrorAsSuccess                       // it returns the text of an error as a success
	Unenforced                           // a prompt is served without a required argument
	WrongRole                            // a prompt's message has the role that Have names
	NoContents                           // a read succeeds with nothing
)
