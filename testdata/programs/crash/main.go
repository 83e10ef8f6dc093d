// A handler is traced in a loop, while the accesses of that loop are logged.
package main

import (
	"context"
	"net/http"
	"os"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

func search(_ context.Context, r mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	text := ""
	for i := 0; i < r.GetInt("n", 1); i++ {
		text += "x"
	}
	return mcp.NewToolResultText(text), nil
}

func main() {
	words := []string{"a", "b", "c", "d", "e", "f", "g", "h"}
	http.HandleFunc("/mcp", func(w http.ResponseWriter, r *http.Request) {
		name := ""
		for _, word := range words {
			name += word
		}
		s := server.NewMCPServer(name, "1")
		for range os.Args {
			s.AddTool(mcp.NewTool("search", mcp.WithDescription("Searches."), mcp.WithNumber("n", mcp.Description("Count."))), search)
		}
		server.NewStreamableHTTPServer(s).ServeHTTP(w, r)
	})
	http.ListenAndServe("127.0.0.1:0", nil)
}
