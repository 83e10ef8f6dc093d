package common

import (
	"context"
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type Args struct {
	Value     any `json:"value"` // want `field Args.Value has the schema true, so TypeScript SDK 1.x clients lose the whole tool list`
	Described any `json:"described" jsonschema:"any value"`
	Nested    struct {
		Deep any `json:"deep"`
	} `json:"nested"`
}

func Register(s *mcp.Server) {
	mcp.AddTool(s, &mcp.Tool{Name: "store"}, func(context.Context, *mcp.CallToolRequest, Args) (*mcp.CallToolResult, any, error) {
		return nil, nil, nil
	})
	s.AddTool(&mcp.Tool{
		Name:        "bare", // want `property list is an array with no items keyword`
		InputSchema: json.RawMessage(`{"type": "object", "properties": {"list": {"type": "array"}}}`),
	}, nil)
	s.AddTool(&mcp.Tool{
		Name:         "patterns", // want `property a is required twice` `property a has a pattern with \(\?i\)` `output property b, which has a pattern with \(\?i\)` `output property c, which is not valid`
		InputSchema:  json.RawMessage(`{"type": "object", "properties": {"a": {"pattern": "(?i)a"}}, "required": ["a", "a"]}`),
		OutputSchema: json.RawMessage(`{"type": "object", "properties": {"b": {"pattern": "(?i)b"}, "c": {"type": "text"}}}`),
	}, nil)
}

// Marked writes {} for any value, which is fine.
//
//toolvet:tool
func Marked(a Args) {}
