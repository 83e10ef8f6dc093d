// Package markers uses every directive.
package markers

import (
	"context"
	"encoding/json"
	"iter"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	models "example.com/suite/documents/markers/api"
)

// plain has a description that is wrapped
// over two lines & has <HTML> in it.
//
// A second paragraph, with a list:
//   - one item, which is
//     wrapped
//   - another
//
// Args:
//
//	query: what to find,
//	  in words
//
// Returns:
//
//	How many there are.
//
//toolvet:tool readonly openworld=false title="Plain parameters"
//toolvet:param limit "the most to return" default=10 minimum=1 name=max
//toolvet:param order enum=asc,desc optional
//toolvet:meta team=search tier=2 beta=true tags=["a", "b"] quoted="2"
func plain(
	_ context.Context,
	query string,
	limit uint8,
	order string, // which way to sort
	// The earliest time,
	// if any.
	since *time.Time,
	words ...string, /* more words */
) (int, error) {
	return 0, nil
}

type Service struct{}

// Ignored, since the directive has a description.
//
//toolvet:agent "Takes a struct from another package." name=chat async tools=plain,Split
func (*Service) Chat(in *models.Request) (*models.Request, error) { return in, nil }

// Split has several results.
//
//toolvet:tool
func Split(when time.Time) (
	day int, // of the month
	zone string,
	err error,
) {
	return
}

// Later delivers its result on a channel.
//
//toolvet:tool
func Later(settings map[string]bool) <-chan string { return nil }

// Stream delivers item by item.
//
//toolvet:tool
func Stream() iter.Seq2[float64, error] { return nil }

// Declared states its types.
//
//toolvet:tool input=models.Page[string] output=[]models.Level
func Declared(raw json.RawMessage) any { return nil }

type Name struct {
	Name string `json:"name" jsonschema:"whom to greet"`
}

// Unregistered has the signature of an SDK's handler.
//
//toolvet:tool
func Unregistered(context.Context, *mcp.CallToolRequest, Name) (*mcp.CallToolResult, any, error) {
	return nil, nil, nil
}

// Greet is both marked and registered, and appears once, as it is served.
//
//toolvet:tool
//toolvet:meta owner=welcome
func Greet(context.Context, *mcp.CallToolRequest, Name) (*mcp.CallToolResult, any, error) {
	return nil, nil, nil
}

func Register(s *mcp.Server) {
	mcp.AddTool(s, &mcp.Tool{Name: "greet", Description: "Says hello."}, Greet)
}

// Flow is a graph.
//
//toolvet:graph name=flow state=Name
//toolvet:edge __start__ Stream
//toolvet:edge Stream __end__ when="it ends"
func Flow() {}
