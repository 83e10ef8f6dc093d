// Package kit has a project's own wrappers and helpers.
package kit

import (
	"context"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

var Greeting = "Hello, "

func Shout(text string) string { return strings.ToUpper(text) }

func Values(values ...string) []any {
	list := make([]any, len(values))
	for i, value := range values {
		list[i] = value
	}
	return list
}

func WithPaging(schema *jsonschema.Schema) *jsonschema.Schema {
	if schema.Properties == nil {
		schema.Properties = map[string]*jsonschema.Schema{}
	}
	schema.Properties["page"] = &jsonschema.Schema{Type: "integer", Minimum: jsonschema.Ptr(1.0)}
	return schema
}

type Envelope[T any] struct {
	Data T `json:"data"`
}

func Add[In, Out any](s *mcp.Server, name, description string, f func(In) Out) {
	add[In, Envelope[Out]](s, &mcp.Tool{Name: name, Description: description})
}

func add[In, Out any](s *mcp.Server, tool *mcp.Tool) {
	mcp.AddTool(s, tool, func(context.Context, *mcp.CallToolRequest, In) (_ *mcp.CallToolResult, out Out, _ error) {
		return nil, out, nil
	})
}

type Option func(*mcp.Tool)

func ReadOnly(tool *mcp.Tool) { tool.Annotations = &mcp.ToolAnnotations{ReadOnlyHint: true} }

type Group[In any] struct {
	Server *mcp.Server
	Prefix string
}

func (g *Group[In]) Add(name string, options ...Option) {
	var tool mcp.Tool
	tool.Name = g.Prefix + name
	for _, option := range options {
		option(&tool)
	}
	add[In, any](g.Server, &tool)
}

// A Deferred tool is registered later, by a closure.
type Deferred struct {
	Register func(*mcp.Server)
}

func Defer[In any](tool mcp.Tool) Deferred {
	return Deferred{Register: func(s *mcp.Server) { add[In, any](s, &tool) }}
}
