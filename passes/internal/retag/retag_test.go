package retag_test

import (
	"slices"
	"testing"

	"github.com/toolvet/toolvet/internal/driver/drivertest"
)

// TestOneRewrite finds that all the findings on a field offer the same edit, and that a tag which two libraries read is left alone.
func TestOneRewrite(t *testing.T) {
	result := drivertest.Run(t, `package m

import "github.com/modelcontextprotocol/go-sdk/mcp"

type Own struct {
	Size int `+"`desc:\"items, at most\" jsonschema:\"minimun=1\"`"+`
}

type Shared struct {
	Size int `+"`jsonschema:\"description=items,minimum=1\"`"+`
}

//toolvet:tool "Lists things."
func List(own Own, shared Shared) {}

func Add(s *mcp.Server, h mcp.ToolHandlerFor[Shared, any]) { mcp.AddTool(s, &mcp.Tool{Name: "t", Description: "Does it."}, h) }
`)
	var edits []string
	for _, f := range result.Findings {
		if f.Fix != nil {
			edits = append(edits, f.Fix.Edits[0].Text)
		}
	}
	const want = "`desc:\"items, at most\" jsonschema:\"minimun=1,description=items\\\\, at most\"`"
	if !slices.Equal(edits, []string{want, want}) {
		t.Errorf("got %q, want %s twice", edits, want)
	}
}
