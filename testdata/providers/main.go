// This program decodes an export into the official SDK's own types, and encodes it again.
package main

import (
	"encoding/json"
	"log"
	"os"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/responses"
	"google.golang.org/genai"
)

func main() {
	value := map[string]any{
		"openai":           new([]openai.ChatCompletionToolUnionParam),
		"openai-responses": new([]responses.ToolUnionParam),
		"anthropic":        new([]anthropic.ToolParam),
		"gemini":           new([]*genai.Tool),
		"mcp":              new(mcp.ListToolsResult),
	}[os.Args[1]]
	if err := json.NewDecoder(os.Stdin).Decode(value); err != nil {
		log.Fatal(err)
	}
	if err := json.NewEncoder(os.Stdout).Encode(value); err != nil {
		log.Fatal(err)
	}
}
