// This program shows which tools mcp-go really fails on.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"example.com/zoo/faults"
)

type Mixed struct {
	V    string `json:"v" jsonschema:"enum=a"`
	Note string `json:"note" jsonschema:"as in a=b"`
}

func main() {
	cases := make(map[string]func() error)
	input[faults.Fine](cases, "fine", `{"v":"a"}`)
	input[faults.KeywordTag](cases, "keyword_tag", `{"v":"a"}`)
	input[Mixed](cases, "mixed_tags", `{"v":"a"}`)
	input[faults.Recursive](cases, "recursive", `{"v":[]}`)
	input[faults.Addr](cases, "addr_in", `{"v":{}}`)
	input[faults.Quoted](cases, "quoted_in", `{"v":"1"}`)
	input[faults.NamedEmbed](cases, "named_embed_in", `{"v":{"n":1}}`)
	cases["two_schemas"] = func() error {
		tool := mcp.NewTool("two_schemas")
		tool.RawInputSchema = json.RawMessage(`{"type":"object"}`)
		return list(tool)
	}
	cases["typed_and_built"] = func() error {
		return list(mcp.NewTool("typed_and_built", mcp.WithInputSchema[faults.Fine](), mcp.WithString("more")))
	}
	cases["nil_map"] = func() error { return returnNilMap("nil_map", server.NewMCPServer("server", "1")) }
	cases["nil_map_validated"] = func() error {
		return returnNilMap("nil_map_validated", server.NewMCPServer("server", "1", server.WithOutputSchemaValidation()))
	}
	faults.Main(cases)
}

func input[In any](cases map[string]func() error, name, args string) {
	cases[name] = func() error {
		tool := mcp.NewTool(name, mcp.WithInputSchema[In]())
		server.NewMCPServer("server", "1").AddTool(tool, nil)
		if tool.RawInputSchema == nil {
			return errors.New("the schema is empty")
		}
		var in In
		if err := (mcp.CallToolRequest{Params: mcp.CallToolParams{Arguments: json.RawMessage(args)}}).BindArguments(&in); err != nil {
			return err
		}
		return faults.Received(in, args)
	}
}

func returnNilMap(name string, s *server.MCPServer) error {
	s.AddTool(mcp.NewTool(name, mcp.WithOutputSchema[faults.Map]()), func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return mcp.NewToolResultStructuredOnly(faults.Map{}), nil
	})
	answer, _ := json.Marshal(s.HandleMessage(context.Background(), []byte(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"`+name+`"}}`)))
	if bytes.Contains(answer, []byte("validation failed")) {
		return errors.New(string(answer))
	}
	return nil
}

func list(tool mcp.Tool) error {
	s := server.NewMCPServer("server", "1")
	s.AddTool(tool, nil)
	_, err := json.Marshal(s.HandleMessage(context.Background(), []byte(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`)))
	return err
}
