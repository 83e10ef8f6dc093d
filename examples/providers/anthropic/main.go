// Command anthropic answers a question with an Anthropic model and the assistant's tools. It needs ANTHROPIC_API_KEY.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"

	"github.com/toolvet/toolvet/examples/assistant"
	"github.com/toolvet/toolvet/registry"
)

func main() {
	ctx, client := context.Background(), anthropic.NewClient()
	params := anthropic.MessageNewParams{
		Model: "claude-sonnet-4-6", MaxTokens: 1024,
		Messages: []anthropic.MessageParam{anthropic.NewUserMessage(anthropic.NewTextBlock(strings.Join(os.Args[1:], " ")))},
	}

	check(assistant.RegisterService(registry.Default, assistant.NewService()))
	tools, err := registry.Default.Format("anthropic", true)
	check(err)
	// The JSON is sent as it is. Some releases of the SDK drop additionalProperties when they decode it into params.Tools.
	withTools := option.WithJSONSet("tools", tools)
	for {
		message, err := client.Messages.New(ctx, params, withTools)
		check(err)
		var results []anthropic.ContentBlockParamUnion
		for _, block := range message.Content {
			switch block.Type {
			case "text":
				fmt.Println(block.Text)
			case "tool_use":
				result := registry.Default.Invoke(ctx, block.Name, block.Input)
				results = append(results, anthropic.NewToolResultBlock(block.ID, result.Text, result.Err != nil))
			}
		}
		if results == nil {
			return
		}
		params.Messages = append(params.Messages, message.ToParam(), anthropic.NewUserMessage(results...))
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
