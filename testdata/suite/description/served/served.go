// Package served has descriptions that tell a client too much, or something untrue.
package served

import (
	"fmt"
	"os"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

func New(h server.ToolHandlerFunc) *server.MCPServer {
	s := server.NewMCPServer("shop", "1", server.WithInstructions("Call get_open_orders first.")) // want `did you mean "open_orders"`
	password, address := os.Getenv("SHOP_PASSWORD"), os.Getenv("SHOP_TOKEN_URL")
	s.AddTool(mcp.NewTool("sign_in", // want `has the value of \$SHOP_PASSWORD in its input_schema`
		mcp.WithDescription("Signs in at "+address+"."),
		mcp.WithString("password", mcp.Description(fmt.Sprintf("that of the account, if not %q", password))),
	), h)
	s.AddTool(mcp.NewTool("hints", mcp.WithDescription(fmt.Sprintf("Uses %.2s..., of %d letters.", password, len(password)))), h)
	s.AddTool(mcp.NewTool("open_orders", // want `^note: .*names "page_sizes"`
		mcp.WithDescription("Lists as many orders as page_sizes says."),
		mcp.WithNumber("page_size", mcp.DefaultNumber(50), mcp.Description("The most to list. Defaults to 20.")), // want `default 20 in its description and 50`
	), h)
	return s
}
