// Package main has resources that cannot be read, beside some that can.
package main

import (
	"context"
	"net/url"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func read(_ context.Context, r *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
	return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{URI: r.Params.URI, Text: r.Params.URI}}}, nil
}

func paged(_ context.Context, r *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
	u, err := url.Parse(r.Params.URI)
	if err != nil {
		return nil, err
	}
	return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{URI: r.Params.URI, Text: u.Query().Get("page")}}}, nil
}

func sorted(_ context.Context, r *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
	u, err := url.Parse(r.Params.URI)
	if err != nil {
		return nil, err
	}
	return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{URI: r.Params.URI, Text: u.Query().Get("order")}}}, nil
}

func show(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, any, error) {
	return nil, "shown", nil
}

func main() {
	s := mcp.NewServer(&mcp.Implementation{Name: "library"}, nil)
	s.AddResource(&mcp.Resource{URI: "library://rules", Name: "rules"}, read)
	s.AddResource(&mcp.Resource{URI: "library://teams/{id}", Name: "team"}, read) // want `has {id} in a fixed URI`
	s.AddResource(&mcp.Resource{URI: "hours", Name: "hours"}, read)               // want `has no scheme`
	s.AddResource(&mcp.Resource{URI: "library://a b/c", Name: "spaced"}, read)    // want `does not parse .* go-sdk panics`
	s.AddResource(&mcp.Resource{URI: "library://map", Name: "old"}, read)
	s.AddResource(&mcp.Resource{URI: "library://map", Name: "new"}, read) // want `overwrites the one registered at`

	s.AddResourceTemplate(&mcp.ResourceTemplate{URITemplate: "library://books/{book-id}", Name: "book"}, read) // want `does not parse .* panics at start-up`
	s.AddResourceTemplate(&mcp.ResourceTemplate{URITemplate: "files://{+path}", Name: "file"}, read)
	s.AddResourceTemplate(&mcp.ResourceTemplate{URITemplate: "files://{dir}/index", Name: "index"}, read) // want `is never reached, since "files://{\+path}"`
	s.AddResourceTemplate(&mcp.ResourceTemplate{URITemplate: "files://docs/{name}", Name: "doc"}, read)
	s.AddResourceTemplate(&mcp.ResourceTemplate{URITemplate: "library://loans/{member}", Name: "loans"}, paged) // want `matches no URI with a query.*{\?page}`
	s.AddResourceTemplate(&mcp.ResourceTemplate{URITemplate: "library://holds/{member}{?order}", Name: "holds"}, sorted)
	long := "files://{dir}/" + strings.Repeat("x", 6000) // want `may be hidden by .* bound of 5000 states`
	s.AddResourceTemplate(&mcp.ResourceTemplate{URITemplate: long, Name: "long"}, read)

	mcp.AddTool(s, &mcp.Tool{Name: "rules", Meta: mcp.Meta{"ui": map[string]any{"resourceUri": "library://rules"}}}, show)
	mcp.AddTool(s, &mcp.Tool{Name: "shelf", Meta: mcp.Meta{"ui": map[string]any{"resourceUri": "ui://shelf"}}}, show) // want `has its interface at "ui://shelf"`
	_ = s.Run(context.Background(), new(mcp.StdioTransport))
}
