// This program shows which tools Anthropic's tool runner really fails on.
package main

import (
	"context"
	"runtime/debug"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/toolrunner"

	"example.com/zoo/faults"
)

type SaysOptional struct {
	V string `json:"v" jsonschema_description:"Optional note"`
}

func main() {
	debug.SetMaxStack(1 << 20) // one case overflows it
	cases := make(map[string]func() error)
	input[faults.Fine](cases, "fine", `{"v":"a"}`)
	input[faults.Recursive](cases, "recursive", `{"v":[]}`)
	input[faults.Addr](cases, "addr_in", `{"v":{}}`)
	input[faults.Quoted](cases, "quoted_in", `{"v":"1"}`)
	input[SaysOptional](cases, "says_optional", `{}`)
	faults.Main(cases)
}

func input[In any](cases map[string]func() error, name, args string) {
	cases[name] = func() error {
		tool, err := toolrunner.NewBetaToolFromJSONSchema(name, "", func(_ context.Context, in In) (result anthropic.BetaToolResultBlockParamContentUnion, err error) {
			return result, faults.Received(in, args)
		})
		if err == nil {
			_, err = tool.Execute(context.Background(), []byte(args))
		}
		return err
	}
}
