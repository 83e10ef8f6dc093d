package framework

import (
	"go/types"
	"slices"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/schema"
	"github.com/toolvet/toolvet/manifest"
)

// A compose.Graph embeds a pointer to the unexported type that has most of the methods.
const einoGraph = einoCompose + ".graph"

var einoNodeKinds = map[string]string{
	"Lambda": "lambda", "Graph": "graph", "Passthrough": "passthrough", "Tools": "tools", "AgenticTools": "tools",
	"ChatModel": "model", "AgenticModel": "model", "ChatTemplate": "template", "AgenticChatTemplate": "template",
	"Embedding": "embedding", "Retriever": "retriever", "Loader": "loader", "Indexer": "indexer", "DocumentTransformer": "transformer",
}

func installEinoGraphs(env *Env) {
	env.Model.Tracked[einoGraph] = []string{"Name", "Input", "Output", "State", "Nodes", "Edges"}
	env.Model.Parts = append(env.Model.Parts, einoCompose+".Graph", einoCompose+".GraphBranch")
	env.readers[einoGraph] = readEinoGraph

	inner := func(c *eval.Call) eval.Value { return c.Load(c.Address(c.Arg(0), "graph")) }
	add := func(c *eval.Call, graph eval.Value, list string, items ...eval.Value) eval.Value {
		address := c.Address(graph, list)
		c.Store(address, c.Append(c.Load(address), items...))
		return eval.Nil{}
	}
	edge := func(from, to eval.Value, conditional bool) eval.Value {
		return eval.List(from, to, eval.Bool(conditional))
	}
	branch := func(c *eval.Call) eval.Value { return eval.Struct("").With("Ends", c.Arg(1)) }
	builtins := map[string]eval.Builtin{
		"NewGraph": func(c *eval.Call) eval.Value {
			graph := eval.Struct(einoGraph).With("Name", c.Caller()).With("State", optionField(c, c.Arg(0), "State")).
				With("Input", env.graphSchema(c, 0, schema.Input)).With("Output", env.graphSchema(c, 1, schema.Output))
			return c.New(eval.Struct("").With("graph", c.New(c.Track(graph))))
		},
		"Graph.AddEdge": func(c *eval.Call) eval.Value { return add(c, inner(c), "Edges", edge(c.Arg(1), c.Arg(2), false)) },
		"graph.AddBranch": func(c *eval.Call) eval.Value {
			ends, ok := eval.Field(c.Freeze(c.Arg(2)), "Ends").(*eval.Compound)
			if !ok {
				return add(c, c.Arg(0), "Edges", c.Unknown(c.Arg(2)))
			}
			for _, end := range ends.Keys {
				add(c, c.Arg(0), "Edges", edge(c.Arg(1), eval.String(end), true))
			}
			return eval.Nil{}
		},
		"Graph.Compile": func(c *eval.Call) eval.Value {
			if graph, ok := c.Load(inner(c)).(*eval.Compound); ok {
				if name, ok := optionField(c, c.Arg(2), "Name").(*eval.Const); ok {
					graph = graph.With("Name", name)
				}
				c.Register(einoGraph, graph, nil, nil)
			}
			return c.Unknown()
		},
		"WithGenLocalState": func(c *eval.Call) eval.Value {
			return eval.Struct("").With("State", env.graphSchema(c, 0, schema.Input))
		},
		"WithGraphName":  func(c *eval.Call) eval.Value { return eval.Struct("").With("Name", c.Arg(0)) },
		"NewGraphBranch": branch, "NewStreamGraphBranch": branch, "NewGraphMultiBranch": branch, "NewStreamGraphMultiBranch": branch,
	}
	for name, kind := range einoNodeKinds {
		builtins["graph.Add"+name+"Node"] = func(c *eval.Call) eval.Value {
			return add(c, c.Arg(0), "Nodes", eval.List(c.Arg(1), eval.String(kind)))
		}
	}
	env.define(einoCompose, builtins)
}

// optionField returns what one of the options sets a field to, nil if none does, or unknown.
func optionField(c *eval.Call, options eval.Value, field string) eval.Value {
	elems, known := c.Elems(options)
	if !known {
		return c.Unknown(options)
	}
	var found eval.Value
	for _, option := range elems {
		if _, isConst := found.(*eval.Const); !isConst && eval.Field(option, field) != nil {
			found = eval.Field(option, field)
		}
	}
	return found
}

// graphSchema describes a type that passes between nodes. It stays in memory,
// so one that JSON cannot carry is no fault.
func (env *Env) graphSchema(c *eval.Call, i int, direction schema.Direction) *eval.Schema {
	return c.Derive(i, "eino graph "+direction.String(), func(t types.Type) *eval.Schema {
		s := env.infer(t, schema.Native, direction)
		if !s.Result.Serializable() {
			return &eval.Schema{Unresolved: true}
		}
		return &eval.Schema{Tree: s.Tree, Unresolved: s.Unresolved}
	})
}

func readEinoGraph(r *reader, v eval.Value) {
	r.start(entry.Graph, "eino", v)
	r.Indescribable, r.Incomplete = true, !r.event.Registered
	r.input(eval.Field(v, "Input"))
	r.output(eval.Field(v, "Output"))
	r.StateSchema, _ = r.schema("state_schema", eval.Field(v, "State"))

	// rows returns the known rows of a list, as text.
	rows := func(key string, v eval.Value) [][]string {
		list, ok := v.(*eval.Compound)
		if !ok {
			r.text(key, v)
			return nil
		}
		var known [][]string
		for _, row := range list.Elems {
			tree := Encode(row)
			if tree == nil {
				r.unresolved(key)
				continue
			}
			var cells []string
			for _, cell := range tree.Items {
				cells = append(cells, cell.Text)
			}
			known = append(known, cells)
		}
		if list.Shuffled {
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
	for _, row := range rows("nodes", eval.Field(v, "Nodes")) {
		r.Nodes = append(r.Nodes, manifest.Node{ID: row[0], Kind: row[1]})
	}
	r.Nodes = append(r.Nodes, manifest.Node{ID: manifest.End, Kind: "end"})
	for _, row := range rows("edges", eval.Field(v, "Edges")) {
		r.Edges = append(r.Edges, manifest.Edge{Source: id(row[0]), Target: id(row[1]), Conditional: row[2] == "true"})
	}
}
