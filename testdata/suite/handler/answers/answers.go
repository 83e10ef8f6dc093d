// Package answers has tools whose answers or requests say something else than is meant.
package answers

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

type (
	request = mcp.CallToolRequest
	result  = mcp.CallToolResult
	userKey struct{}
	order   struct{ Total *float64 }
)

func withUser(next server.ToolHandlerFunc) server.ToolHandlerFunc {
	return func(ctx context.Context, r request) (*result, error) {
		return next(context.WithValue(ctx, userKey{}, "guest"), r)
	}
}

func patch(change map[string]bool) (*result, error) {
	body, _ := json.Marshal(change)
	r, _ := http.NewRequest(http.MethodPatch, "https://shop.example/listing", bytes.NewReader(body))
	if _, err := http.DefaultClient.Do(r); err != nil {
		return mcp.NewToolResultError(err.Error()), nil
	}
	return mcp.NewToolResultText("saved"), nil
}

func New(cancel func(id string), latest func() order) *server.MCPServer {
	s := server.NewMCPServer("shop", "1", server.WithToolHandlerMiddleware(withUser))
	id := mcp.WithString("order", mcp.Required())
	s.AddTool(mcp.NewTool("refuses_softly", id), func(_ context.Context, r request) (*result, error) {
		if r.GetString("order", "") == "" {
			return mcp.NewToolResultText("order is required"), nil // want `^warning: .*as a success`
		}
		cancel(r.GetString("order", ""))
		return mcp.NewToolResultText("cancelled"), nil
	})
	s.AddTool(mcp.NewTool("misnames", id), func(_ context.Context, r request) (*result, error) {
		if r.GetString("order", "") == "" {
			return mcp.NewToolResultError("invoice is required"), nil // want `^warning: .*"invoice"`
		}
		cancel(r.GetString("order", ""))
		return mcp.NewToolResultText("cancelled"), nil
	})
	s.AddTool(mcp.NewTool("update_listing", mcp.WithBoolean("hidden")), func(_ context.Context, r request) (*result, error) {
		return patch(map[string]bool{"hidden": r.GetBool("hidden", false)}) // want `^warning: .*false.*"hidden"`
	})
	s.AddTool(mcp.NewTool("update_with_care", mcp.WithBoolean("hidden")), func(_ context.Context, r request) (*result, error) {
		change := map[string]bool{}
		if hidden, err := r.RequireBool("hidden"); err == nil {
			change["hidden"] = hidden
		}
		return patch(change)
	})
	s.AddTool(mcp.NewTool("prints_pointer"), func(context.Context, request) (*result, error) {
		return mcp.NewToolResultText(fmt.Sprintf("total: %v", latest().Total)), nil // want `^warning: .*address`
	})
	s.AddPrompt(mcp.NewPrompt("needs_user"), func(ctx context.Context, _ mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		user, ok := ctx.Value(userKey{}).(string) // want `^error: .*middleware`
		if !ok {
			return nil, errors.New("nobody is signed in")
		}
		return mcp.NewGetPromptResult(user, nil), nil
	})
	return s
}
