package main

import (
	"bytes"
	"context"
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type search struct {
	Text  string `json:"text"`
	Limit int    `json:"limit,omitempty"` // want `Limit is never read`
}

const optionalQuery = `{"type":"object","properties":{"query":{"type":"string"}}}`

func reply(text string) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}
}

func addOfficial(s *mcp.Server) {
	mcp.AddTool(s, &mcp.Tool{Name: "unread_field"}, func(_ context.Context, _ *mcp.CallToolRequest, in search) (*mcp.CallToolResult, any, error) {
		return reply(in.Text), nil, nil
	})
	mcp.AddTool(s, &mcp.Tool{Name: "empty_output"}, // want `has struct\{\} for its output`
		func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, struct{}, error) {
			return reply("done"), struct{}{}, nil
		})
	// The SDK validates a call before a typed handler sees it.
	required := json.RawMessage(`{"type":"object","properties":{"query":{"type":"string"}},"required":["query"]}`)
	mcp.AddTool(s, &mcp.Tool{Name: "validated", InputSchema: required},
		func(_ context.Context, _ *mcp.CallToolRequest, args map[string]any) (*mcp.CallToolResult, any, error) {
			return reply(args["query"].(string)), nil, nil
		})
	s.AddTool(&mcp.Tool{Name: "decodes_nothing", InputSchema: json.RawMessage(optionalQuery)},
		func(_ context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			var in struct{ Query string }
			if err := json.Unmarshal(r.Params.Arguments, &in); err != nil {
				return nil, err // want `decodes its raw arguments even when a valid call has none`
			}
			return reply(in.Query), nil
		})
	s.AddTool(&mcp.Tool{Name: "decodes_stream", InputSchema: json.RawMessage(optionalQuery)},
		func(_ context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			var in struct{ Query, Sort string }
			if raw := bytes.TrimSpace(r.Params.Arguments); len(raw) > 0 {
				decoder := json.NewDecoder(bytes.NewReader(raw))
				decoder.DisallowUnknownFields()
				if err := decoder.Decode(&in); err != nil {
					return nil, err
				}
			}
			query := in.Query
			return reply(query + in.Sort), nil // want `reads the argument "Sort"`
		})
}
