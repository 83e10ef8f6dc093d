package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// None of these is at fault, except where it says so.
func addSound(s *server.MCPServer) {
	s.AddTool(mcp.NewTool("passes_on", mcp.WithString("query")), func(_ context.Context, r request) (*result, error) {
		body, err := json.Marshal(r.GetArguments())
		return mcp.NewToolResultText(string(body)), err
	})
	s.AddTool(mcp.NewTool("ranges", mcp.WithString("query")), func(_ context.Context, r request) (*result, error) {
		var parts []any
		for key, value := range r.GetArguments() {
			parts = append(parts, key, value)
		}
		return text(parts...)
	})
	shared := func(_ context.Context, r request) (*result, error) {
		return text(r.GetString("path", ""), r.GetBool("force", false)) // want `^note: tool "shares_one" reads the argument "force"`
	}
	s.AddTool(mcp.NewTool("shares_one", mcp.WithString("path")), shared)
	s.AddTool(mcp.NewTool("shares_two", mcp.WithString("path"), mcp.WithBoolean("force")), shared)
	s.AddTool(mcp.NewTool("alias_second", mcp.WithString("path")), func(_ context.Context, r request) (*result, error) {
		path := r.GetString("path", "")
		if path == "" {
			path = r.GetString("file", "")
		}
		return text(path)
	})
	s.AddTool(mcp.NewTool("alias_at_once", mcp.WithString("path")), func(_ context.Context, r request) (*result, error) {
		return text(cmp.Or(r.GetString("path", ""), r.GetString("file", "")))
	})
	var options []mcp.ToolOption
	if os.Getenv("TENANTS") != "" {
		options = append(options, mcp.WithString("tenant"))
	}
	s.AddTool(mcp.NewTool("conditional", options...), func(_ context.Context, r request) (*result, error) {
		return text(r.GetString("tenant", ""))
	})
	s.AddTool(mcp.NewTool("refuses"), func(_ context.Context, r request) (*result, error) {
		if _, ok := r.GetArguments()["token"]; ok {
			return mcp.NewToolResultError("tokens are not taken here"), nil
		}
		return text()
	})
	s.AddTool(mcp.NewTool("ignores", mcp.WithString("thought")), func(_ context.Context, _ request) (*result, error) { return text() }) // want `^note: .*thought is never read`
	s.AddTool(mcp.NewTool("client_key"), func(_ context.Context, r request) (*result, error) {
		return text(r.GetBool("_submitted", false)) // want `^note: .*reads the argument "_submitted"`
	})
	s.AddTool(mcp.NewTool("computes", mcp.WithNumber("page", mcp.DefaultNumber(1)), mcp.WithString("path", mcp.DefaultString("/"))),
		func(_ context.Context, r request) (*result, error) {
			return text(r.GetInt("page", 0)+5, fmt.Sprintf("File: %s", r.GetString("path", "")))
		})
	s.Use(func(next server.ToolHandlerFunc) server.ToolHandlerFunc {
		return func(ctx context.Context, r request) (*result, error) {
			log.Print("logged", r.GetString("trace_id", ""))
			return next(ctx, r)
		}
	})
	s.AddTool(mcp.NewTool("for_middleware", mcp.WithString("trace_id")), func(_ context.Context, r request) (*result, error) { return text(r.Params.Name) })
	s.AddTool(mcp.NewTool("logs",
		mcp.WithString("used"),
		mcp.WithString("logged"), // want `logged reaches only a log`
	), func(_ context.Context, r request) (*result, error) {
		log.Printf("called with %v", r.GetArguments())
		return text(r.GetString("used", ""))
	})
}
