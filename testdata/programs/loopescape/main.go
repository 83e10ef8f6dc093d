// A loop hands a variable to code that is not followed, after a callback has been set to read it.
package main

import (
	"fmt"
	"os"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

func main() {
	s := server.NewMCPServer("s", "1")
	text := "Gets a book."
	time.AfterFunc(time.Second, func() { s.AddTool(mcp.NewTool("get", mcp.WithDescription(text)), nil) })
	for _, arg := range os.Args {
		fmt.Sscan(arg, &text)
	}
	server.ServeStdio(s)
}
