package mcpserver

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolvet/toolvet/internal/jsontree"
	"github.com/toolvet/toolvet/manifest"
	"github.com/toolvet/toolvet/registry"
)

// This file lists prompts and resources, hides them, and completes their arguments. read.go calls them.

// A catalog has the prompts by name, and the resources and templates by their text.
type catalog struct {
	prompts, resources map[string]served
	isFiltered         bool
}

func newCatalog(r *registry.Registry, opts Options) *catalog {
	c := &catalog{prompts: make(map[string]served), resources: make(map[string]served), isFiltered: opts.Filter != nil}
	for name, d := range r.Prompts() {
		c.prompts[name] = served{d, opts}
	}
	for key, d := range r.Resources() {
		c.resources[key] = served{d, opts}
	}
	return c
}

func (c *catalog) addTo(server *mcp.Server) {
	for _, s := range c.prompts {
		prompt := &mcp.Prompt{Name: s.Name, Title: s.Title, Description: s.Description, Meta: s.meta()}
		for _, a := range s.Arguments {
			prompt.Arguments = append(prompt.Arguments, &mcp.PromptArgument{Name: a.Name, Title: a.Title, Description: a.Description, Required: a.Required})
		}
		server.AddPrompt(prompt, s.getPrompt)
	}
	for _, s := range c.resources {
		if s.URI != "" {
			server.AddResource(&mcp.Resource{URI: s.URI, Name: s.Name, Title: s.Title, Description: s.Description, MIMEType: s.MIMEType, Meta: s.meta()}, s.read)
			continue
		}
		server.AddResourceTemplate(&mcp.ResourceTemplate{
			URITemplate: s.URITemplate, Name: s.Name, Title: s.Title, Description: s.Description, MIMEType: s.MIMEType, Meta: s.meta(),
		}, s.read)
	}
	if len(c.prompts)+len(c.resources) > 0 {
		server.AddReceivingMiddleware(c.intercept)
	}
}

// intercept does what the SDK has no place for once a server is made. It leaves the server's other prompts and resources alone.
func (c *catalog) intercept(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		switch request := request.(type) {
		case *mcp.GetPromptRequest:
			// The SDK would refuse it first, unseen by middleware, and in words that give a hidden prompt away.
			if s, isOwn := c.promptOf(request); isOwn && s.lacksRequired(request.Params.Arguments) {
				return asResult(s.getPrompt(ctx, request))
			}
		case *mcp.CompleteRequest:
			if s, isOwn := c.referredTo(request); isOwn {
				return s.complete(ctx, request, func() (mcp.Result, error) { return next(ctx, method, request) })
			}
		}
		result, err := next(ctx, method, request)
		if err == nil {
			c.amend(ctx, request, result)
		}
		return result, err
	}
}

func asResult(result *mcp.GetPromptResult, err error) (mcp.Result, error) {
	if err != nil {
		return nil, err
	}
	return result, nil
}

func (c *catalog) promptOf(request *mcp.GetPromptRequest) (s served, isOwn bool) {
	if request.Params != nil {
		s, isOwn = c.prompts[request.Params.Name]
	}
	return s, isOwn
}

func (s served) lacksRequired(arguments map[string]string) bool {
	return slices.ContainsFunc(s.Arguments, func(a manifest.Argument) bool {
		_, isGiven := arguments[a.Name]
		return a.Required && !isGiven
	})
}

func (c *catalog) referredTo(request *mcp.CompleteRequest) (s served, isOwn bool) {
	switch params := request.Params; {
	case params == nil || params.Ref == nil:
	case params.Ref.Type == "ref/prompt":
		s, isOwn = c.prompts[params.Ref.Name]
	default:
		s, isOwn = c.resources[params.Ref.URI]
	}
	return s, isOwn
}

// amend states that the server completes, and takes what is hidden off its lists.
func (c *catalog) amend(ctx context.Context, request mcp.Request, result mcp.Result) {
	isHidden := func(among map[string]served, key string) bool {
		s, isOwn := among[key]
		return isOwn && s.isHidden(ctx, request)
	}
	var list *mcp.Cacheable
	switch result := result.(type) {
	case *mcp.InitializeResult:
		result.Capabilities = withCompletions(result.Capabilities)
	case *mcp.DiscoverResult:
		result.Capabilities = withCompletions(result.Capabilities)
	case *mcp.ListPromptsResult:
		list = &result.Cacheable
		result.Prompts = slices.DeleteFunc(slices.Clone(result.Prompts), func(p *mcp.Prompt) bool { return isHidden(c.prompts, p.Name) })
	case *mcp.ListResourcesResult:
		list = &result.Cacheable
		result.Resources = slices.DeleteFunc(slices.Clone(result.Resources), func(r *mcp.Resource) bool { return isHidden(c.resources, r.URI) })
	case *mcp.ListResourceTemplatesResult:
		list = &result.Cacheable
		result.ResourceTemplates = slices.DeleteFunc(slices.Clone(result.ResourceTemplates), func(t *mcp.ResourceTemplate) bool {
			return isHidden(c.resources, t.URITemplate)
		})
	}
	if list != nil && c.isFiltered {
		list.CacheScope = "private" // another user's list may differ
	}
}

func withCompletions(capabilities *mcp.ServerCapabilities) *mcp.ServerCapabilities {
	amended := *cmp.Or(capabilities, new(mcp.ServerCapabilities))
	amended.Completions = cmp.Or(amended.Completions, new(mcp.CompletionCapabilities))
	return &amended
}

// maxCompletions is MCP's limit on the values in one answer.
const maxCompletions = 100

// complete offers the values of an enum or a boolean that start with what has been typed. Any other argument is for the server's own handler.
func (s served) complete(ctx context.Context, request *mcp.CompleteRequest, ownHandler func() (mcp.Result, error)) (mcp.Result, error) {
	result := &mcp.CompleteResult{Completion: mcp.CompletionResultDetails{Values: []string{}}}
	if s.isHidden(ctx, request) {
		return result, nil
	}
	property := jsontree.FromRaw(s.InputSchema).Get("properties").Get(request.Params.Argument.Name).NonNull()
	values := property.Get("enum").Elems()
	if values == nil && property.HasType("boolean") {
		values = []*jsontree.Value{jsontree.Bool(true), jsontree.Bool(false)}
	}
	if values == nil {
		own, err := ownHandler()
		if refusal, ok := errors.AsType[*jsonrpc.Error](err); !ok || refusal.Code != jsonrpc.CodeMethodNotFound {
			return own, err
		}
	}
	details := &result.Completion
	for _, v := range values {
		if !v.Is(jsontree.KindNull) && strings.HasPrefix(strings.ToLower(v.Text), strings.ToLower(request.Params.Argument.Value)) {
			details.Values = append(details.Values, v.Text)
		}
	}
	details.Total, details.HasMore = len(details.Values), len(details.Values) > maxCompletions
	details.Values = details.Values[:min(details.Total, maxCompletions)]
	return result, nil
}
