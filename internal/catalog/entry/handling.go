package entry

import (
	"go/token"

	"github.com/toolvet/toolvet/internal/gosrc/source"
)

// A Handling is what a tool's handler was seen to do.
type Handling struct {
	// Reads has each place where it asks for a declared property.
	Reads    []Read
	Problems []HandlerProblem
	// Succeeds says that some call may succeed, so that the handler is more than a stub.
	Succeeds bool
	// Mutation is a change to the world that every successful call makes. It is looked for only in a read-only tool.
	Mutation *Effect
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

// An Effect is a call that acts on the world.
type Effect struct {
	Spot

	// What names the call, as in "os.Remove".
	What string
	// Path has the functions that lead to it, outermost first.
	Path []string
	// Tool names the tool whose handler makes the call. It is empty for one on the way to serving.
	Tool string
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
	Undeclared       HandlerCode = iota // it reads an argument that the schema lacks
	UndeclaredNeeded                    // and fails without it
	NeverRead                           // it does not read a property
	WrongType                           // it takes an argument only as a type that the schema rules out
	ImpossibleType                      // or as one that decoded JSON never has
	WrongFieldType                      // it binds an argument to a field that cannot hold it
	ExponentFormat                      // it prints a whole number that is a float64 with %v
	PanicsIfOmitted                     // it panics without an optional argument
	PanicsIfMissing                     // it panics without a required one, and nothing validates first
	PanicsIfMistyped                    // it panics on an argument of another type, and nothing validates first
	PanicsWithNone                      // it panics when a call has no arguments at all
	FailsWithNone                       // it decodes raw arguments that may be absent
	OptionalNeeded                      // it fails without an optional argument
	OtherDefault                        // its default is not the schema's
	TextOnly                            // it succeeds with no structured content, despite an output schema
	ResultNotObject                     // its structured content is no object
	ResultWrongType                     // a part of its structured content has another type than the schema's
	ResultLacks                         // its structured content lacks a required property
	ResultHasExtra                      // its structured content has a property that the schema forbids
	EmptyOutput                         // its output type is struct{}, and it returns text
	ErrorAsSuccess                      // it returns the text of an error as a success
)
