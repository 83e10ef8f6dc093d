// Package main describes its prompts, its resources and itself badly.
package main

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func main() {
	const instructions = "Start with the list_book tool, and then call find_shelf."
	s := mcp.NewServer(&mcp.Implementation{Name: "library"}, &mcp.ServerOptions{Instructions: instructions}) // want `names the tool "list_book".*"list_books"`
	s.AddTool(&mcp.Tool{Name: "list_books", Description: "Gives the whole catalog.", InputSchema: map[string]any{"type": "object"}}, nil)
	s.AddPrompt(&mcp.Prompt{Name: "review"}, nil)                                                                                  // want `prompt "review" has no description`
	s.AddPrompt(&mcp.Prompt{Name: "rate", Description: "Asks for stars.", Arguments: []*mcp.PromptArgument{{Name: "title"}}}, nil) // want `has the argument "title", which has no description`
	s.AddResource(&mcp.Resource{URI: "library://rules", Name: "rules", Description: "What\u200b members agree to."}, nil)          // want `U\+200B`
	_ = s.Run(context.Background(), new(mcp.StdioTransport))
}
