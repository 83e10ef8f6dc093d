package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

type (
	request = mcp.CallToolRequest
	result  = mcp.CallToolResult
)

func text(parts ...any) (*result, error) { return mcp.NewToolResultText(fmt.Sprintln(parts...)), nil }

// required is the kind of helper that defeats a search for string literals.
func required[T any](args map[string]any, key string) (T, error) {
	v, ok := args[key].(T)
	if !ok {
		return v, fmt.Errorf("%s is missing", key)
	}
	return v, nil
}

func addArguments(s *server.MCPServer) {
	s.AddTool(mcp.NewTool("misspelt",
		mcp.WithString("user_id", mcp.Required()), // want `user_id is never read`
	), func(_ context.Context, r request) (*result, error) {
		id, err := required[string](r.GetArguments(), "userId") // want `needs the argument "userId".*did you mean "user_id"`
		if err != nil {
			return nil, err
		}
		return text(id)
	})
	s.AddTool(mcp.NewTool("undeclared"), func(_ context.Context, r request) (*result, error) {
		return text(r.GetString("sort", "name")) // want `reads the argument "sort", which its schema does not declare`
	})
	s.AddTool(mcp.NewTool("unread",
		mcp.WithString("pod"),
		mcp.WithString("container"), // want `container.* is never read`
	), func(_ context.Context, r request) (*result, error) {
		return text(r.GetString("pod", ""))
	})
	s.AddTool(mcp.NewTool("wrong_type", mcp.WithNumber("id", mcp.Required())), func(_ context.Context, r request) (*result, error) {
		id, err := r.RequireString("id") // want `reads the argument "id" as string, but its schema says number`
		if err != nil {
			return nil, err
		}
		return text(id)
	})
	s.AddTool(mcp.NewTool("impossible_type", mcp.WithNumber("width", mcp.Required())), func(_ context.Context, r request) (*result, error) {
		width, err := required[int](r.GetArguments(), "width") // want `asserts that the argument "width" is int, which decoded JSON never is`
		if err != nil {
			return nil, err
		}
		return text(width)
	})
	s.AddTool(mcp.NewTool("wrong_field", mcp.WithString("count", mcp.Required())), func(_ context.Context, r request) (*result, error) {
		var in struct{ Count int }
		if err := r.BindArguments(&in); err != nil { // want `binds the argument "count" to a field of type int, but its schema says string`
			return nil, err
		}
		return text(in.Count)
	})
	s.AddTool(mcp.NewTool("exponent", mcp.WithNumber("issue_id")), func(_ context.Context, r request) (*result, error) {
		return text(fmt.Sprintf("/issues/%v", r.GetArguments()["issue_id"])) // want `prints the argument "issue_id" with %v`
	})
	s.AddTool(mcp.NewTool("bare_optional", mcp.WithString("label")), func(_ context.Context, r request) (*result, error) {
		return text(r.GetArguments()["label"].(string)) // want `panics when the optional argument "label" is left out`
	})
	s.AddTool(mcp.NewTool("bare_required", mcp.WithString("owner", mcp.Required()), mcp.WithString("repo", mcp.Required())),
		func(_ context.Context, r request) (*result, error) {
			owner := r.GetArguments()["owner"].(string) // want `panics when a call lacks the argument "owner"`
			repo := r.GetArguments()["repo"].(string)   // want `panics when a call lacks the argument "repo"`
			return text(owner, repo)
		})
	s.AddTool(mcp.NewTool("bare_type", mcp.WithString("label")), func(_ context.Context, r request) (*result, error) {
		if label, ok := r.GetArguments()["label"]; ok {
			return text(label.(string)) // want `panics when the argument "label" has another type`
		}
		return text()
	})
	s.AddTool(mcp.NewTool("bare_arguments", mcp.WithString("label")), func(_ context.Context, r request) (*result, error) {
		label, _ := r.Params.Arguments.(map[string]any)["label"].(string) // want `panics when a call has no arguments at all`
		return text(label)
	})
	s.AddTool(mcp.NewTool("insists", mcp.WithString("city")), func(_ context.Context, r request) (*result, error) {
		city := strings.TrimSpace(r.GetString("city", "")) // want `fails without the argument "city", which is optional`
		if city == "" {
			return mcp.NewToolResultError("no city"), nil
		}
		return text(city)
	})
	s.AddTool(mcp.NewTool("default_in_words", mcp.WithNumber("width", mcp.Description("in pixels (default: 1700)"))), func(_ context.Context, r request) (*result, error) {
		return text(r.GetInt("width", 1280)) // want `takes 1280 when the argument "width" is left out, but its description gives the default 1700`
	})
	s.AddTool(mcp.NewTool("other_default", mcp.WithNumber("limit", mcp.DefaultNumber(20))), func(_ context.Context, r request) (*result, error) {
		return text(r.GetInt("limit", 50)) // want `takes 50 when the argument "limit" is left out, but its schema gives the default 20`
	})
}
