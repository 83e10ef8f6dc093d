// Package main has the handlers of prompts, templates and completions.
package main

import (
	"context"
	"errors"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

func say(text string) *mcp.GetPromptResult {
	return mcp.NewGetPromptResult("", []mcp.PromptMessage{mcp.NewPromptMessage(mcp.RoleUser, mcp.NewTextContent(text))})
}

func sound(_ context.Context, r mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
	if r.Params.Arguments["title"] == "" {
		return nil, errors.New("no title")
	}
	return say("Review " + r.Params.Arguments["title"]), nil
}

func misspelled(_ context.Context, r mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
	return say("Review " + r.Params.Arguments["titel"]), nil // want `reads the argument "titel", which it does not declare.*"title"`
}

func unenforced(_ context.Context, r mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
	return say("Review " + r.Params.Arguments["title"]), nil // want `is served with a hole`
}

func asserted(_ context.Context, r mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
	isbn, ok := r.Params.Arguments["isbn"].(string) // want `mcp-go gives a \[\]string`
	if !ok {
		return nil, errors.New("no ISBN")
	}
	return []mcp.ResourceContents{mcp.TextResourceContents{URI: r.Params.URI, Text: isbn}}, nil
}

func indexed(_ context.Context, r mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
	isbn, ok := r.Params.Arguments["isbn"].([]string)
	if !ok || len(isbn) == 0 {
		return nil, errors.New("no ISBN")
	}
	return []mcp.ResourceContents{mcp.TextResourceContents{URI: r.Params.URI, Text: isbn[0]}}, nil
}

func main() {
	s := server.NewMCPServer("library", "1")
	s.AddPrompt(mcp.NewPrompt("sound", mcp.WithArgument("title", mcp.RequiredArgument())), sound)
	s.AddPrompt(mcp.NewPrompt("misspelled", mcp.WithArgument("title")), misspelled) // want `never reads the argument "title"`
	s.AddPrompt(mcp.NewPrompt("unenforced", mcp.WithArgument("title", mcp.RequiredArgument())), unenforced)
	s.AddResourceTemplate(mcp.NewResourceTemplate("library://books/{isbn}", "book"), asserted)
	s.AddResourceTemplate(mcp.NewResourceTemplate("library://covers/{isbn}", "cover"), indexed)
	s.AddResourceTemplate(mcp.NewResourceTemplate("library://pages/{isbn}/{page}", "page"), indexed) // want `never reads the variable "page"`
	_ = server.ServeStdio(s)
}
