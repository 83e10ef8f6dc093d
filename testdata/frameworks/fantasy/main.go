// This program gives tools to a fantasy agent, and prints what its model is sent.
package main

import (
	"context"
	"encoding/json"
	"io"
	"os"

	"charm.land/fantasy"

	"example.com/zoo"
)

func handle[T any](context.Context, T, fantasy.ToolCall) (fantasy.ToolResponse, error) {
	return fantasy.ToolResponse{}, nil
}

func tool[T any](name string) fantasy.AgentTool {
	return fantasy.NewAgentTool(name, "Does "+name+".", handle[T])
}

type printer struct{ fantasy.LanguageModel }

func (printer) Generate(_ context.Context, call fantasy.Call) (*fantasy.Response, error) {
	var all []map[string]any
	for _, t := range call.Tools {
		f := t.(fantasy.FunctionTool)
		all = append(all, map[string]any{"name": f.Name, "description": f.Description, "inputSchema": f.InputSchema})
	}
	json.NewEncoder(os.Stdout).Encode(all)
	return nil, io.EOF
}

func main() {
	agent := fantasy.NewAgent(printer{}, fantasy.WithMaxRetries(0), fantasy.WithTools(
		tool[zoo.Scalars]("scalars"), tool[*zoo.Containers]("containers"), tool[zoo.Library]("library"),
		tool[zoo.Embedding]("embedding"), tool[zoo.Described]("described"), tool[zoo.Keywords]("keywords"),
		tool[zoo.Tree]("recursive"), tool[struct{ Trees []zoo.Tree }]("forest"), tool[map[string]int]("map"), tool[string]("text"),
		fantasy.NewParallelAgentTool("parallel", "Runs beside others.", handle[struct{}]),
	))
	agent.Generate(context.Background(), fantasy.AgentCall{Prompt: "hello"})
}
