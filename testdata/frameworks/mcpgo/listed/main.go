// This program prints the prompts, resources and templates that a client of mcp-go is served.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

func main() {
	s := server.NewMCPServer("server", "1", server.WithInstructions("Read the rules first."))
	s.AddPrompt(mcp.NewPrompt("review", mcp.WithPromptDescription("Asks for a review."),
		mcp.WithArgument("title", mcp.ArgumentDescription("of the book"), mcp.RequiredArgument()), mcp.WithArgument("tone")), nil)
	for _, name := range []string{"first", "second", "removed"} {
		s.AddPrompts(server.ServerPrompt{Prompt: mcp.Prompt{Name: name}})
		s.AddResources(server.ServerResource{Resource: mcp.NewResource("library://"+name, name)})
	}
	s.DeletePrompts("removed")
	s.RemoveResource("library://removed")
	s.AddResource(mcp.NewResource("library://first", "overwritten", mcp.WithResourceDescription("What members agree to."), mcp.WithMIMEType("text/markdown")), nil)
	s.AddResourceTemplate(mcp.NewResourceTemplate("files://{+path}{?rev}", "file", mcp.WithTemplateDescription("One file."), mcp.WithTemplateMIMEType("text/plain")), nil)
	s.AddResourceTemplates(server.ServerResourceTemplate{Template: mcp.NewResourceTemplate("library://books/{isbn}", "book")})

	var answer struct{ Result map[string]json.RawMessage } // each answer adds its keys
	for _, method := range []string{"initialize", "prompts/list", "resources/list", "resources/templates/list"} {
		response := s.HandleMessage(context.Background(), []byte(`{"jsonrpc":"2.0","id":1,"params":{},"method":"`+method+`"}`))
		data, err := json.Marshal(response)
		if err != nil || json.Unmarshal(data, &answer) != nil {
			log.Fatal(err, response)
		}
	}
	_ = json.NewEncoder(os.Stdout).Encode(answer.Result)
}
