package injection

import (
	"context"
	"database/sql"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

const api = "https://library.example"

func get(address string) error {
	_, err := http.Get(address)
	return err
}

func shelf(label string) error {
	return get(api + "/shelves/" + label + "/summary") // want `puts the argument "label" into the path of a URL, .* {"label":"foo/../foo"}$`
}

// add registers a tool with one string.
func add(s *server.MCPServer, name, key string, work func(string) error, options ...mcp.PropertyOption) {
	s.AddTool(mcp.NewTool(name, mcp.WithString(key, options...)), func(_ context.Context, r mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return mcp.NewToolResultText("done"), work(r.GetString(key, ""))
	})
}

func Add(s *server.MCPServer, db *sql.DB) {
	// Two tools reach one splice, which is reported once.
	add(s, "shelf", "label", shelf)
	add(s, "shelf_again", "label", shelf)
	add(s, "search", "words", func(words string) error {
		return get(fmt.Sprintf("%s/books?q=%s&page=1", api, words)) // want `into the query of a URL`
	})
	add(s, "loans", "member", func(member string) error {
		_, err := db.Exec("DELETE FROM loans WHERE member = '" + member + "'") // want `into the text of a query`
		return err
	})
	add(s, "count", "word", func(word string) error {
		return exec.Command("sh", "-c", "grep -c "+word+" catalogue.txt").Run() // want `into a shell command`
	})
	add(s, "review", "name", func(name string) error {
		_, err := os.ReadFile(filepath.Join("/srv/reviews", name)) // want `into a file path`
		return err
	})
	// These tests look only at the constant text.
	add(s, "author", "author", func(author string) error {
		route := "/authors/" + author + "/books" // want `puts the argument "author" into the path of a URL`
		if strings.HasPrefix(route, "https://") {
			return get(route)
		}
		if !strings.HasPrefix(route, "/") {
			route = "/" + route
		}
		return get(api + route)
	})
	// This server is not seen to enforce an enum.
	add(s, "list", "kind", func(kind string) error {
		return get(api + "/lists/" + kind) // want `puts the argument "kind" into the path of a URL`
	}, mcp.Enum("new", "popular"))

	add(s, "whole", "address", get)
	add(s, "parameter", "member", func(member string) error {
		_, err := db.Exec("DELETE FROM loans WHERE member = ?", member)
		return err
	})
	add(s, "listed", "word", func(word string) error { return exec.Command("grep", "-c", "--", word, "catalogue.txt").Run() })
	add(s, "below", "name", func(name string) error {
		file := filepath.Join("/srv/reviews", name)
		if !strings.HasPrefix(file, "/srv/reviews/") {
			return os.ErrPermission
		}
		_, err := os.ReadFile(file)
		return err
	})
	add(s, "guarded", "name", func(name string) error {
		if !filepath.IsLocal(name) {
			return os.ErrPermission
		}
		_, err := os.ReadFile(filepath.Join("/srv/reviews", name))
		return err
	})
}

// Book has a number, which changes no route.
//
//toolvet:tool
func Book(id int) error { return get(fmt.Sprintf("%s/books/%v", api, id)) }

// Member is reviewed.
//
//toolvet:tool
func Member(card string) error {
	return get(api + "/members/" + card) //toolvet:ignore injection the service has no other routes
}
