package entry

import "github.com/toolvet/toolvet/internal/schema"

// This file defines the faults of a registration on which its framework will fail at run time. Discovery notes each as
// a code in [Entry.Failures], and leaves the message to the check.

// A Failure is something in a registration that its framework will fail on. The sdkschema check words it.
type Failure struct {
	Code      FailureCode
	Direction schema.Direction // of the schema at fault
	Detail    string           // a library's error, or the names of fields
}

// A FailureCode says what kind of [Failure] it is.
type FailureCode uint8

// The kinds of failure.
const (
	NoInputSchema    FailureCode = iota // the tool has no input schema, and go-sdk's Server.AddTool derives none
	SharedSubschema                     // one *jsonschema.Schema stands in two places
	RootNotObject                       // the schema's type is not "object"
	Uncompilable                        // google/jsonschema-go refuses the schema
	InvalidRawJSON                      // the raw schema is not JSON
	RivalFields                         // two fields of a Schema are set that exclude each other
	BuiltAndRawInput                    // mcp-go has two schemas to choose from
	InputNotStruct                      // the ADK takes only a struct or a map
)
