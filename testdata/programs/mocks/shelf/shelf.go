// Package shelf sees only the mock of its interface, which has a fault that the real store lacks.
package shelf

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type Store interface{ Titles(offset int) []string }

type Mock struct{ titles []string }

func NewMock() *Mock { return &Mock{[]string{"Emma"}} }

func (m *Mock) Titles(offset int) []string { return m.titles[offset:] }

type page struct {
	Offset int `json:"offset" jsonschema:"how many titles to pass over"`
}

func Add(s *mcp.Server, store Store) {
	mcp.AddTool(s, &mcp.Tool{Name: "titles", Description: "Lists titles."},
		func(_ context.Context, _ *mcp.CallToolRequest, p page) (*mcp.CallToolResult, any, error) {
			return nil, map[string][]string{"titles": store.Titles(p.Offset)}, nil
		})
}
