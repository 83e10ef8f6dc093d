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
	"github.com/toolvet/toolvet/registry/internal/caller"
)

// Options say what to serve besides the tools, and to whom.
type Options struct {
	// Agents serves each agent as a tool too.
	Agents bool
	// Meta lists the values of a tool's meta directives as its _meta.
	Meta bool
	// Confirm asks the user, through elicitation, before each call of a tool that may destroy data:
	// to MCP, that is any which is marked neither readonly nor destructive=false.
	// A client that cannot ask cannot call such a tool.
	Confirm bool
	// Filter, if not nil, chooses the tools, prompts and resources that each request may list and use.
	Filter Filter
	// Key lets the servers behind a load balancer accept each other's confirmations. Give them all the same secret
	// of 32 random bytes. An answer counts for an hour, and only for the call and the question that it was about.
	// Each server takes it once, so a client could use it once more on each other server, or after a restart.
	// Without a key, an answer counts only on the server that has asked.
	Key []byte
}

// A Filter chooses tools, prompts and resources for a request. Its token and headers are in its GetExtra.
type Filter interface {
	Allows(ctx context.Context, request mcp.Request, d registry.Definition) bool
}

// A FilterFunc is a function that serves as a [Filter].
type FilterFunc func(ctx context.Context, request mcp.Request, d registry.Definition) bool

// Allows calls f.
func (f FilterFunc) Allows(ctx context.Context, request mcp.Request, d registry.Definition) bool {
	return f(ctx, request, d)
}

// Request returns the request that a function or middleware is serving, or nil if the call did not come over MCP.
// For a prompt or a resource, it is a call of that name, with the session, token, headers and _meta of the real request.
func Request(ctx context.Context) *mcp.CallToolRequest {
	request, _ := caller.From(ctx).Request.(*mcp.CallToolRequest)
	return request
}

// Add adds the registry's tools, prompts and resources to the server, as toolvet export
// describes them. The options may be nil. If it fails, it has added nothing.
func Add(server *mcp.Server, r *registry.Registry, opts *Options) error {
	if opts == nil {
		opts = new(Options)
	}
	definitions := r.Tools()
	if opts.Agents {
		for name, agent := range r.Agents() {
			if _, taken := r.ToolSchema(name); taken {
				return fmt.Errorf("mcpserver: %q is both an agent and a tool; rename one", name)
			}
			definitions[name] = agent
		}
	}
	// The SDK panics on a tool that it refuses, so each is first tried on a server that nobody sees.
	trial, byName := mcp.NewServer(&mcp.Implementation{Name: "trial"}, nil), make(names)
	var tools []*tool
	shared := served{options: *opts, notary: newNotary(opts.Key)}
	for _, name := range slices.Sorted(maps.Keys(definitions)) {
		t, err := newTool(shared.with(definitions[name]))
		if err == nil {
			err = panicsAsError(func() { trial.AddTool(t.listed, t.handle) })
		}
		if err != nil {
			return fmt.Errorf("mcpserver: %q %w", name, err)
		}
		tools, byName[name] = append(tools, t), t
	}
	others := newCatalog(r, shared)
	if err := panicsAsError(func() { others.addTo(trial) }); err != nil {
		return fmt.Errorf("mcpserver: a prompt or a resource %w", err)
	}
	others.addTo(server)
	for _, t := range tools {
		for _, alias := range t.Aliases {
			if byName[alias] == nil {
				byName[alias] = t
			}
		}
		server.AddTool(t.listed, t.handle)
	}
	if opts.Filter != nil || len(byName) > len(tools) {
		server.AddReceivingMiddleware(byName.intercept)
	}
	return nil
}

// A served is a definition with the options that it is served under.
type served struct {
	registry.Definition

	options Options
	notary  *notary
}

func (s served) with(d registry.Definition) served {
	s.Definition = d
	return s
}

func (s served) meta() (meta mcp.Meta) {
	if s.options.Meta && len(s.Metadata) > 0 {
		meta = make(mcp.Meta)
		for key, value := range s.Metadata {
			meta[key] = value
		}
	}
	return meta
}

func (s served) isHidden(ctx context.Context, request mcp.Request) bool {
	return s.options.Filter != nil && !s.options.Filter.Allows(ctx, request, s.Definition)
}

type tool struct {
	served

	listed *mcp.Tool
	nests  bool // its result goes under the key "result"
}

func newTool(d served) (*tool, error) {
	adapted := provider.MCP.Adapt(&d.Entry)
	for _, v := range adapted.Violations {
		if v.Severity == provider.Refused {
			return nil, errors.New(v.String())
		}
	}
	described := adapted.MCP()
	// Raw schemas keep their order and their large numbers.
	listed := &mcp.Tool{Name: d.Name, Title: d.Title, Description: d.Description, InputSchema: described.Get("inputSchema").Raw()}
	if output := described.Get("outputSchema"); output != nil {
		listed.OutputSchema = output.Raw()
	}
	if annotations := described.Get("annotations"); annotations != nil {
		if err := json.Unmarshal(annotations.Raw(), &listed.Annotations); err != nil {
			return nil, fmt.Errorf("has annotations that the SDK does not take: %w", err)
		}
	}
	t := &tool{d, listed, provider.NestsResult(&d.Entry)}
	listed.Meta = t.meta()
	return t, nil
}

func panicsAsError(add func()) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("is refused by the SDK: %v", cause)
		}
	}()
	add()
	return nil
}

// names has the tools by name and by alias.
type names map[string]*tool

// aliasKey is that of the name which a call has come with, in its context.
type aliasKey struct{}

// intercept answers to aliases, and takes what the filter hides off the list. It leaves the server's other tools alone.
func (byName names) intercept(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		if call, ok := request.(*mcp.CallToolRequest); ok && call.Params != nil && byName[call.Params.Name] != nil {
			ctx = context.WithValue(ctx, aliasKey{}, call.Params.Name)
			call.Params.Name = byName[call.Params.Name].Name
		}
		result, err := next(ctx, method, request)
		if list, ok := result.(*mcp.ListToolsResult); ok && err == nil {
			list.Tools = slices.DeleteFunc(slices.Clone(list.Tools), func(listed *mcp.Tool) bool {
				t := byName[listed.Name]
				if t != nil && t.options.Filter != nil {
					list.CacheScope = "private" // another user's list may differ
				}
				return t != nil && t.isHidden(ctx, request)
			})
		}
		return result, err
	}
}
