// Package unresolved has registrations that cannot be wholly followed.
package unresolved

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

var object = json.RawMessage(`{"type":"object"}`)

func add(s *mcp.Server, name, description string) {
	s.AddTool(&mcp.Tool{Name: name, Description: description, InputSchema: object}, nil)
}

var reassigned = "before"

func init() { reassigned = "after" }

func forever(n int) string { return forever(n+1) + "x" }

func doubling(text string) string {
	for range 200 {
		text += text
	}
	return text
}

func spinning() string {
	text := ""
	for i := 0; i < 1<<40; i++ {
		text = "done"
	}
	return text
}

func Descriptions(s *mcp.Server, flag bool, values map[string]int) {
	add(s, "environment", os.Getenv("DESCRIPTION"))
	add(s, "reassigned", reassigned)
	add(s, "recursive", forever(0))
	add(s, "huge", doubling("x"))
	add(s, "spinning", spinning())
	add(s, "stringer", fmt.Sprintf("Waits %s.", time.Second))

	branched := "one"
	if os.Getenv("TWO") != "" {
		branched = "two"
	}
	add(s, "branched", branched)

	captured := "before"
	time.AfterFunc(0, func() { captured = os.Getenv("AFTER") })
	add(s, "captured", captured)

	var keys []string
	for key := range map[string]int{"a": 1, "b": 2} {
		keys = append(keys, key)
	}
	add(s, "map_order", strings.Join(keys, ","))

	looped := "first"
	for range values {
		add(s, "looped", looped)
		looped = "later"
	}
}

type Args struct {
	Unit string `json:"unit"`
}

func handle(context.Context, *mcp.CallToolRequest, Args) (*mcp.CallToolResult, any, error) {
	return nil, nil, nil
}

var shared = map[string]*jsonschema.Schema{"a": {Type: "string"}}

func init() {
	for _, property := range shared {
		property.Description = os.Getenv("A")
	}
}

func Schemas(s *mcp.Server, edit func(*mcp.Tool)) {
	patched, _ := jsonschema.For[Args](nil)
	patched.Properties["unit"].Enum = []any{"c", "f"}
	mcp.AddTool(s, &mcp.Tool{Name: "patched", Description: "Known.", InputSchema: patched}, handle)

	decoded := &jsonschema.Schema{Type: "object"}
	_ = json.Unmarshal([]byte(os.Getenv("SCHEMA")), decoded)
	s.AddTool(&mcp.Tool{Name: "decoded", Description: "Known.", InputSchema: decoded}, nil)

	edited := &mcp.Tool{Name: "edited", Description: "Perhaps."}
	edit(edited)
	mcp.AddTool(s, edited, handle)

	s.AddTool(&mcp.Tool{Name: "aliased", Description: "Known.", InputSchema: &jsonschema.Schema{Type: "object", Properties: shared}}, nil)
}

func Names(s *mcp.Server) {
	add(s, "prefix_"+os.Getenv("NAME"), "Has no known name.")
}

// Kept is in a table that nothing here registers.
func Kept() *mcp.Tool { return &mcp.Tool{Name: "kept", Description: "Known."} }

func Variants(s *mcp.Server, t func(key, defaultValue string) string) {
	if os.Getenv("FAST") != "" {
		add(s, "search", "Searches the index.")
	} else {
		add(s, "search", t("SEARCH", "Searches the files."))
	}
}
