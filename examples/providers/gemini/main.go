// Command gemini answers a question with a Gemini model and the assistant's tools. It needs GEMINI_API_KEY.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"strings"

	"google.golang.org/genai"

	"github.com/toolvet/toolvet/examples/assistant"
	"github.com/toolvet/toolvet/registry"
)

func main() {
	ctx := context.Background()
	client, err := genai.NewClient(ctx, nil)
	check(err)
	config, contents := new(genai.GenerateContentConfig), genai.Text(strings.Join(os.Args[1:], " "))

	check(assistant.RegisterService(registry.Default, assistant.NewService()))
	tools, err := registry.Default.Format("gemini", false)
	check(err)
	check(json.Unmarshal(tools, &config.Tools))
	for {
		response, err := client.Models.GenerateContent(ctx, "gemini-2.5-flash", contents, config)
		check(err)
		if len(response.FunctionCalls()) == 0 {
			fmt.Println(response.Text())
			return
		}
		var results []*genai.Part
		for _, call := range response.FunctionCalls() {
			args, err := json.Marshal(call.Args)
			check(err)
			answer := map[string]any{"output": registry.Default.Invoke(ctx, call.Name, args).Text}
			results = append(results, &genai.Part{FunctionResponse: &genai.FunctionResponse{ID: call.ID, Name: call.Name, Response: answer}})
		}
		contents = append(contents, response.Candidates[0].Content, genai.NewContentFromParts(results, genai.RoleUser))
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
