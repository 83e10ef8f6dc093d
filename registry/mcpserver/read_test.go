package mcpserver_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolvet/toolvet/registry"
	"github.com/toolvet/toolvet/registry/internal/sample"
	"github.com/toolvet/toolvet/registry/mcpserver"
)

func library(t *testing.T) *registry.Registry {
	t.Helper()
	r := registry.New()
	if err := sample.RegisterLibrary(r, sample.Library{}); err != nil {
		t.Fatal(err)
	}
	return r
}

// ask reads a URI, or gets a prompt that is written as "name key=value...". It returns the answer as JSON, or the error with its code.
func ask(t *testing.T, session *mcp.ClientSession, request string) string {
	t.Helper()
	var answer any
	var err error
	if words := strings.Fields(request); strings.Contains(request, "://") {
		var result *mcp.ReadResourceResult
		if result, err = session.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: request}); err == nil {
			answer = result.Contents
		}
	} else {
		params := &mcp.GetPromptParams{Name: words[0], Arguments: make(map[string]string)}
		for _, pair := range words[1:] {
			key, value, _ := strings.Cut(pair, "=")
			params.Arguments[key] = value
		}
		var result *mcp.GetPromptResult
		if result, err = session.GetPrompt(t.Context(), params); err == nil {
			answer = result.Messages
		}
	}
	if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok {
		return fmt.Sprint(refusal.Code, " ", refusal.Message)
	} else if err != nil {
		t.Fatal(err)
	}
	data, _ := json.Marshal(answer)
	return string(data)
}

func TestPromptsAndResources(t *testing.T) {
	for _, revision := range []string{"2025-11-25", "2026-07-28"} {
		session := connect(t, library(t), nil, nil, revision)
		notFound := ask(t, session, "library://nothing")
		for request, want := range map[string]string{
			"review stars=4":                        `[{"content":{"type":"text","text":"Give 4 stars, and be kind."},"role":"user"}]`,
			"review stars=4 mood=":                  `be kind.`,
			"review stars=four":                     `-32602 invalid arguments for review: stars`,
			"review stars=6":                        `-32602 invalid arguments for review: stars: got 6, want at most 5`,
			"review":                                `-32602 invalid arguments for review`,
			"review stars=0":                        `-32603 review failed with an internal error`,
			"cover":                                 `{"type":"image","mimeType":"image/png","data":"cG5n"},"role":"user"},{"content":{"type":"text","text":"I see."},"role":"assistant"}`,
			"library://rules":                       `[{"uri":"library://rules","mimeType":"text/markdown","text":"# Rules"}]`,
			"library://scans/a/b":                   `"blob":"YS9i"`,
			"library://books/7":                     `"mimeType":"application/json","text":"[1,\"\"]"`,
			"library://books/7?mood=harsh&first=12": `"text":"[12,\"harsh\"]"`,
			"library://books/seven":                 `-32602 invalid arguments`,
			"library://books/8":                     notFound,
		} {
			if got := ask(t, session, request); !strings.Contains(got, want) {
				t.Errorf("%s, on %s: got %s, want %s", request, revision, got, want)
			}
		}
	}
}

func TestMiddlewareSeesPromptsAndResources(t *testing.T) {
	r := library(t)
	var seen []string
	r.Use(func(registry.Handler) registry.Handler {
		return func(ctx context.Context, d registry.Definition, args json.RawMessage) (json.RawMessage, error) {
			seen = append(seen, fmt.Sprint(d.Kind(), " ", string(args), " ", mcpserver.Request(ctx) != nil))
			return nil, errors.New("not for you")
		}
	})
	session := connect(t, r, nil, nil, "")
	for _, request := range []string{"review stars=4", "library://rules", "library://books/7"} {
		if got := ask(t, session, request); !strings.Contains(got, "not for you") {
			t.Errorf("%s: got %s", request, got)
		}
	}
	if want := []string{`prompt {"mood":"kind","stars":4} true`, `resource {} true`, `template {"first":1,"id":7} true`}; !slices.Equal(seen, want) {
		t.Errorf("middleware saw %q, want %q", seen, want)
	}
}

func complete(t *testing.T, session *mcp.ClientSession, ref mcp.CompleteReference, argument, typed string) string {
	t.Helper()
	result, err := session.Complete(t.Context(), &mcp.CompleteParams{Ref: &ref, Argument: mcp.CompleteParamsArgument{Name: argument, Value: typed}})
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(result.Completion.Values, " ")
}

var reviewPrompt = mcp.CompleteReference{Type: "ref/prompt", Name: "review"}

func TestEnumsComplete(t *testing.T) {
	session := connect(t, library(t), nil, nil, "")
	template := mcp.CompleteReference{Type: "ref/resource", URI: "library://books/{id}{?first,mood}"}
	got := []string{complete(t, session, reviewPrompt, "mood", "K"), complete(t, session, template, "mood", "h"), complete(t, session, reviewPrompt, "stars", "")}
	if want := []string{"kind keen", "harsh", ""}; !slices.Equal(got, want) || session.InitializeResult().Capabilities.Completions == nil {
		t.Errorf("got %q, want %q, and the capability", got, want)
	}
}

// TestFilterHidesPromptsAndResources finds that a client cannot tell a hidden one from one that does not exist.
func TestFilterHidesPromptsAndResources(t *testing.T) {
	opts := &mcpserver.Options{Filter: mcpserver.FilterFunc(func(_ context.Context, _ mcp.Request, d registry.Definition) bool { return d.Name == "cover" })}
	hiding, lacking := connect(t, library(t), opts, nil, ""), connect(t, library(t).Filter(func(d registry.Definition) bool { return d.Name == "cover" }), nil, nil, "")
	for _, request := range []string{"cover", "review", "review stars=4", "library://rules", "library://books/7", "library://books/seven"} {
		if got, want := ask(t, hiding, request), ask(t, lacking, request); got != want {
			t.Errorf("%s: got %s, want %s", request, got, want)
		}
	}
	prompts, err1 := hiding.ListPrompts(t.Context(), nil)
	resources, err2 := hiding.ListResources(t.Context(), nil)
	templates, err3 := hiding.ListResourceTemplates(t.Context(), nil)
	if err := errors.Join(err1, err2, err3); err != nil {
		t.Fatal(err)
	}
	if len(prompts.Prompts) != 1 || len(resources.Resources)+len(templates.ResourceTemplates) != 0 || complete(t, hiding, reviewPrompt, "mood", "") != "" {
		t.Errorf("a client sees %v, %v and %v, or completions", prompts.Prompts, resources.Resources, templates.ResourceTemplates)
	}
}

func TestCompletionSaysThatThereAreMore(t *testing.T) {
	var values []string
	for i := range 130 {
		values = append(values, fmt.Sprintf(`"shelf%d"`, i))
	}
	r := registry.New()
	err := r.Register(registry.Binding{
		Kind: "prompt", Name: "browse", Func: func(shelf string) string { return shelf }, Params: []string{"shelf"},
		Entry: `{"name": "browse", "input_schema": {"type": "object", "properties": {"shelf": {"enum": [` + strings.Join(values, ",") + `]}}}}`,
	})
	if err != nil {
		t.Fatal(err)
	}
	params := &mcp.CompleteParams{Ref: &mcp.CompleteReference{Type: "ref/prompt", Name: "browse"}, Argument: mcp.CompleteParamsArgument{Name: "shelf"}}
	result, err := connect(t, r, nil, nil, "").Complete(t.Context(), params)
	if err != nil {
		t.Fatal(err)
	}
	if c := result.Completion; len(c.Values) != 100 || c.Total != 130 || !c.HasMore {
		t.Errorf("got %d values of %d, and hasMore is %v", len(c.Values), c.Total, c.HasMore)
	}
}
