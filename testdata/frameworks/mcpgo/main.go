// This program registers tools with mcp-go, and prints what a client is served.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"example.com/mcpgo/options"
	"example.com/zoo"
)

type Enums struct {
	Unit   string                   `json:"unit" jsonschema:"enum=c,enum=f" jsonschema_description:"The unit"`
	Nested *Sized                   `json:"nested"`
	ByName map[string]Sized         `json:"by_name"`
	List   []*Sized                 `json:"list"`
	Pair   [2]Sized                 `json:"pair"`
	Deep   *struct{ Sizes []Sized } `json:"deep"`
	Plain  map[string]*int          `json:"plain"`
}

type Sized struct {
	Size int `json:"size" jsonschema:"enum=1"`
}

type Partly struct {
	Text  string      `json:"text"`
	Done  chan int    `json:"done"`
	ByKey map[int]int `json:"by_key"`
}

func typed[T any](name string) server.ServerTool {
	return server.ServerTool{Tool: mcp.NewTool(name, mcp.WithInputSchema[T](), mcp.WithOutputSchema[T]())}
}

func main() {
	s := server.NewMCPServer("server", "1")
	s.AddTool(mcp.NewTool("builders",
		mcp.WithDescription("Uses every builder."),
		mcp.WithTitleAnnotation("Builders"), mcp.WithReadOnlyHintAnnotation(true), mcp.WithOpenWorldHintAnnotation(false),
		mcp.WithString("text", mcp.Required(), mcp.Description("words"), mcp.Title("Text"), mcp.Enum("a", "b"),
			mcp.DefaultString("a"), mcp.MinLength(1), mcp.MaxLength(9), mcp.Pattern("^a")),
		mcp.WithNumber("number", mcp.Min(0), mcp.Max(1.5), mcp.MultipleOf(0.5), mcp.DefaultNumber(1)),
		mcp.WithBoolean("flag", mcp.Required(), mcp.DefaultBool(false)),
		mcp.WithArray("list", mcp.WithStringItems(mcp.MaxLength(3)), mcp.MinItems(1), mcp.MaxItems(2), mcp.UniqueItems(true), mcp.DefaultArray([]string{"a"})),
		mcp.WithArray("choices", mcp.WithStringEnumItems([]string{"x", "y"})),
		mcp.WithArray("rows", mcp.Items(map[string]any{"type": "object", "required": []string{"a"}})),
		mcp.WithArray("bare"),
		mcp.WithObject("object", mcp.Properties(map[string]any{"a": map[string]any{"type": "string"}}), mcp.AdditionalProperties(false), mcp.MinProperties(1)),
		mcp.WithObject("free"),
		mcp.WithAny("any"),
		options.Paging(),
	), nil)
	s.AddTool(mcp.NewTool("nothing", mcp.WithToolAnnotation(mcp.ToolAnnotation{Title: "T", IdempotentHint: mcp.ToBoolPtr(true)})), nil)
	s.AddTool(mcp.NewTool("spread", append(options.Common("Has shared options."), mcp.WithString("own"))...), nil)
	s.AddTool(mcp.NewToolWithRawSchema("raw", "Has raw JSON.", []byte(`{"type":"object","required":["a"]}`)), nil)
	s.AddTool(mcp.Tool{Name: "literal", InputSchema: mcp.ToolInputSchema{
		Type: "object", Properties: map[string]any{"a": map[string]string{"type": "string"}}, Required: []string{"a"},
	}}, nil)

	reused := mcp.NewTool("first_name", mcp.WithDescription("Is registered twice."))
	s.AddTool(reused, nil)
	reused.Name = "second_name"
	s.AddTool(reused, nil)

	tools := []server.ServerTool{
		typed[zoo.Scalars]("scalars"), typed[zoo.Containers]("containers"), typed[zoo.Library]("library"),
		typed[zoo.Embedding]("embedding"), typed[zoo.Described]("described"), typed[zoo.Keywords]("keywords"),
		typed[Enums]("enums"), typed[*zoo.Point]("pointer"), options.Search(),
	}
	s.AddTools(append(tools, onlyWithGoogle()...)...)

	response := s.HandleMessage(context.Background(), []byte(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`))
	var answer struct {
		Result struct{ Tools json.RawMessage }
	}
	data, err := json.Marshal(response)
	if err != nil || json.Unmarshal(data, &answer) != nil {
		log.Fatal(err, response)
	}
	os.Stdout.Write(answer.Result.Tools)
}
