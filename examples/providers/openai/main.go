// Command openai answers a question with an OpenAI model and the assistant's tools. It needs OPENAI_API_KEY.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/openai/openai-go/v3"

	"github.com/toolvet/toolvet/examples/assistant"
	"github.com/toolvet/toolvet/registry"
)

func main() {
	ctx, client := context.Background(), openai.NewClient()
	params := openai.ChatCompletionNewParams{
		Model:    openai.ChatModelGPT5_5,
		Messages: []openai.ChatCompletionMessageParamUnion{openai.UserMessage(strings.Join(os.Args[1:], " "))},
	}

	check(assistant.RegisterService(registry.Default, assistant.NewService()))
	tools, err := registry.Default.Format("openai", true)
	check(err)
	check(json.Unmarshal(tools, &params.Tools))
	for {
		completion, err := client.Chat.Completions.New(ctx, params)
		check(err)
		message := completion.Choices[0].Message
		if len(message.ToolCalls) == 0 {
			fmt.Println(message.Content)
			return
		}
		params.Messages = append(params.Messages, message.ToParam())
		for _, call := range message.ToolCalls {
			result := registry.Default.Invoke(ctx, call.Function.Name, []byte(call.Function.Arguments))
			params.Messages = append(params.Messages, openai.ToolMessage(result.Text, call.ID))
		}
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
