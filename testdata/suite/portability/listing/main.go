// This server has one sound tool. With an argument, it also has one that makes some clients lose both.
package main

import (
	"context"
	"log"
	"os"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func main() {
	s := mcp.NewServer(&mcp.Implementation{Name: "listing", Version: "1"}, nil)
	mcp.AddTool(s, &mcp.Tool{Name: "sound", Description: "Counts shelves."}, func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, struct{ N int }, error) {
		return nil, struct{ N int }{1}, nil
	})
	if len(os.Args) > 1 {
		tool := &mcp.Tool{Name: "array", Description: "Lists shelves."} // want `has an output schema whose type is not "object", so TypeScript SDK 1.x clients lose the whole tool list`
		mcp.AddTool(s, tool, func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, []string, error) {
			return nil, []string{"top"}, nil
		})
	}
	if err := s.Run(context.Background(), &mcp.StdioTransport{}); err != nil {
		log.Fatal(err)
	}
}
