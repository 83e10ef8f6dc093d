package common

import (
	"encoding/json"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

type offer struct {
	Type        string         `json:"type"`
	Name        string         `json:"name"`
	Description string         `json:"description"`
	Parameters  map[string]any `json:"parameters"`
	Strict      bool           `json:"strict"`
}

// Request has no SDK. Only the tool that says it is strict is held to that.
func Request() ([]byte, error) {
	input := func() map[string]any {
		return map[string]any{"type": "object", "properties": map[string]any{
			"tags": map[string]any{"type": "array", "items": map[string]any{"type": "string"}, "uniqueItems": true}, // want `"strict": property tags is optional` `"strict": property tags has uniqueItems true`
		}}
	}
	return json.Marshal([]offer{
		{"function", "lenient", "Takes tags.", input(), false},
		{"function", "strict", "Takes tags.", input(), true}, // want `"strict" does not set additionalProperties to false`
	})
}

func Enums(s *server.MCPServer, h server.ToolHandlerFunc) {
	s.AddTool(mcp.NewTool("enums",
		mcp.WithString("twice", mcp.Enum("a", "b", "a")), // want `property twice has "a" twice in its enum`
		mcp.WithString("empty", mcp.Enum([]string{}...)), // want `property empty has an empty enum`
	), h)
}
