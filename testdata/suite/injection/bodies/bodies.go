// Package bodies has handlers that reach their backends in less direct ways.
package bodies

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

var macro = regexp.MustCompile(`\$__\w+`)

// query has the backend run a statement.
func query(statement string) error {
	statement = macro.ReplaceAllStringFunc(statement, func(name string) string { return strings.ToUpper(name) })
	statement = strings.ReplaceAll(statement, "$now", strconv.FormatInt(time.Now().Unix(), 10))
	body, err := json.Marshal(map[string]any{"queries": []map[string]any{{"sql": statement}}})
	if err != nil {
		return err
	}
	_, err = http.Post("https://library.example/query", "application/json", bytes.NewReader(body))
	return err
}

func base() string {
	if address := os.Getenv("LIBRARY"); address != "" {
		return address
	}
	return ""
}

func Add(s *server.MCPServer) {
	add := func(name, key string, work func(string) error) {
		s.AddTool(mcp.NewTool(name, mcp.WithString(key)), func(_ context.Context, r mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return mcp.NewToolResultText("done"), work(r.GetString(key, ""))
		})
	}
	add("in_body", "shelf", func(shelf string) error {
		return query(fmt.Sprintf("SELECT title FROM books WHERE shelf = '%s' LIMIT 5", shelf)) // want `puts the argument "shelf" into the text of a query`
	})
	add("quoted_in_body", "shelf", func(shelf string) error {
		return query("SELECT title FROM books WHERE shelf = '" + strings.NewReplacer("'", "''", `\`, `\\`).Replace(shelf) + "' LIMIT 5")
	})
	add("only_shown", "shelf", func(shelf string) error {
		_, err := json.Marshal(map[string]string{"example": "SELECT title FROM books WHERE shelf = '" + shelf + "'"})
		return err
	})
	add("base_may_be_empty", "label", func(label string) error {
		_, err := http.Get(base() + "/shelves/" + label + "/summary") // want `puts the argument "label" into the path of a URL`
		return err
	})
}
