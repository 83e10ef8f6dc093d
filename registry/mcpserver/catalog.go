package mcpserver

import (
	"context"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolvet/toolvet/registry"
)

// This file lists prompts and resources, and hides them. read.go calls them.

// A catalog has the prompts by name, and the resources and templates by their text.
type catalog struct {
	prompts, resources map[string]served
	isFiltered         bool
	// hasOwnCompletions says that the server has told a client of a handler of completions of its own.
	hasOwnCompletions atomic.Bool
}

func newCatalog(r *registry.Registry, shared served) *catalog {
	c := &catalog{prompts: make(map[string]served), resources: make(map[string]served), isFiltered: shared.options.Filter != nil}
	for name, d := range r.Prompts() {
		c.prompts[name] = shared.with(d)
	}
	for key, d := range r.Resources() {
		c.resources[key] = shared.with(d)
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
// It hands every request on, since the server may have had middleware before, which must be able to refuse it.
func (c *catalog) intercept(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		switch request := request.(type) {
		case *mcp.GetPromptRequest:
			if s, isOwn := c.promptOf(request); isOwn {
				ctx = s.padArguments(ctx, request.Params)
			}
		case *mcp.CompleteRequest:
			if s, isOwn := c.referredTo(request); isOwn {
				result, err := next(ctx, method, request)
				return c.complete(ctx, s, request, result, err)
			}
		}
		result, err := next(ctx, method, request)
		if err == nil {
			c.amend(ctx, request, result)
		}
		return result, err
	}
}

// paddingKey is that of the names which [served.padArguments] has added, in a context.
type paddingKey struct{}

// padArguments gives each required argument that a request lacks an empty value, which [withoutPadding] takes away again.
// The SDK would refuse the request before the registry's middleware could supply the argument, and in words that give a hidden prompt away.
func (s served) padArguments(ctx context.Context, params *mcp.GetPromptParams) context.Context {
	padded := make(map[string]string)
	for _, a := range s.Arguments {
		if _, isGiven := params.Arguments[a.Name]; a.Required && !isGiven {
			padded[a.Name] = ""
		}
	}
	ctx = context.WithValue(ctx, paddingKey{}, slices.Collect(maps.Keys(padded)))
	if len(padded) > 0 {
		maps.Copy(padded, params.Arguments)
		params.Arguments = padded
	}
	return ctx
}

// withoutPadding returns a prompt's arguments less those that are only padding. The server's middleware may have given one a value.
func withoutPadding(ctx context.Context, arguments map[string]string) map[string]string {
	padding, _ := ctx.Value(paddingKey{}).([]string)
	given := make(map[string]string)
	for name, value := range arguments {
		if value != "" || !slices.Contains(padding, name) {
			given[name] = value
		}
	}
	return given
}

func (c *catalog) promptOf(request *mcp.GetPromptRequest) (s served, isOwn bool) {
	if request.Params != nil {
		s, isOwn = c.prompts[request.Params.Name]
	}
	return s, isOwn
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
		result.Capabilities = c.withCompletions(result.Capabilities)
	case *mcp.DiscoverResult:
		result.Capabilities = c.withCompletions(result.Capabilities)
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
