// This program defines tools and flows with genkit, and prints their descriptions.
package main

import (
	"context"
	"encoding/json"
	"os"
	"slices"

	"github.com/firebase/genkit/go/ai"
	"github.com/firebase/genkit/go/genkit"
	"github.com/invopop/jsonschema"

	"example.com/zoo"
)

type served struct {
	Name         string         `json:"name"`
	Description  string         `json:"description"`
	InputSchema  map[string]any `json:"inputSchema"`
	OutputSchema map[string]any `json:"outputSchema"`
}

type defined interface{ Definition() *ai.ToolDefinition }

type Date struct{ day int }

func (Date) JSONSchema() *jsonschema.Schema {
	return &jsonschema.Schema{Type: "string", Format: "date"}
}

type Hooked struct {
	From Date `json:"from" jsonschema:"description=The first day"`
	To   Date `json:"to"`
}

func echo[T any](_ *ai.ToolContext, in T) (T, error) { return in, nil }

func define[T any](g *genkit.Genkit, name string) {
	genkit.DefineTool(g, name, "Echoes "+name+".", echo[T])
}

func main() {
	g := genkit.Init(context.Background())
	define[zoo.Scalars](g, "scalars")
	define[*zoo.Containers](g, "containers")
	define[zoo.Library](g, "library")
	define[zoo.Embedding](g, "embedding")
	define[zoo.Described](g, "described")
	define[zoo.Keywords](g, "keywords")
	define[Hooked](g, "hooked")
	define[string](g, "text")
	genkit.DefineToolWithInputSchema(g, "with_schema", "Has a schema.", map[string]any{"type": "object"}, func(*ai.ToolContext, any) (int, error) { return 0, nil })
	genkit.DefineFlow(g, "flow", func(context.Context, zoo.Point) ([]string, error) { return nil, nil })
	genkit.DefineFlow(g, "loose_flow", func(context.Context, any) (any, error) { return nil, nil })

	var all []served
	tools := append(slices.Concat(newerTools(), recursiveTools()), ai.NewTool("dynamic", "Is not registered.", echo[zoo.Point]))
	for _, tool := range genkit.ListTools(g) {
		tools = append(tools, tool)
	}
	for _, tool := range tools {
		d := tool.Definition()
		all = append(all, served{d.Name, d.Description, d.InputSchema, d.OutputSchema})
	}
	for _, flow := range genkit.ListFlows(g) {
		d := flow.Desc()
		all = append(all, served{d.Name, d.Description, d.InputSchema, d.OutputSchema})
	}
	json.NewEncoder(os.Stdout).Encode(all)
}
