// Package plugin has a registry that is filled at start-up.
package plugin

import "github.com/modelcontextprotocol/go-sdk/mcp"

// A Spec is the project's own kind of tool.
type Spec struct {
	Name, About string
	Input       map[string]any
}

var specs = map[string]Spec{}

// Prefix is set by the command.
var Prefix = "unset_"

func Add(s Spec) { specs[s.Name] = s }

func init() {
	Add(Spec{"one", "The first.", map[string]any{"type": "object"}})
	Add(Spec{"two", "Is replaced.", map[string]any{"type": "object"}})
}

func Install(s *mcp.Server) {
	for _, spec := range specs {
		s.AddTool(&mcp.Tool{Name: Prefix + spec.Name, Description: spec.About, InputSchema: spec.Input}, nil)
	}
}
