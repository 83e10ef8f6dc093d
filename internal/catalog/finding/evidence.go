package finding

import (
	"encoding/json"
	"go/token"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/gosrc/source"
	"github.com/toolvet/toolvet/internal/support/display"
)

// This file defines the evidence of a finding about a handler: a call that shows the fault, and a trace through the
// code. Both are attached to the diagnostic as its related information.

// Evidence lets a user see a fault for themselves.
type Evidence struct {
	// Call shows the fault. It is nil if the finding is not about one call.
	Call *Call
	// Trace has the steps from the handler to the fault, in that order.
	Trace []Step
}

// A Call is a request that a client can send.
type Call struct {
	// Name is what toolvet call takes: a tool's or a prompt's name, or a resource's URI.
	Name string `json:"name"`
	// Arguments is nil if the request has none at all, not even an empty object.
	Arguments json.RawMessage `json:"arguments,omitempty"`
}

// String returns the call as the operands of toolvet call, quoted for a POSIX shell.
func (c *Call) String() string {
	if c.Arguments == nil {
		return shellWord(c.Name)
	}
	return shellWord(c.Name) + " " + shellWord(string(c.Arguments))
}

// shellWord returns a text as one word of a POSIX shell, in single quotes if it needs them.
func shellWord(text string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:%"
	if text != "" && strings.Trim(text, plain) == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// A Step is one place on the way to a fault.
type Step struct {
	entry.Spot
	// Dir is the directory of the place's package, which may be in another module.
	Dir string
	// Message says what happens there, as in "reads label".
	Message string
}

// position returns a position that every driver prints as the step's place.
func (s Step) position(pass *analysis.Pass) token.Pos {
	if s.Place.Package == pass.Pkg.Path() && s.Pos.IsValid() {
		return s.Pos
	}
	if pos := source.PosOf(pass, s.Place); pos.IsValid() {
		return pos
	}
	return source.PosIn(pass.Fset, s.Dir, s.Place)
}

// related returns the evidence as the related information of a diagnostic at pos. The call, if there is one, comes first.
func (e Evidence) related(pass *analysis.Pass, pos token.Pos) (list []analysis.RelatedInformation) {
	if e.Call != nil {
		list = append(list, analysis.RelatedInformation{Pos: pos, Message: display.Printable("call: " + e.Call.String())})
	}
	for _, step := range e.Trace {
		list = append(list, analysis.RelatedInformation{Pos: step.position(pass), Message: display.Printable(step.Message)})
	}
	return list
}
