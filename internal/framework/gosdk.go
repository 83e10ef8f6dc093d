package framework

import (
	"go/types"
	"slices"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/gosrc/typeref"
	"github.com/toolvet/toolvet/internal/jsontree"
	"github.com/toolvet/toolvet/internal/schema"
	"github.com/toolvet/toolvet/internal/schema/lint"
)

// The official MCP Go SDK.
const (
	goSDKModule  = "github.com/modelcontextprotocol/go-sdk"
	goSDKPackage = goSDKModule + "/mcp"
	goSDKTool    = goSDKPackage + ".Tool"
)

var goSDK = framework{goSDKModule, []string{goSDKPackage}, installGoSDK}

// inferredOutputs is raised by a typed registration of a tool that is not known.
// It may be any of the tools that were only seen in a table.
const inferredOutputs = "go-sdk infers outputs"

func installGoSDK(env *Env) {
	google := env.google("go-sdk", "panics at start-up")
	google.Validates = true
	dialect := google
	derive := func(c *eval.Call, direction schema.Direction, ifAny *eval.Schema) *eval.Schema {
		return c.Derive(int(direction), "go-sdk "+direction.String(), func(t types.Type) *eval.Schema {
			if isAny(t) {
				return ifAny
			}
			return env.infer(typeref.Deref(t), dialect, direction)
		})
	}

	env.Model.Tracked[goSDKTool] = []string{"Name", "Title", "Description", "InputSchema", "OutputSchema", "Annotations"}
	env.Model.Parts = append(env.Model.Parts, goSDKPackage+".ToolAnnotations")
	env.readers[goSDKTool] = env.readGoSDK
	env.define(goSDKPackage, map[string]eval.Builtin{
		"Server.AddTool": func(c *eval.Call) eval.Value {
			c.Register(goSDKTool, c.Arg(1), c.Arg(0), c.Arg(2))
			return nil
		},
		"AddTool": func(c *eval.Call) eval.Value {
			input, output := derive(c, schema.Input, fixed(`{"type":"object"}`)), derive(c, schema.Output, new(eval.Schema))
			c.Either(c.Arg(1), func(pointer eval.Value) {
				c.Register(goSDKTool, env.completeGoSDK(c, pointer, input, output), c.Arg(0), c.Arg(2))
			})
			return nil
		},
	})
}

// completeGoSDK returns a copy of a tool with the schemas that the generic AddTool gives it.
func (env *Env) completeGoSDK(c *eval.Call, pointer eval.Value, input, output *eval.Schema) eval.Value {
	tool, ok := c.Load(pointer).(*eval.Compound)
	if !ok {
		tool = eval.Struct(goSDKTool)
		for _, field := range env.Model.Tracked[goSDKTool] {
			tool = tool.With(field, c.Unknown(pointer))
		}
	}
	if eval.Field(tool, "InputSchema") == nil {
		tool = tool.With("InputSchema", input)
	}
	if eval.Field(tool, "OutputSchema") == nil {
		tool = tool.With("OutputSchema", output)
	}
	if sharesSchema(c, tool.Get("InputSchema")) || sharesSchema(c, tool.Get("OutputSchema")) {
		tool = tool.With("sharesSchema", eval.Bool(true))
	}
	return tool.With("typed", eval.Bool(true)).With("infersOutput", eval.Bool(output.Tree != nil || output.Unresolved))
}

// sharesSchema reports whether one *jsonschema.Schema stands in two places of another.
func sharesSchema(c *eval.Call, root eval.Value) bool {
	var seen []eval.Value
	var visit func(v eval.Value, inSchema bool) bool
	visit = func(v eval.Value, inSchema bool) bool {
		content, ok := c.Load(v).(*eval.Compound)
		switch {
		case !ok:
			return false
		case content.Type != googleSchema: // the library follows a schema's own maps and lists, and no others
			return inSchema && slices.ContainsFunc(content.Elems, func(elem eval.Value) bool { return visit(elem, false) })
		case slices.ContainsFunc(seen, func(other eval.Value) bool { return eval.Same(v, other) }):
			return true
		}
		seen = append(seen, v)
		return slices.ContainsFunc(content.Keys, func(field string) bool { return field != "Extra" && visit(content.Get(field), true) })
	}
	return visit(root, false)
}

func (env *Env) readGoSDK(r *reader, v eval.Value) {
	r.start(entry.Tool, "go-sdk", v)
	r.MCP = true
	r.Title = r.text("title", eval.Field(v, "Title"))
	r.Description = r.text("description", eval.Field(v, "Description"))
	r.input(eval.Field(v, "InputSchema"))
	r.output(eval.Field(v, "OutputSchema"))

	if env.atLeast(goSDKModule, "v1.7.0") {
		r.annotations(eval.Field(v, "Annotations"), "ReadOnlyHint", "IdempotentHint")
	} else if r.annotations(eval.Field(v, "Annotations")); r.Annotations != nil {
		for _, hint := range []**bool{&r.Annotations.ReadOnlyHint, &r.Annotations.IdempotentHint} {
			if *hint != nil && !**hint {
				*hint = nil
			}
		}
	}

	if infers, _ := eval.Field(v, "infersOutput").(*eval.Const); r.Reason != "" && infers != nil && infers.Text == "true" {
		r.Raises = append(r.Raises, inferredOutputs)
	}
	switch missing := eval.Field(v, "InputSchema") == nil; {
	case r.event.Registered && missing && !r.event.Speculative:
		r.Failures = append(r.Failures, entry.Failure{Code: entry.NoInputSchema})
	case missing: // the registration, which was not seen, will derive them
		r.unresolved("input_schema")
		if eval.Field(v, "OutputSchema") == nil {
			r.unresolved("output_schema")
		}
	case !r.event.Registered && eval.Field(v, "OutputSchema") == nil:
		r.Doubts = []entry.Doubt{{If: inferredOutputs, Key: "output_schema"}}
	}
	if _, shares := eval.Field(v, "sharesSchema").(*eval.Const); shares {
		r.Failures = append(r.Failures, entry.Failure{Code: entry.SharedSubschema})
	}
	env.checkGoSDK(r, schema.Input, jsontree.FromRaw(r.InputSchema), eval.Field(v, "typed") != nil && r.Handwritten)
	env.checkGoSDK(r, schema.Output, jsontree.FromRaw(r.OutputSchema), eval.Field(v, "typed") != nil && r.Output == nil)
}

// checkGoSDK finds the schemas that AddTool panics on.
func (env *Env) checkGoSDK(r *reader, direction schema.Direction, s *jsontree.Value, compiled bool) {
	if s == nil {
		return
	}
	if s.Get("type").Str() != "object" && (direction == schema.Input || !env.atLeast(goSDKModule, "v1.7.0")) {
		r.Failures = append(r.Failures, entry.Failure{Code: entry.RootNotObject, Direction: direction})
	}
	if compiled {
		if err := lint.GoogleRefusal(s); err != nil {
			r.Failures = append(r.Failures, entry.Failure{Code: entry.Uncompilable, Direction: direction, Detail: err.Error()})
		}
	}
}
