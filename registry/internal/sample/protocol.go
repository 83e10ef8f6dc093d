package sample

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A Greeting says how to greet.
type Greeting struct {
	How string `json:"how" jsonschema:"enum=plain,enum=refuse,enum=protocol"` // the way to end
}

// Greet is written for the MCP SDK.
//
//toolvet:tool name=greet
func Greet(_ context.Context, request *mcp.CallToolRequest, in Greeting) (*mcp.CallToolResult, any, error) {
	if in.How == "protocol" {
		return nil, nil, &jsonrpc.Error{Code: 4711, Message: "no greeting today"}
	}
	content := []mcp.Content{&mcp.TextContent{Text: "hello"}, &mcp.TextContent{Text: "from " + request.Params.Name}}
	return &mcp.CallToolResult{Content: content, IsError: in.How == "refuse"}, nil, nil
}
