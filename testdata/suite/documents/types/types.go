// Package types has what the differential test does not generate: tags, hooks, and the names of definitions.
package types

import (
	"log/slog"
	"net"
	"net/mail"
	"time"

	"github.com/invopop/jsonschema"

	other "example.com/suite/documents/types/other"
)

type Tags struct {
	Text    string            `json:"text" jsonschema:"title=Text,description=Cut, but read whole,minLength=1,pattern=^a,example=ab,default=a"`
	Free    string            `json:"free,omitempty" jsonschema:"required,Free text, with a comma"`
	Own     *int              `json:"own" jsonschema_description:"A tag of its own" jsonschema:"enum=1,enum=2"`
	List    []float64         `json:"list" jsonschema:"minItems=1,uniqueItems=true,minimum=0,default=0.5,default=1"`
	Union   any               `json:"union" jsonschema:"oneof_type=string;array,deprecated"`
	Extras  bool              `json:"extras" jsonschema:"nullable" jsonschema_extras:"x-a=1,x-a=2,x-b=true"`
	ByID    string            `json:"by_id" jsonschema:"oneof_required=id"`
	ByName  string            `json:"by_name" jsonschema:"oneof_required=name"`
	Hidden  string            `json:"hidden" jsonschema:"-"`
	Labels  map[string]string `json:"labels" jsonschema:"maxProperties=2,default={\"a\":\"b\"}"`
	Address mail.Address      `json:"address" description:"From the standard library"`
	//toolvet:schema {"type": "string",
	//toolvet:schema  "format": "date"}
	Day time.Time `json:"day"` // stated over two lines
}

// Tagged reads tags.
//
//toolvet:tool
func Tagged(Tags) {}

// Known has types from the table.
//
//toolvet:tool
func Known(level slog.Level, ip net.IP) (elapsed time.Duration, data []byte) { return }

type Date struct{ y, m, d int }

func (Date) JSONSchema() *jsonschema.Schema {
	return &jsonschema.Schema{Type: "string", Format: "date", Extras: map[string]any{"x-local": true}}
}

type Tagline struct{ words []string }

func (Tagline) JSONSchemaAlias() any { return []string{} }

type Extended struct{ N int }

func (Extended) JSONSchemaExtend(s *jsonschema.Schema) { s.Title = time.Now().String() }

type Hooks struct {
	Date    Date
	Tagline Tagline
	Loose   any
}

func (Hooks) JSONSchemaProperty(name string) any {
	if name == "Loose" {
		return true
	}
	return nil
}

func (Hooks) GetFieldDocString(name string) string {
	switch name {
	case "Date":
		return "From a method"
	default:
		return ""
	}
}

// Hooked has hooks that can be read in its input, and one that cannot in its output.
//
//toolvet:tool
func Hooked(Hooks) Extended { return Extended{} }

type Node struct {
	Children []Node     `json:"children,omitempty"`
	Other    other.Node `json:"other,omitzero"`
}

type List[T any] struct {
	Next *List[T] `json:"next"`
}

// Recursive has two types of one name, and a generic one.
//
//toolvet:tool
func Recursive(Node) List[[]int] { return List[[]int]{} }

//toolvet:enum
type Floor int

const (
	Ground Floor = iota
	Attic
)

// Keyed has an enum for the keys of a map.
//
//toolvet:tool
func Keyed() map[Floor]string { return nil }
