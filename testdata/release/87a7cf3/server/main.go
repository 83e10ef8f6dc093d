// Command server has instructions, which the document keeps in its section for servers.
package main

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func main() {
	s := mcp.NewServer(&mcp.Implementation{Name: "desk"}, &mcp.ServerOptions{Instructions: "Read a ticket before you answer it."})
	_ = s.Run(context.Background(), new(mcp.StdioTransport))
}
