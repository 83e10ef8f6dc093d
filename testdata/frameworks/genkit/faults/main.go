// This program shows which tools and flows genkit really fails on.
package main

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/firebase/genkit/go/ai"
	"github.com/firebase/genkit/go/genkit"

	"example.com/zoo/faults"
)

type SaysOptional struct {
	V string `json:"v" jsonschema_description:"Optional note"`
}

func main() {
	cases := make(map[string]func() error)
	input[faults.Fine](cases, "fine", `{"v":"a"}`)
	input[faults.Recursive](cases, "recursive", `{"v":[]}`)
	input[faults.Channel](cases, "channel", `{}`)
	input[faults.Addr](cases, "addr_in", `{"v":{}}`)
	input[faults.Link](cases, "link_in", `{"v":"https://example.com"}`)
	input[faults.Quoted](cases, "quoted_in", cmp.Or(quotedAsText, `{"v":1}`))
	input[SaysOptional](cases, "says_optional", `{}`)
	input[faults.Lenient](cases, "lenient", `{"v":"7"}`)
	output(cases, "nil_slice", faults.Slice{})
	output(cases, "omitted_map", faults.Omitted{})
	output(cases, "fine_out", faults.Inner{})
	cases["nil_map_of_tool"] = func() error {
		tool := ai.NewTool("nil_map_of_tool", "", func(*ai.ToolContext, faults.Fine) (faults.Map, error) { return faults.Map{}, nil })
		_, err := tool.RunRaw(context.Background(), json.RawMessage(`{"v":"a"}`))
		return err
	}
	faults.Main(cases)
}

func input[In any](cases map[string]func() error, name, args string) {
	cases[name] = func() error {
		tool := ai.NewTool(name, "", func(_ *ai.ToolContext, in In) (int, error) { return 0, faults.Received(in, args) })
		_, err := tool.RunRaw(context.Background(), json.RawMessage(args))
		return err
	}
}

func output[Out any](cases map[string]func() error, name string, out Out) {
	cases[name] = func() error {
		ctx := context.Background()
		_, err := genkit.DefineFlow(genkit.Init(ctx), name, func(context.Context, string) (Out, error) { return out, nil }).Run(ctx, "")
		return err
	}
}
