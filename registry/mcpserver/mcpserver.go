// Package mcpserver serves a registry through the official MCP Go SDK.
package mcpserver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolvet/toolvet/internal/output/provider"
	"github.com/toolvet/toolvet/registry"
)

// Options say what to serve besides the tools.
type Options struct {
	// Agents serves each agent as a tool too.
	Agents bool
}

// Add adds the registry's tools to the server, as toolvet export -format mcp
// describes them. The options may be nil. If it fails, it has added nothing.
func Add(server *mcp.Server, r *registry.Registry, opts *Options) error {
	definitions := r.Tools()
	if opts != nil && opts.Agents {
		for name, agent := range r.Agents() {
			if _, taken := definitions[name]; taken {
				return fmt.Errorf("mcpserver: %q is both an agent and a tool; rename one", name)
			}
			definitions[name] = agent
		}
	}
	var adds []func()
	for _, name := range slices.Sorted(maps.Keys(definitions)) {
		tool, handler, err := convert(definitions[name])
		if err != nil {
			return fmt.Errorf("mcpserver: %q %w", name, err)
		}
		adds = append(adds, func() { server.AddTool(tool, handler) })
	}
	for _, add := range adds {
		add()
	}
	return nil
}

func convert(d registry.Definition) (*mcp.Tool, mcp.ToolHandler, error) {
	adapted := provider.MCP.Adapt(&d.Entry)
	for _, v := range adapted.Violations {
		if v.Severity == provider.Refused {
			return nil, nil, errors.New(v.String())
		}
	}
	described := adapted.MCP()
	// Raw schemas keep their order and their large numbers.
	tool := &mcp.Tool{Name: d.Name, Title: d.Title, Description: d.Description, InputSchema: described.Get("inputSchema").Raw()}
	if output := described.Get("outputSchema"); output != nil {
		tool.OutputSchema = output.Raw()
	}
	if annotations := described.Get("annotations"); annotations != nil {
		if err := json.Unmarshal(annotations.Raw(), &tool.Annotations); err != nil {
			return nil, nil, fmt.Errorf("has annotations that the SDK does not take: %w", err)
		}
	}
	nest := provider.NeedsNesting(adapted.Output)
	return tool, func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		result := &mcp.CallToolResult{Content: []mcp.Content{}}
		data, err := d.Call(ctx, request.Params.Arguments)
		switch {
		case err != nil:
			result.SetError(err) // as a result, so that the model sees it
		case tool.OutputSchema != nil:
			if nest {
				data = fmt.Appendf(nil, `{"result":%s}`, data)
			}
			result.StructuredContent, result.Content = data, []mcp.Content{&mcp.TextContent{Text: string(data)}}
		}
		return result, nil
	}, nil
}
