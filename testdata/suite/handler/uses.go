package main

import (
	"context"
	"encoding/json"
	"log"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

type note struct{ Title, Body string }

var (
	mu    sync.Mutex
	notes []note
	seen  = map[string]bool{}
)

func addUses(s *server.MCPServer) {
	s.AddTool(mcp.NewTool("only_logged", mcp.WithString("path"), mcp.WithBoolean("force")), func(_ context.Context, r request) (*result, error) {
		log.Print(r.GetBool("force", false)) // want `has the argument "force", which reaches only a log`
		return text(r.GetString("path", ""))
	})
	s.AddTool(mcp.NewTool("only_bounded", mcp.WithString("path"), mcp.WithNumber("depth")), func(_ context.Context, r request) (*result, error) {
		if r.GetInt("depth", 0) > 10 { // want `has the argument "depth", which reaches only a test of its own bounds`
			return mcp.NewToolResultError("too deep"), nil
		}
		return text(r.GetString("path", ""))
	})
	s.AddTool(mcp.NewTool("unapplied", mcp.WithNumber("limit", mcp.DefaultNumber(20))), func(_ context.Context, r request) (*result, error) {
		var in struct {
			Limit int `json:"limit"`
		}
		if err := r.BindArguments(&in); err != nil {
			return nil, err
		}
		return text(page(in.Limit)) // want `when the argument "limit" is left out.* default 20`
	})
	s.AddTool(mcp.NewTool("stores", mcp.WithString("title"), mcp.WithString("body")), func(_ context.Context, r request) (*result, error) {
		var n note
		if err := r.BindArguments(&n); err != nil {
			return nil, err
		}
		mu.Lock()
		defer mu.Unlock()
		notes, seen[n.Title] = append(notes, n), true
		return text(len(notes))
	})
}

func page(limit int) string {
	query, _ := json.Marshal(map[string]int{"limit": limit})
	return string(query)
}
