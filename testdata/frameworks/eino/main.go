// This program builds tools, an agent and graphs with eino, and prints what eino says of them.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"

	"github.com/cloudwego/eino/adk"
	"github.com/cloudwego/eino/components/model"
	"github.com/cloudwego/eino/components/tool"
	"github.com/cloudwego/eino/components/tool/utils"
	"github.com/cloudwego/eino/compose"
	"github.com/cloudwego/eino/schema"

	"example.com/zoo"
)

type served struct {
	Name        string   `json:"name"`
	Description string   `json:"description"`
	InputSchema any      `json:"inputSchema"`
	Tools       []string `json:"tools,omitempty"`
	Edges       []string `json:"edges,omitempty"`
}

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

func echo[T any](_ context.Context, in T) (T, error) { return in, nil }

func infer[T any](name string) tool.BaseTool { return must(utils.InferTool(name, "Echoes.", echo[T])) }

// byHand implements the interface itself.
type byHand struct{}

func (byHand) Info(context.Context) (*schema.ToolInfo, error) {
	return &schema.ToolInfo{Name: "by_hand", Desc: "Has no parameters."}, nil
}

type idleModel struct{ model.ToolCallingChatModel }

var all []served

func main() {
	ctx := context.Background()
	params := utils.NewTool(&schema.ToolInfo{Name: "params", Desc: "Lists its parameters.", ParamsOneOf: schema.NewParamsOneOfByParams(
		map[string]*schema.ParameterInfo{
			"unit": {Type: schema.String, Desc: "the unit", Enum: []string{"c", "f"}, Required: true},
			"list": {Type: schema.Array, ElemInfo: &schema.ParameterInfo{Type: schema.Integer}},
			"at":   {Type: schema.Object, Required: true, SubParams: map[string]*schema.ParameterInfo{"x": {Type: schema.Number, Required: true}}},
		})}, echo[zoo.Point])
	scalars := infer[zoo.Scalars]("scalars")
	agent := must(adk.NewChatModelAgent(ctx, &adk.ChatModelAgentConfig{
		Name: "helper", Description: "Helps.", Model: idleModel{},
		ToolsConfig: adk.ToolsConfig{ToolsNodeConfig: compose.ToolsNodeConfig{Tools: []tool.BaseTool{params, scalars}}},
	}))
	all = append(all, served{Name: agent.Name(ctx), Description: agent.Description(ctx), Tools: []string{"params", "scalars"}})

	specialist := must(adk.NewChatModelAgent(ctx, &adk.ChatModelAgentConfig{Name: "specialist", Description: "Knows more.", Model: idleModel{}}))

	for _, t := range []tool.BaseTool{
		params, scalars, byHand{}, adk.NewTypedAgentTool(ctx, specialist), infer[*zoo.Containers]("containers"), infer[zoo.Library]("library"), infer[zoo.Embedding]("embedding"),
		infer[zoo.Described]("described"), infer[zoo.Keywords]("keywords"),
		must(utils.InferStreamTool("stream", "Streams.", func(context.Context, zoo.Point) (*schema.StreamReader[int], error) { return nil, nil })),
	} {
		info := must(t.Info(ctx))
		all = append(all, served{Name: info.Name, Description: info.Desc, InputSchema: must(info.ToJSONSchema())})
	}
	must(review(ctx))
	json.NewEncoder(os.Stdout).Encode(all)
}

func addStep(g *compose.Graph[zoo.Point, zoo.Point], name string) error {
	return g.AddLambdaNode(name, compose.InvokableLambda(echo[zoo.Point]))
}

func review(ctx context.Context) (compose.Runnable[zoo.Point, zoo.Point], error) {
	g := compose.NewGraph[zoo.Point, zoo.Point]()
	for _, name := range []string{"draft", "check"} {
		if err := addStep(g, name); err != nil {
			return nil, err
		}
	}
	_ = g.AddEdge(compose.START, "draft")
	_ = g.AddEdge("draft", "check")
	_ = g.AddBranch("check", compose.NewGraphBranch(
		func(context.Context, zoo.Point) (string, error) { return compose.END, nil }, map[string]bool{"draft": true, compose.END: true}))
	return g.Compile(ctx, compose.WithGraphName("reviewing"), compose.WithGraphCompileCallbacks(recorder{}))
}

type recorder struct{}

func (recorder) OnFinish(_ context.Context, info *compose.GraphInfo) {
	id := func(key string) string {
		if key == compose.START || key == compose.END {
			return "__" + key + "__"
		}
		return key
	}
	graph := served{Name: info.Name}
	for from, targets := range info.Edges {
		for _, to := range targets {
			graph.Edges = append(graph.Edges, id(from)+" -> "+id(to))
		}
	}
	for from, branches := range info.Branches {
		for to := range branches[0].GetEndNode() {
			graph.Edges = append(graph.Edges, id(from)+" ?> "+id(to))
		}
	}
	all = append(all, graph)
}
