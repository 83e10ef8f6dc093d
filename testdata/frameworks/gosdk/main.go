// This program registers tools with the official MCP SDK, and prints what a client is served.
package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"log"
	"maps"
	"os"
	"sort"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/gosdk/kit"
	"example.com/gosdk/tools"
	"example.com/zoo"
)

func main() {
	ctx := context.Background()
	s := mcp.NewServer(&mcp.Implementation{Name: "server"}, nil)
	reflected(s)
	handwritten(s)
	evaluated(s, func(_, fallback string) string { return fallback })
	wrapped(s)

	serverEnd, clientEnd := mcp.NewInMemoryTransports()
	must(s.Connect(ctx, serverEnd, nil))
	session := must(mcp.NewClient(&mcp.Implementation{Name: "client"}, nil).Connect(ctx, clientEnd, nil))
	os.Stdout.Write(must(json.Marshal(must(session.ListTools(ctx, nil)).Tools)))
}

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

func echo[T any](_ context.Context, _ *mcp.CallToolRequest, in T) (*mcp.CallToolResult, T, error) {
	return nil, in, nil
}

func reflected(s *mcp.Server) {
	mcp.AddTool(s, &mcp.Tool{Name: "scalars", Title: "Scalars"}, echo[zoo.Scalars])
	mcp.AddTool(s, &mcp.Tool{Name: "containers"}, echo[*zoo.Containers])
	mcp.AddTool(s, &mcp.Tool{Name: "library"}, echo[zoo.Library])
	mcp.AddTool(s, &mcp.Tool{Name: "embedding"}, echo[zoo.Embedding])
	mcp.AddTool(s, &mcp.Tool{Name: "described"}, echo[zoo.Described])
	mcp.AddTool(s, &mcp.Tool{Name: "any", Annotations: &mcp.ToolAnnotations{Title: "Any", ReadOnlyHint: true}}, echo[any])
	mcp.AddTool(s, &mcp.Tool{Name: "map", Annotations: &mcp.ToolAnnotations{DestructiveHint: new(false)}}, echo[map[string]any])

	inferred, err := jsonschema.For[zoo.Point](nil)
	if err != nil {
		log.Fatal(err)
	}
	s.AddTool(&mcp.Tool{Name: "inferred", InputSchema: inferred}, nil)
}

//go:embed schema.json
var embeddedSchema []byte

func handwritten(s *mcp.Server) {
	schema := &jsonschema.Schema{
		Type:     "object",
		Required: []string{"query"},
		Properties: map[string]*jsonschema.Schema{
			"query": {Type: "string", MinLength: jsonschema.Ptr(0), Description: "words"},
			"order": {Types: []string{"string", "null"}, Enum: kit.Values("asc", "desc"), Default: json.RawMessage(`"asc"`)},
			"any":   {},
			"list":  {Type: "array", Items: &jsonschema.Schema{}, UniqueItems: false, Extra: map[string]any{"x-a": 1.5}},
		},
		AdditionalProperties: &jsonschema.Schema{Not: &jsonschema.Schema{}},
	}
	schema.Required = append(schema.Required, "order")
	delete(schema.Properties, "any")
	mcp.AddTool(s, &mcp.Tool{Name: "literal", InputSchema: kit.WithPaging(schema)}, echo[zoo.Point])

	properties := map[string]any{"a": map[string]any{"type": "number", "maximum": 1e3}}
	maps.Copy(properties, map[string]any{"b": map[string]any{"enum": []string{"x"}}})
	s.AddTool(&mcp.Tool{Name: "maps", InputSchema: map[string]any{"type": "object", "properties": properties}}, nil)
	s.AddTool(&mcp.Tool{Name: "raw", InputSchema: json.RawMessage(embeddedSchema), OutputSchema: json.RawMessage(`{"type":"object"}`)}, nil)
}

//go:embed description.md
var embeddedText string

const product = "Atlas"

var (
	once   = "Searches " + product + "."
	limits = map[string]int{"small": 1, "large": 100}
)

func list(title string, items ...string) string {
	var b strings.Builder
	b.WriteString(title)
	for i, item := range items {
		if item == "" {
			continue
		}
		fmt.Fprintf(&b, "\n%d. %s", i+1, item)
	}
	return b.String()
}

func size(n int) string {
	switch {
	case n < 10:
		return "small"
	default:
		return "large"
	}
}

func evaluated(s *mcp.Server, t func(key, defaultValue string) string) {
	describe := func(name, description string) {
		mcp.AddTool(s, &mcp.Tool{Name: name, Description: description}, echo[any])
	}
	describe("variable", once)
	describe("embedded", strings.TrimSpace(embeddedText))
	describe("formatted", fmt.Sprintf("Returns up to %d %q pages (%.1f%%).", limits[size(50)], product, 2.0))
	describe("built", list("Steps:", "open", "", "close"))
	describe("translated", t("KEY", "The default."))
	describe("imported", kit.Greeting+kit.Shout(product))

	var sizes []string
	for name := range limits {
		sizes = append(sizes, name)
	}
	sort.Strings(sizes)
	describe("sorted", strings.Join(sizes, ", "))
	for i := 0; i < 2; i++ {
		describe(fmt.Sprintf("looped_%d", i), "")
	}
	countDown(s, 2)
	describe("no_variadic", orDefault())
	for _, d := range []describer{constant{}, &prefixed{"prefixed"}} {
		describe(d.name(), "From an interface.")
	}

	text := "before"
	defer describe("deferred_call", text)
	text = "after"
}

func countDown(s *mcp.Server, n int) {
	if n == 0 {
		return
	}
	mcp.AddTool(s, &mcp.Tool{Name: fmt.Sprintf("count_%d", n)}, echo[any])
	countDown(s, n-1)
}

func orDefault(texts ...string) string {
	if texts == nil {
		return "The default."
	}
	return strings.Join(texts, " ")
}

type describer interface{ name() string }

type constant struct{}

func (constant) name() string { return "constant" }

type prefixed struct{ prefix string }

func (p *prefixed) name() string { return p.prefix + "_tool" }

type local struct {
	N int `json:"n"`
}

func wrapped(s *mcp.Server) {
	kit.Add(s, "generic", "Through two wrappers.", func(local) zoo.Point { return zoo.Point{} })
	(&kit.Group[zoo.Base]{Server: s, Prefix: "group_"}).Add("method", kit.ReadOnly)
	tools.AddEcho(s, "unexported_type")
	mcp.AddTool(s, tools.Returned(), echo[local])
	for _, row := range tools.Table {
		s.AddTool(row.Tool, nil)
	}
	for _, tool := range tools.All() {
		tool.Register(s)
	}
}
