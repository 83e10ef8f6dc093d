// A derived schema goes through json.MarshalIndent, and through json.Marshal.
package main

import (
	"context"
	"encoding/json"

	"github.com/invopop/jsonschema"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

type input struct {
	City string `json:"city" jsonschema:"description=its name"`
}

func answer(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	return mcp.NewToolResultText("fine"), nil
}

func main() {
	r := &jsonschema.Reflector{DoNotReference: true, Anonymous: true}
	pretty, _ := json.MarshalIndent(r.Reflect(input{}), "", "  ")
	flat, _ := json.Marshal(r.Reflect(input{}))
	s := server.NewMCPServer("x", "1")
	s.AddTool(mcp.NewToolWithRawSchema("pretty", "Gives the weather.", pretty), answer)
	s.AddTool(mcp.NewToolWithRawSchema("flat", "Gives the weather.", flat), answer)
	server.ServeStdio(s)
}
