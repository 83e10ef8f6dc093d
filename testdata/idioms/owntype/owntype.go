// Package owntype keeps tools of its own types where they cannot be followed, and converts them in one place.
package owntype

import "github.com/modelcontextprotocol/go-sdk/mcp"

type Tool interface {
	Name() string
	Parameters() map[string]any
}

type clock struct{}

func (clock) Name() string               { return "clock" }
func (clock) Parameters() map[string]any { return map[string]any{"type": "object"} }

type shell struct{ name string }

func NewShell() Tool                      { return &shell{name: "shell"} }
func (s *shell) Name() string             { return s.name }
func (*shell) Parameters() map[string]any { return map[string]any{"type": "object"} }

func Serve(s *mcp.Server, tools <-chan Tool) {
	for t := range tools {
		s.AddTool(&mcp.Tool{Name: t.Name(), InputSchema: t.Parameters()}, nil)
	}
}

// A Command is served by code that toolvet knows nothing of.
//
//toolvet:register tool name=ID description=Help input=Schema
type Command struct{ ID, Help, Schema string }

var Commands = []Command{{ID: "declared", Help: "Has a directive.", Schema: `{"type":"object"}`}}

// Count calls All for another end than its tools, which are still for importers to serve.
func Count() int { return len(All()) }

func All() []*mcp.Tool {
	return []*mcp.Tool{{Name: "offered", InputSchema: map[string]any{"type": "object"}}}
}
