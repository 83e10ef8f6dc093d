// After two conditional appends, one branch appends two options. None touches the texts.
package main

import (
	"context"
	"os"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type kit struct {
	texts map[string]string
	hooks []string
}

type option func(*kit)

func hook(name string) option { return func(k *kit) { k.hooks = append(k.hooks, name) } }

var standard = map[string]string{"ping": "Checks the link."}

func (k *kit) text(name string) string {
	if t, ok := k.texts[name]; ok {
		return t
	}
	return standard[name]
}

func options() (all []option) {
	if os.Getenv("A") != "" {
		all = append(all, hook("a"))
	}
	if os.Getenv("B") != "" {
		all = append(all, hook("b"))
	}
	if os.Getenv("PAIR") != "" {
		all = append(all, hook("x"))
		all = append(all, hook("y"))
	}
	return all
}

func main() {
	k := &kit{texts: map[string]string{}}
	for _, o := range options() {
		o(k)
	}
	s := mcp.NewServer(&mcp.Implementation{Name: "x"}, nil)
	mcp.AddTool(s, &mcp.Tool{Name: "ping", Description: k.text("ping")}, func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, any, error) {
		return &mcp.CallToolResult{}, nil, nil
	})
	s.Run(context.Background(), &mcp.StdioTransport{})
}
