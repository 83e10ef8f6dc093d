// This program makes tools for Anthropic's tool runner, and prints their parameters as the SDK encodes them.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/toolrunner"

	"example.com/zoo"
)

func handle[T any](context.Context, T) (result anthropic.BetaToolResultBlockParamContentUnion, err error) {
	return result, nil
}

func must(tool anthropic.BetaTool, err error) anthropic.BetaTool {
	if err != nil {
		log.Fatal(err)
	}
	return tool
}

func tool[T any](name string) anthropic.BetaTool {
	return must(toolrunner.NewBetaToolFromJSONSchema(name, "Does "+name+".", handle[T]))
}

type local struct {
	City string `json:"city" jsonschema:"required"`
}

func main() {
	var all []map[string]any
	for _, t := range []anthropic.BetaTool{
		tool[zoo.Scalars]("scalars"), tool[*zoo.Containers]("containers"), tool[zoo.Library]("library"),
		tool[zoo.Embedding]("embedding"), tool[zoo.Described]("described"), tool[zoo.Keywords]("keywords"),
		tool[local]("local"), tool[struct{}]("empty"),
		must(toolrunner.NewBetaToolFromBytes("bytes", "From JSON.", []byte(`{"properties":{"a":{"type":"string"}},"title":"A"}`), handle[local])),
		toolrunner.NewBetaTool("param", "From a literal.", anthropic.BetaToolInputSchemaParam{
			Properties: map[string]any{"a": map[string]any{"type": "string"}}, Required: []string{"a"},
			ExtraFields: map[string]any{"additionalProperties": false},
		}, handle[local]),
	} {
		all = append(all, map[string]any{"name": t.Name(), "description": t.Description(), "inputSchema": t.InputSchema()})
	}
	json.NewEncoder(os.Stdout).Encode(all)
}
