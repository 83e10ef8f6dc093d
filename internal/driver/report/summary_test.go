package report_test

import (
	"testing"

	"github.com/toolvet/toolvet/internal/driver/drivertest"
	"github.com/toolvet/toolvet/internal/driver/report"
)

func TestSummary(t *testing.T) {
	result := drivertest.Run(t, `package m

import (
	"context"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

func Add(s *server.MCPServer) {
	s.AddTool(mcp.NewTool("get_book", mcp.WithDescription("Gives one record from the catalog.")), func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return mcp.NewToolResultText("Emma"), nil
	})
	s.AddTool(mcp.NewTool("renew"), nil)
}

// Greet asks for a greeting.
//
//toolvet:prompt naem=greet
func Greet() string { return "Hello." }
`)
	const want = "checked 2 tools, 1 prompt in 1 package, and found 2 errors, 1 warning; the baseline has 3 more; -fix can mend 1; -notes shows 1 note, and with -fix mends 1"
	if got := report.Summary(result, 3); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
