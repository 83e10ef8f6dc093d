// Package child is handed a server by its caller.
package child

import (
	"context"
	"fmt"
	"os"
	"os/exec"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type input struct{ Clean bool }

func Serve(ctx context.Context, s *mcp.Server) error {
	mcp.AddTool(s, &mcp.Tool{Name: "build"}, func(_ context.Context, _ *mcp.CallToolRequest, in input) (*mcp.CallToolResult, any, error) {
		if in.Clean {
			fmt.Println("cleaning") // want `fmt.Println writes to standard output in the handler of tool "build"`
		}
		if os.Getenv("DEBUG") != "" {
			fmt.Println("building") // want `^note: `
		}
		trace("starting make")
		build := exec.Command("make")
		build.Stdout = os.Stdout // want `a child process is given standard output`
		return nil, nil, build.Run()
	})
	return s.Run(ctx, new(mcp.StdioTransport))
}

func trace(step string) {
	if os.Getenv("TRACE") == "" {
		return
	}
	fmt.Println(step) // want `^note: `
}
