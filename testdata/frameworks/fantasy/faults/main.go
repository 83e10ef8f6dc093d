// This program shows which tools fantasy really fails on.
package main

import (
	"context"
	"errors"
	"time"

	"charm.land/fantasy"

	"example.com/zoo/faults"
)

type Stamped struct {
	At time.Time `json:"at"`
}

func main() {
	cases := make(map[string]func() error)
	input[faults.Inner](cases, "fine", `{"n":1}`)
	input[faults.Untagged](cases, "untagged", `{"user_i_d":1}`)
	input[faults.PlainEmbed](cases, "plain_embed", `{"inner":{"n":1}}`)
	input[faults.NamedEmbed](cases, "named_embed", `{"v":{"n":1}}`)
	input[Stamped](cases, "time", `{"at":{}}`)
	faults.Main(cases)
}

func input[In any](cases map[string]func() error, name, args string) {
	cases[name] = func() error {
		tool := fantasy.NewAgentTool(name, "", func(_ context.Context, in In, _ fantasy.ToolCall) (fantasy.ToolResponse, error) {
			return fantasy.ToolResponse{}, faults.Received(in, args)
		})
		response, err := tool.Run(context.Background(), fantasy.ToolCall{Input: args})
		if response.IsError {
			return errors.New(response.Content)
		}
		return err
	}
}
