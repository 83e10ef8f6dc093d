// This program shows which tools mcp-go really fails on.
package main

import (
	"encoding/json"
	"errors"

	"github.com/mark3labs/mcp-go/mcp"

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
		_, err := json.Marshal(tool)
		return err
	}
	faults.Main(cases)
}

func input[In any](cases map[string]func() error, name, args string) {
	cases[name] = func() error {
		if mcp.NewTool(name, mcp.WithInputSchema[In]()).RawInputSchema == nil {
			return errors.New("the schema is empty")
		}
		var in In
		if err := (mcp.CallToolRequest{Params: mcp.CallToolParams{Arguments: json.RawMessage(args)}}).BindArguments(&in); err != nil {
			return err
		}
		return faults.Received(in, args)
	}
}
