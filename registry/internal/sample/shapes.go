package sample

import (
	"context"
	"encoding/json"
	"iter"

	"github.com/toolvet/toolvet/registry"
)

// An Expr is a condition.
//
//toolvet:union key=op all=All any=Any is=Is
type Expr interface{ isExpr() }

// All holds if each part does.
type All struct {
	Parts []Expr `json:"parts"` // the conditions
}

// Any holds if some part does.
type Any struct {
	Parts []Expr `json:"parts"` // the conditions
}

// Is tests a field.
type Is struct {
	Field string `json:"field"`                        // its name
	Value int    `json:"value" jsonschema:"default=1"` // what it must hold
	Note  string `json:"note,omitempty"`               // a remark
	Scale Scale  `json:"scale,omitempty"`              // the unit of the value
}

func (All) isExpr() {}
func (Any) isExpr() {}
func (*Is) isExpr() {}

// A Scale is a unit of length.
type Scale string

// The scales.
const (
	Metres Scale = "m"
	Feet   Scale = "ft"
	// Deprecated: use Metres.
	Yards Scale = "yd"
)

// Select returns its condition.
//
//toolvet:tool name=select alias=filter
//toolvet:param where "the condition"
func Select(where Expr) Expr { return where }

// A Maybe is a text that may be absent, or null.
//
//toolvet:schema {"type": ["string", "null"]}
type Maybe struct{ given string }

// UnmarshalJSON keeps the JSON.
func (m *Maybe) UnmarshalJSON(data []byte) error {
	m.given = string(data)
	return nil
}

// A Change has fields that tell null from absence, and one that does not.
//
//toolvet:ignore description no model reads it
type Change struct {
	Raw   json.RawMessage `json:"raw,omitempty"`
	Maybe Maybe           `json:"maybe,omitzero"`
	Plain *int            `json:"plain" jsonschema:"default=3"`
	Zone  *string         `json:"zone,omitempty" jsonschema_extras:"x-mcp-header=Zone"`
}

// Patch says what it was given.
//
//toolvet:tool name=patch destructive
//toolvet:meta team=storage
func Patch(c Change) []any { return []any{string(c.Raw), c.Maybe.given, c.Plain, c.Zone} }

type fault struct{ text string }

func (f *fault) Error() string { return f.text }

// Slip returns a nil pointer as its error.
//
//toolvet:tool name=slip
func Slip() error {
	var f *fault
	return f
}

// Endless never stops yielding.
//
//toolvet:tool name=endless
func Endless() iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield("and again, and again, and again, and again") {
		}
	}
}

// Draw reports its progress, and returns a picture.
//
//toolvet:tool name=draw
func Draw(ctx context.Context) registry.Blob {
	registry.Progress(ctx, 1, 2, "sketched")
	registry.Progress(ctx, 1, 2, "is dropped")
	registry.Progress(ctx, 2, 2, "inked")
	return registry.Blob{MIMEType: "image/png", Data: []byte("picture")}
}

// A Report is a text with files.
type Report struct {
	Title string          `json:"title"`
	Files []registry.Blob `json:"files"`
}

// Publish returns a report.
//
//toolvet:tool name=publish
func Publish() Report {
	return Report{"minutes", []registry.Blob{{MIMEType: "audio/wav", Data: []byte("sound")}, {MIMEType: "application/pdf", Data: []byte("pages")}}}
}

// Editor has some of the tools.
//
//toolvet:agent name=editor tools=draw,publish
func Editor() {}
