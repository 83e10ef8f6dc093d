package entry

import (
	"go/token"
	"go/types"
)

// This file defines the faults of a marked function's signature. Package marked notes each as a code in
// [Entry.SignatureProblems] while it derives the function's schemas, and leaves the message to the check.

// A SignatureProblem keeps a marked function from being called with JSON. The signature check words it.
type SignatureProblem struct {
	Code SignatureCode
	Type types.Type // the one at fault, if any

	// For [UnnamedParameter]:
	Index int // among the arguments
	Pos   token.Pos
}

// A SignatureCode says what kind of [SignatureProblem] it is.
type SignatureCode uint8

// The problems of signatures.
const (
	Generic           SignatureCode = iota // it has type parameters
	Uncallable                             // it is init, or is named _
	UnnamedParameter                       // an argument has no name
	InputNotObject                         // input= names a type that is no JSON object
	InputNotReceived                       // no parameter can hold the type that input= names
	OutputNotReturned                      // no result can hold the type that output= names
	ErrorNotLast                           // an error stands before another result
	ResultNotJSON                          // a result has no JSON form
	UnnamedResults                         // one of several results has no name
	PromptResult                           // a prompt returns neither a string nor messages
	ResourceResult                         // a resource returns nothing
)
