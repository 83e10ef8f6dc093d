// This program shows which tools the official MCP SDK really fails on.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"math/big"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/zoo/faults"
)

type SaysOptional struct {
	V string `json:"v" jsonschema:"Optional note"`
}

func main() {
	cases := make(map[string]func() error)
	// The arguments follow the schema that the SDK publishes, or else what the type or its description promises.
	input[faults.Fine](cases, "fine", `{"v":"a"}`)
	input[faults.KeywordTag](cases, "keyword_tag", `{"v":"a"}`)
	input[faults.EmptyTag](cases, "empty_tag", `{"v":"a"}`)
	input[faults.Recursive](cases, "recursive", `{"v":[]}`)
	input[faults.Channel](cases, "channel", `{}`)
	input[faults.IntKeys](cases, "int_keys", `{"v":{}}`)
	input[faults.EmbeddedTime](cases, "embedded_time", `{}`)
	input[[]string](cases, "not_object", `{}`)
	input[faults.NamedEmbed](cases, "named_embed_in", `{"n":1}`)
	input[faults.PlainEmbed](cases, "plain_embed_in", `{"n":1}`)
	input[faults.Lenient](cases, "lenient", `{"v":"7"}`)
	input[SaysOptional](cases, "says_optional", `{}`)
	input[faults.Quoted](cases, "quoted_in", `{"v":1}`)
	input[faults.Addr](cases, "addr_in", `{"v":{}}`)
	input[faults.Big](cases, "big_in", `{"v":"1"}`)
	input[faults.Raw](cases, "raw_in", `{"v":{"a":1}}`)
	input[faults.Bytes](cases, "bytes_in", `{"v":[1]}`)
	input[faults.Number](cases, "number_in", `{"v":"1"}`)

	output(cases, "nil_map", faults.Map{})
	output(cases, "omitted_map", faults.Omitted{})
	output(cases, "root_map", map[string]int(nil))
	output(cases, "nil_slice", faults.Slice{})
	output(cases, "raw_out", faults.Raw{V: []byte(`{}`)})
	output(cases, "bytes_out", faults.Bytes{V: []byte("a")})
	output(cases, "addr_out", faults.Addr{})
	output(cases, "big_out", faults.Big{V: big.NewInt(1)})
	output(cases, "number_out", faults.Number{V: "1"})
	output(cases, "quoted_out", faults.Quoted{})
	output(cases, "named_embed_out", faults.NamedEmbed{})
	output(cases, "nil_embed", faults.NilEmbed{})
	output(cases, "array_out", []int{1})
	output(cases, "custom_out", Priced{})

	cases["no_schema"] = func() error {
		return call("no_schema", "{}", func(s *mcp.Server) { s.AddTool(&mcp.Tool{Name: "no_schema"}, nil) })
	}
	cases["bad_json"] = func() error {
		return call("bad_json", "{}", func(s *mcp.Server) { s.AddTool(&mcp.Tool{Name: "bad_json", InputSchema: json.RawMessage(`{`)}, nil) })
	}
	text := &jsonschema.Schema{Type: "string", Description: "Optional note"}
	byHand(cases, "bad_default", object(&jsonschema.Schema{Type: "integer", Default: json.RawMessage(`"x"`)}, text))
	byHand(cases, "shared_schema", object(text, &jsonschema.Schema{Type: "array", Items: text}))
	byHand(cases, "shared_by_tools", object(text, &jsonschema.Schema{Type: "string"}))
	byHand(cases, "shared_in_map", map[string]any{"type": "object", "properties": map[string]any{"a": text, "b": text}})
	byHand(cases, "two_types", object(text, &jsonschema.Schema{Type: "string", Types: []string{"string", "null"}}))
	byHand(cases, "optional_by_hand", &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{"a": text}, Required: []string{"a"}})
	faults.Main(cases)
}

func object(a, b *jsonschema.Schema) *jsonschema.Schema {
	return &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{"a": a, "b": b}}
}

func byHand(cases map[string]func() error, name string, schema any) {
	cases[name] = func() error {
		return call(name, "{}", func(s *mcp.Server) {
			mcp.AddTool(s, &mcp.Tool{Name: name, InputSchema: schema}, func(context.Context, *mcp.CallToolRequest, any) (*mcp.CallToolResult, any, error) {
				return nil, nil, nil
			})
		})
	}
}

// Priced has a marshaler in the user's own module, whose body toolvet reads.
type Priced struct{ Price Cents }

type Cents int

func (c Cents) MarshalJSON() ([]byte, error) { return json.Marshal(fmt.Sprintf("%dc", int(c))) }

func input[In any](cases map[string]func() error, name, args string) {
	cases[name] = func() error {
		return call(name, args, func(s *mcp.Server) {
			mcp.AddTool(s, &mcp.Tool{Name: name}, func(_ context.Context, _ *mcp.CallToolRequest, in In) (*mcp.CallToolResult, any, error) {
				return nil, nil, faults.Received(in, args)
			})
		})
	}
}

func output[Out any](cases map[string]func() error, name string, out Out) {
	cases[name] = func() error {
		return call(name, "{}", func(s *mcp.Server) {
			mcp.AddTool(s, &mcp.Tool{Name: name}, func(context.Context, *mcp.CallToolRequest, any) (*mcp.CallToolResult, Out, error) {
				return nil, out, nil
			})
		})
	}
}

func call(name, args string, register func(*mcp.Server)) error {
	ctx := context.Background()
	s := mcp.NewServer(&mcp.Implementation{Name: "server"}, nil)
	register(s)
	serverEnd, clientEnd := mcp.NewInMemoryTransports()
	if _, err := s.Connect(ctx, serverEnd, nil); err != nil {
		return err
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "client"}, nil).Connect(ctx, clientEnd, nil)
	if err != nil {
		return err
	}
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(args)})
	if err == nil && result.IsError {
		err = fmt.Errorf("%s", result.Content[0].(*mcp.TextContent).Text)
	}
	return err
}
