// Package tools defines tools that another package registers.
package tools

import (
	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/gosdk/kit"
)

type echoArgs struct {
	Text string `json:"text" jsonschema:"what to echo"`
}

func AddEcho(s *mcp.Server, name string) {
	kit.Add(s, name, "Echoes.", func(echoArgs) []string { return nil })
}

func Returned() *mcp.Tool { return &mcp.Tool{Name: "returned", Description: "From a function."} }

var Table = []struct{ Tool *mcp.Tool }{
	{&mcp.Tool{Name: "row_1", InputSchema: kit.WithPaging(&jsonschema.Schema{Type: "object"})}},
	{&mcp.Tool{Name: "row_2", InputSchema: &jsonschema.Schema{Type: "object"}}},
}

func All() []kit.Deferred {
	all := []kit.Deferred{kit.Defer[echoArgs](mcp.Tool{Name: "deferred"})}
	if len(all) > 0 {
		all = append(all, kit.Defer[struct{ B bool }](mcp.Tool{Name: "appended"}))
	}
	return all
}
