package framework

import (
	"go/types"
	"slices"

	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/discover/track"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/eval/library"
	"github.com/toolvet/toolvet/internal/schema"
	"github.com/toolvet/toolvet/manifest"
)

// This file is the model of eino's graphs:
//
//	g := compose.NewGraph[In, Out]()
//	g.AddLambdaNode("plan", plan)
//	g.AddEdge(compose.START, "plan")
//	g.Compile(ctx)
//
// NewGraph makes a struct with fields of the model's own. The methods append rows to two of them: (key, kind) to Nodes,
// and (source, target, conditional) to Edges. Compile registers the graph, and readEinoGraph reads the rows. A graph is
// named after the function that makes it, unless Compile is given WithGraphName.

// einoGraph is the unexported type that has most of the methods of compose.Graph, which embeds a pointer to it.
var einoGraph = ir.Hidden(einoCompose, "graph")

// einoNodeKinds maps the X of each method AddXNode to the kind of that node in the document.
var einoNodeKinds = map[string]string{
	"Lambda": "lambda", "Graph": "graph", "Passthrough": "passthrough", "Tools": "tools", "AgenticTools": "tools",
	"ChatModel": "model", "AgenticModel": "model", "ChatTemplate": "template", "AgenticChatTemplate": "template",
	"Embedding": "embedding", "Retriever": "retriever", "Loader": "loader", "Indexer": "indexer", "DocumentTransformer": "transformer",
}

func installEinoGraphs(env *env) {
	graphForm := env.Track(einoGraph.ID(), &track.Form{Kind: kinds.Graph, Library: "eino", Read: readEinoGraph})
	env.EvalModel.Prerequisites = append(env.EvalModel.Prerequisites, einoCompose+".Graph")

	inner := func(c *eval.Call) eval.Value { return c.Load(c.Address(c.Arg(0), "graph")) }
	add := func(c *eval.Call, graph eval.Value, list string, row ...eval.Value) eval.Value {
		address := c.Address(graph, list)
		c.Store(address, c.AppendItems(c.Load(address), eval.ItemsOf(&eval.Array{Elems: row})))
		return nil
	}
	option := func(field string, v eval.Value) eval.Value { return new(eval.Struct).With(field, v) }
	branch := func(c *eval.Call) eval.Value { return c.New(option("Ends", c.Arg(1))) }
	builtins := map[string]eval.Builtin{
		"NewGraph": func(c *eval.Call) eval.Value {
			fields := []eval.Value{c.NewString(c.Site().Func.Name), optionField(c, c.Arg(0), "State"), env.graphSchema(c, 0, schema.Input), env.graphSchema(c, 1, schema.Output)}
			return c.New(option("graph", c.New(c.NewStruct(einoGraph, []string{"Name", "State", "Input", "Output"}, fields))))
		},
		"Graph.AddEdge": func(c *eval.Call) eval.Value { return add(c, inner(c), "Edges", c.Arg(1), c.Arg(2), track.None) },
		"graph.AddBranch": func(c *eval.Call) eval.Value {
			for _, end := range c.Pairs(c.Field(c.Load(c.Arg(2)), "Ends")) {
				add(c, c.Arg(0), "Edges", c.Arg(1), end.Key, eval.String("conditional"))
			}
			return nil
		},
		"Graph.Compile": func(c *eval.Call) eval.Value {
			if graph, ok := c.Load(inner(c)).(*eval.Struct); ok {
				if name, ok := optionField(c, c.Arg(2), "Name").(*eval.Const); ok {
					graph = graph.With("Name", name)
				}
				env.Register(c.Machine, graphForm, graph, nil, track.None)
			}
			return c.Result()
		},
		"WithGenLocalState": func(c *eval.Call) eval.Value { return option("State", env.graphSchema(c, 0, schema.Input)) },
		"WithGraphName":     func(c *eval.Call) eval.Value { return option("Name", c.Arg(0)) },
		"NewGraphBranch":    branch, "NewStreamGraphBranch": branch, "NewGraphMultiBranch": branch, "NewStreamGraphMultiBranch": branch,
	}
	for name, kind := range einoNodeKinds {
		builtins["graph.Add"+name+"Node"] = func(c *eval.Call) eval.Value {
			c.Escape(c.Args[2:]...)
			return add(c, c.Arg(0), "Nodes", c.Arg(1), eval.String(kind))
		}
	}
	env.DefineGoals(einoCompose, builtins)
}

// optionField returns the value that a slice of graph options gives a field, or [track.None]. The model represents each
// option as a struct with one field. The first constant wins, and otherwise the last value.
func optionField(c *eval.Call, options eval.Value, field string) eval.Value {
	found := track.None
	for _, item := range c.Items(options).List {
		if _, isConst := found.(*eval.Const); !isConst && c.Field(item.Value, field) != track.None {
			found = c.Field(item.Value, field)
		}
	}
	return found
}

// graphSchema returns the schema of a call's i'th type argument, which is a graph's input, output or state. Such a
// value stays in memory, so a type that JSON cannot carry is no fault. Its schema is only left unresolved.
func (env *env) graphSchema(c *eval.Call, i int, direction schema.Direction) eval.Value {
	e := env.Derive(c.Machine, c.Type(i), [2]any{einoCompose, direction}, func(t types.Type) *track.Derived {
		d := env.Infer(t, schema.Native, direction)
		if !d.Results[direction].Serializable() {
			return &track.Derived{Unresolved: true}
		}
		return &track.Derived{Tree: d.Tree, Unresolved: d.Unresolved}
	})
	return &eval.Native{Data: e}
}

// readEinoGraph reads a graph's schemas, nodes and edges. One that was not seen to be compiled is marked as incomplete.
func readEinoGraph(r *track.Reader, v eval.Value) {
	m := r.Machine
	r.NoDescriptionField, r.Incomplete = true, !r.IsServed
	schemaOf := func(field string) *library.Encoded {
		if e, ok := library.Data[*library.Encoded](m.Field(v, field)); ok {
			return e
		}
		return r.EncodeField(v, field)
	}
	r.ReadInput(schemaOf("Input"))
	r.ReadOutput(schemaOf("Output"))
	r.StateSchema = r.ReadJSON("state_schema", schemaOf("State")).Raw()

	// rows returns the rows of Nodes or Edges that are wholly known, as text. Any other row leaves the key unresolved.
	rows := func(key, field string) (known [][]string) {
		items := m.Items(m.Field(v, field))
		for _, item := range items.List {
			row, ok := item.Value.(*eval.Array)
			if !ok {
				r.LeaveUnresolved(key, m.Cause(item.Value))
			} else if i := slices.IndexFunc(row.Elems, func(cell eval.Value) bool { return eval.AsConst(cell) == nil }); i >= 0 {
				r.LeaveUnresolved(key, m.Cause(row.Elems[i]))
			} else {
				var cells []string
				for _, cell := range row.Elems {
					cells = append(cells, eval.AsConst(cell).Text)
				}
				if !slices.ContainsFunc(known, func(other []string) bool { return slices.Equal(other, cells) }) || !item.Maybe {
					known = append(known, cells)
				}
			}
		}
		if items.Shuffled {
			slices.SortFunc(known, slices.Compare)
		}
		return known
	}
	id := func(key string) string {
		if end, ok := map[string]string{"start": manifest.Start, "end": manifest.End}[key]; ok {
			return end
		}
		return key
	}
	r.Nodes = []manifest.Node{{ID: manifest.Start, Kind: "start"}}
	for _, row := range rows("nodes", "Nodes") {
		r.Nodes = append(r.Nodes, manifest.Node{ID: row[0], Kind: row[1]})
	}
	r.Nodes = append(r.Nodes, manifest.Node{ID: manifest.End, Kind: "end"})
	for _, row := range rows("edges", "Edges") {
		r.Edges = append(r.Edges, manifest.Edge{Source: id(row[0]), Target: id(row[1]), Conditional: row[2] != ""})
	}
}
