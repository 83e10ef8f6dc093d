// This program shows which tools and graphs eino really fails on.
package main

import (
	"context"
	"runtime/debug"

	"github.com/cloudwego/eino/components/tool/utils"
	"github.com/cloudwego/eino/compose"

	"example.com/zoo/faults"
)

func main() {
	debug.SetMaxStack(1 << 20) // one case overflows it
	cases := make(map[string]func() error)
	input[faults.Fine](cases, "fine", `{"v":"a"}`)
	input[faults.Recursive](cases, "recursive", `{"v":[]}`)
	input[faults.Channel](cases, "channel", `{}`)
	input[faults.Addr](cases, "addr_in", `{"v":{}}`)
	input[faults.Lenient](cases, "lenient", `{"v":"7"}`)
	graph(cases, "sound", "step", compose.END)
	graph(cases, "unknown_node", "stpe", compose.END)
	graph(cases, "endless", "step", "step")
	faults.Main(cases)
}

func input[In any](cases map[string]func() error, name, args string) {
	cases[name] = func() error {
		tool, err := utils.InferTool(name, "", func(_ context.Context, in In) (int, error) { return 0, faults.Received(in, args) })
		if err == nil {
			_, err = tool.InvokableRun(context.Background(), args)
		}
		return err
	}
}

func graph(cases map[string]func() error, name, first, last string) {
	cases[name] = func() error {
		g := compose.NewGraph[string, string]()
		_ = g.AddLambdaNode("step", compose.InvokableLambda(func(_ context.Context, in string) (string, error) { return in, nil }))
		_ = g.AddEdge(compose.START, first)
		_ = g.AddEdge("step", last)
		_, err := g.Compile(context.Background(), compose.WithGraphName(name))
		return err
	}
}
