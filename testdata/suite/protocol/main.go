// This program gives answers that MCP does not allow, or that a model never sees.
package main

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type (
	request = mcp.CallToolRequest
	result  = mcp.CallToolResult
)

var noInput = json.RawMessage(`{"type":"object"}`)

func main() {
	s := mcp.NewServer(&mcp.Implementation{Name: "protocol"}, nil)
	s.AddTool(&mcp.Tool{Name: "closed", InputSchema: noInput}, func(context.Context, *request) (*result, error) {
		return nil, errors.New("the desk is closed") // want `sends a failure as a JSON-RPC error \(2 tools do so from this package\)`
	})
	s.AddTool(&mcp.Tool{Name: "cover", InputSchema: noInput}, func(context.Context, *request) (*result, error) {
		data, err := os.ReadFile("cover.png")
		if err != nil {
			return nil, fmt.Errorf("no cover: %w", err)
		}
		image := &mcp.ImageContent{MIMEType: "image/png", Data: []byte(base64.StdEncoding.EncodeToString(data))} // want `as base64 twice`
		return &result{Content: []mcp.Content{image}}, nil
	})
	s.AddTool(&mcp.Tool{Name: "nothing", InputSchema: noInput}, func(context.Context, *request) (*result, error) {
		return nil, nil // go-sdk answers that with empty content
	})
	// The generic AddTool makes a result of an error.
	mcp.AddTool(s, &mcp.Tool{Name: "typed"}, func(context.Context, *request, struct{}) (*result, any, error) {
		return nil, nil, os.ErrPermission
	})
	mcp.AddTool(s, &mcp.Tool{Name: "asks"}, func(ctx context.Context, r *request, _ struct{}) (*result, any, error) {
		_, err := r.Session.Elicit(ctx, &mcp.ElicitParams{Message: "Sure?"}) // want `fails for any client that speaks revision 2026-07-28; return`
		return nil, nil, err
	})
	mcp.AddTool(s, &mcp.Tool{Name: "goes_on"}, func(ctx context.Context, r *request, _ struct{}) (*result, any, error) {
		answer, err := r.Session.Elicit(ctx, &mcp.ElicitParams{Message: "Sure?"}) // want `and then does its work unconfirmed`
		if err == nil && answer.Action != "accept" {
			return nil, nil, nil
		}
		return nil, nil, os.Remove("loans.db")
	})
	log.Fatal(s.Run(context.Background(), &mcp.StdioTransport{}))
}
