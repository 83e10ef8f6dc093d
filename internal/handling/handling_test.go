package handling_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/driver/drivertest"
)

const program = `package m

import (
	"context"
	"errors"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

func Add(s *server.MCPServer, outOfSight func(any)) {
	var options []mcp.ToolOption
	for _, name := range []string{"a", "b", "c", "d", "e", "f", "g"} {
		options = append(options, mcp.WithString(name))
	}
	s.AddTool(mcp.NewTool("t", options...), func(_ context.Context, r mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		text := ""
		for _, name := range []string{"a", "b", "c", "d", "e", "f"} {
			text += r.GetString(name, "")
		}
		%s
		return mcp.NewToolResultText(text), nil
	})
}

var errMissing = errors.New("missing")
`

// TestProblems checks the reasoning from one call to the next. The wording is for package handler, and real servers judge it in package e2e.
func TestProblems(t *testing.T) {
	type problem struct {
		code entry.HandlerCode
		key  string
	}
	for body, want := range map[string][]problem{
		``:                             {{entry.NeverRead, "g"}},
		`outOfSight(r.GetArguments())`: nil,
		`if _, ok := r.GetArguments()["g"]; !ok { return nil, errMissing }`:                         {{entry.OptionalNeeded, "g"}},
		`if r.GetString("g", "") == "" && r.GetString("a", "") == "" { return nil, errMissing }`:    {{entry.NeedsSomeOptional, ""}},
		`text += r.GetArguments()["g"].(string)`:                                                    {{entry.PanicsIfOmitted, "g"}},
		`if g := r.GetString("g", ""); g != "" { text += g } else { text += r.GetString("h", "") }`: nil,
	} {
		var got []problem
		for _, p := range drivertest.Run(t, fmt.Sprintf(program, body)).Packages[0].Declared.Entries[0].Handling.Problems {
			got = append(got, problem{p.Code, p.Key})
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", body, got, want)
		}
	}
}
