// Command program was written against a release, and must run unchanged with every later one.
// It takes the directory of that release's fixtures.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolvet/toolvet/analyzer"
	"github.com/toolvet/toolvet/manifest"
	"github.com/toolvet/toolvet/registry"
	"github.com/toolvet/toolvet/registry/mcpserver"
	"github.com/toolvet/toolvet/testdata/release/87a7cf3/assistant"
)

func main() {
	ctx, dir := context.Background(), os.Args[1]

	stored := must(manifest.ReadFile(filepath.Join(dir, "tools.json")))
	loaded := must(analyzer.Load(ctx, analyzer.Config{Dir: dir}, "./assistant"))
	for _, tool := range stored.AllTools() {
		if loaded.Tools[tool.Name] == nil {
			continue // it is the desk's
		}
		fmt.Println(tool.Name, "is still marked:", loaded.Tools[tool.Name].Description == tool.Description)
	}

	check(assistant.RegisterService(registry.Default, assistant.NewService()))
	weather, _ := registry.ToolSchema("get_weather")
	fmt.Printf("%s\n", must(weather.Call(ctx, json.RawMessage(`{"city": "Oslo", "unit": null}`))))
	_, err := weather.Call(ctx, json.RawMessage(`{"city": 1}`))
	fmt.Println("refused:", errors.Is(err, registry.ErrInvalidArguments))

	server := mcp.NewServer(&mcp.Implementation{Name: "server"}, nil)
	check(mcpserver.Add(server, registry.Default, &mcpserver.Options{Agents: true}))
	near, far := mcp.NewInMemoryTransports()
	must(server.Connect(ctx, far, nil))
	session := must(mcp.NewClient(&mcp.Implementation{Name: "client"}, nil).Connect(ctx, near, nil))
	fmt.Println("served:", len(must(session.ListTools(ctx, nil)).Tools))
	result := must(session.CallTool(ctx, &mcp.CallToolParams{Name: "get_user", Arguments: json.RawMessage(`{"id": "u2"}`)}))
	fmt.Printf("%s\n", must(json.Marshal(result.StructuredContent)))
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
