// A callback reads what is written after it is handed over.
package main

import (
	"context"
	"net/http"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

func ok(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	return mcp.NewToolResultText("ok"), nil
}

func main() {
	var names []string
	http.HandleFunc("/mcp", func(w http.ResponseWriter, r *http.Request) {
		s := server.NewMCPServer("s", "1")
		for _, name := range names {
			s.AddTool(mcp.NewTool(name, mcp.WithDescription("Does.")), ok)
		}
		server.NewStreamableHTTPServer(s).ServeHTTP(w, r)
	})
	names = append(names, "a")
	names = append(names, "b")
	names = append(names, "c")
	http.ListenAndServe("127.0.0.1:0", nil)
}
