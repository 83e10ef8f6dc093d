package framework

import (
	"go/types"
	"slices"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/jsontree"
	"github.com/toolvet/toolvet/internal/schema"
)

// mark3labs/mcp-go. Its builders are in mcpgobuilders.go.
const (
	mcpGoModule  = "github.com/mark3labs/mcp-go"
	mcpGoPackage = mcpGoModule + "/mcp"
	mcpGoServer  = mcpGoModule + "/server"
	mcpGoTool    = mcpGoPackage + ".Tool"
)

var mcpGo = framework{mcpGoModule, []string{mcpGoPackage, mcpGoServer}, installMCPGo}

// closedInputs is raised by the server option that edits each tool as it is added.
const closedInputs = "mcp-go closes inputs"

func installMCPGo(env *Env) {
	env.Model.Tracked[mcpGoTool] = []string{
		"Name", "Title", "Description", "InputSchema", "RawInputSchema", "OutputSchema", "RawOutputSchema", "Annotations",
	}
	env.Model.Parts = append(env.Model.Parts, mcpGoServer+".ServerTool", mcpGoPackage+".ToolInputSchema", mcpGoPackage+".ToolOption", mcpGoPackage+".PropertyOption")
	env.readers[mcpGoTool] = env.readMCPGo
	env.readers[closedInputs] = func(r *reader, _ eval.Value) { r.Raises = []string{closedInputs} }
	installMCPGoBuilders(env)

	addOne := func(c *eval.Call) eval.Value {
		c.Register(mcpGoTool, c.Arg(1), c.Arg(0), c.Arg(2))
		return nil
	}
	addAll := func(c *eval.Call) eval.Value {
		for _, tool := range c.Possible(c.Arg(len(c.Args) - 1)) {
			c.Register(mcpGoTool, eval.Field(tool, "Tool"), nil, eval.Field(tool, "Handler"))
		}
		return eval.Nil{}
	}
	env.define(mcpGoServer, map[string]eval.Builtin{
		"MCPServer.AddTool": addOne, "MCPServer.AddTaskTool": addOne,
		"MCPServer.AddTools": addAll, "MCPServer.AddTaskTools": addAll, "MCPServer.SetTools": addAll, "MCPServer.AddSessionTools": addAll,
		"MCPServer.AddSessionTool": func(c *eval.Call) eval.Value {
			c.Register(mcpGoTool, c.Arg(2), nil, c.Arg(3))
			return eval.Nil{}
		},
		"WithStrictInputSchemaDefault": func(c *eval.Call) eval.Value {
			c.Register(closedInputs, eval.Struct(closedInputs), nil, nil)
			return c.Unknown()
		},
	})
}

// mcpGoDialect returns the reflector of the release in use.
func (env *Env) mcpGoDialect() schema.Dialect {
	if !env.atLeast(mcpGoModule, "v0.46.0") {
		return schema.Invopop{Library: "mcp-go", Open: true, V014: env.versions[invopopModule] != "" && env.atLeast(invopopModule, "v0.14.0")}
	}
	google := env.google("mcp-go", "serves the tool with an empty schema")
	google.SkipInvalid = true
	google.EnumTags = env.atLeast(mcpGoModule, "v0.57.0")
	google.ArraySizes = env.atLeast(mcpGoModule, "v1.4.0")
	google.JSONFields = env.atLeast(mcpGoModule, "v1.6.0")
	return google
}

// mcpGoSchema derives the schema of WithInputSchema or WithOutputSchema.
func (env *Env) mcpGoSchema(t types.Type, direction schema.Direction) *eval.Schema {
	s := env.infer(t, env.mcpGoDialect(), direction)
	switch {
	case env.atLeast(mcpGoModule, "v0.57.0") && !env.atLeast(mcpGoModule, "v0.58.0") &&
		slices.ContainsFunc(s.Result.Fields, func(f *schema.Field) bool {
			return f.Parent != nil && f.Tag.Get("jsonschema")+f.Tag.Get("jsonschema_description") != ""
		}):
		return &eval.Schema{Unresolved: true} // v0.57.0 reads tags in nested structs by other rules
	case s.Tree == nil && !s.Result.Unresolved && env.atLeast(mcpGoModule, "v0.46.0"):
		s.Unresolved = false // the option gives up, and leaves the tool as it was
	case s.Tree != nil && direction == schema.Output:
		s.Tree = env.mcpGoOutput(s.Tree)
	}
	return s
}

// mcpGoOutput returns what is left of a schema after a trip through ToolOutputSchema.
func (env *Env) mcpGoOutput(s *jsontree.Value) *jsontree.Value {
	keepsAll := env.atLeast(mcpGoModule, "v1.4.0")
	if !s.Is(jsontree.KindObject) || s.Get("type").Is(jsontree.KindArray) && !keepsAll {
		return nil
	}
	kept := []string{"type", "properties", "required", "$defs"}
	if env.atLeast(mcpGoModule, "v0.44.0") {
		kept = append(kept, "additionalProperties")
	}
	s = s.Clone()
	s.Members = slices.DeleteFunc(s.Members, func(m jsontree.Member) bool { return !keepsAll && !slices.Contains(kept, m.Key) })
	return completeMCPGo(s.Set("type", jsontree.String("object")))
}

func completeMCPGo(s *jsontree.Value) *jsontree.Value {
	if !s.Get("properties").Is(jsontree.KindObject) {
		s.Set("properties", jsontree.Object())
	}
	if !s.Get("required").Is(jsontree.KindArray) {
		s.Set("required", jsontree.Array())
	}
	return s
}

func (env *Env) readMCPGo(r *reader, v eval.Value) {
	r.start(entry.Tool, "mcp-go", v)
	r.MCP = true
	r.Title = r.text("title", eval.Field(v, "Title"))
	r.Description = r.text("description", eval.Field(v, "Description"))
	r.annotations(eval.Field(v, "Annotations"))

	raw := eval.Field(v, "RawInputSchema")
	if derived, ok := raw.(*eval.Schema); raw != nil && (!ok || derived.Tree != nil || derived.Unresolved) {
		r.input(raw)
		if typ, _ := eval.Text(eval.Field(v, "InputSchema", "Type")); typ != "" && r.InputSchema != nil {
			r.Failures = append(r.Failures, entry.Failure{Code: entry.BuiltAndRawInput})
		}
	} else {
		r.input(mcpGoArguments(eval.Field(v, "InputSchema")))
		if ok {
			r.Input, r.Handwritten = derived.Result, false
		}
		if r.InputSchema != nil && eval.Field(v, "InputSchema", "AdditionalProperties") == nil {
			r.Doubts = []entry.Doubt{{If: closedInputs, Key: "input_schema"}}
		}
	}

	if output := eval.Field(v, "RawOutputSchema"); output != nil {
		r.output(output)
	} else if output, ok := eval.Field(v, "OutputSchema").(*eval.Compound); !ok {
		r.output(eval.Field(v, "OutputSchema"))
	} else if eval.Field(output, "Type") != nil {
		r.output(mcpGoArguments(output))
	}
}

// mcpGoArguments turns a ToolArgumentsSchema into the map that its MarshalJSON builds.
func mcpGoArguments(v eval.Value) eval.Value {
	if _, ok := v.(*eval.Unknown); ok {
		return v
	}
	s := eval.Map().With("type", eval.String("")).With("properties", eval.Map()).With("required", eval.List())
	for _, field := range [][2]string{
		{"Type", "type"}, {"Types", "type"}, {"Properties", "properties"}, {"Required", "required"},
		{"AdditionalProperties", "additionalProperties"}, {"Defs", "$defs"},
	} {
		if value := eval.Field(v, field[0]); value != nil {
			s = s.With(field[1], value)
		}
	}
	switch more := eval.Field(v, "AdditionalFields").(type) {
	case *eval.Unknown:
		return more
	case *eval.Compound:
		for i, key := range more.Keys {
			s = s.With(key, more.Elems[i])
		}
	}
	return s
}
