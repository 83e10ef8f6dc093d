// This program prints the prompts, resources and templates that a client of the official SDK is served.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func main() {
	ctx := context.Background()
	s := mcp.NewServer(&mcp.Implementation{Name: "server"}, &mcp.ServerOptions{Instructions: "Read the rules first."})
	s.AddPrompt(&mcp.Prompt{
		Name: "review", Title: "Review", Description: "Asks for a review.", Meta: mcp.Meta{"group": "books"},
		Icons:     []mcp.Icon{{Source: "https://library.example/review.png", MIMEType: "image/png"}},
		Arguments: []*mcp.PromptArgument{{Name: "title", Title: "Title", Description: "of the book", Required: true}, {Name: "tone"}},
	}, nil)
	for _, name := range []string{"first", "second", "removed"} {
		s.AddPrompt(&mcp.Prompt{Name: name}, nil)
		s.AddResource(&mcp.Resource{URI: "library://" + name, Name: name}, nil)
		s.AddResourceTemplate(&mcp.ResourceTemplate{URITemplate: "library://" + name + "/{id}", Name: name}, nil)
	}
	s.RemovePrompts("removed")
	s.RemoveResources("library://removed")
	s.RemoveResourceTemplates("library://removed/{id}")
	s.AddResource(&mcp.Resource{
		URI: "library://first", Name: "overwritten", Title: "Rules", Description: "What members agree to.", MIMEType: "text/markdown", Size: 12,
		Annotations: &mcp.Annotations{Audience: []mcp.Role{"user"}, Priority: 0.5},
	}, nil)
	s.AddResourceTemplate(&mcp.ResourceTemplate{URITemplate: "files://{+path}{?rev}", Name: "file", Title: "File", MIMEType: "text/plain"}, nil)

	serverEnd, clientEnd := mcp.NewInMemoryTransports()
	must(s.Connect(ctx, serverEnd, nil))
	session := must(mcp.NewClient(&mcp.Implementation{Name: "client"}, nil).Connect(ctx, clientEnd, nil))
	os.Stdout.Write(must(json.Marshal(map[string]any{
		"prompts":           must(session.ListPrompts(ctx, nil)).Prompts,
		"resources":         must(session.ListResources(ctx, nil)).Resources,
		"resourceTemplates": must(session.ListResourceTemplates(ctx, nil)).ResourceTemplates,
		"instructions":      session.InitializeResult().Instructions,
	})))
}

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}
