package framework

import (
	"cmp"
	"go/types"
	"slices"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/discover/track"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/eval/library"
	"github.com/toolvet/toolvet/internal/schema"
	"github.com/toolvet/toolvet/internal/schema/problem"
	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// This file is the model of the tools of mark3labs/mcp-go. Its server is in mcpgoserver.go and mcpgooptions.go.
//
//	mcp.NewTool("search", mcp.WithString("query"), mcp.WithOutputSchema[Result]())
//
// The code of package mcp is evaluated, so NewTool, most of its options and the encoding of a tool need no builtins.
// Only the options that derive a schema by reflection have them.

// The module path of mcp-go, and the import paths of its packages mcp and server.
const (
	mcpGoModule  = "github.com/mark3labs/mcp-go"
	mcpGoPackage = mcpGoModule + "/mcp"
	mcpGoServer  = mcpGoModule + "/server"
)

var mcpGo = framework{
	module: mcpGoModule, packages: []string{mcpGoPackage, mcpGoServer}, followed: []string{mcpGoPackage}, install: installMCPGo,
	surface: surface{servers: []string{"MCPServer", "ServerOption", "ServerTool", "ServerTaskTool", "ServerPrompt", "ServerResource", "ServerResourceTemplate"}},
}

// failedDerivationField, followed by "input" or "output", names a field that the model adds to a tool. It holds a derivation
// that failed. mcp-go then leaves the tool as it was, but readMCPGo still has to pass on the type's problems.
const failedDerivationField = "derived"

// validatedField is a field that the model adds to a tool on a server that may check results against the output schema.
const validatedField = "validated"

func installMCPGo(env *env) {
	declared := cmp.Or(env.DeclaredType(mcpGoPackage, "Tool"), &ir.Declared{Type: ir.Hidden(mcpGoPackage, "Tool")})
	tool := env.Track(mcpGoPackage+".Tool", &track.Form{Kind: kinds.Tool, Library: mcpGoName, Read: readMCPGo, Type: declared.Type})
	env.EvalModel.PassiveGoals = append(env.EvalModel.PassiveGoals, mcpGoPackage+".Tool")
	installMCPGoServer(env, tool)

	// typed returns the builtin for an option such as WithInputSchema. That derives the schema of its type argument,
	// and returns the option: a function that calls apply to store the schema in a tool.
	typed := func(direction schema.Direction, apply func(c *eval.Call, e *library.Encoded)) eval.Builtin {
		return func(maker *eval.Call) eval.Value {
			e := env.Derive(maker.Machine, maker.Type(0), [2]any{mcpGoModule, direction}, func(t types.Type) *track.Derived { return env.mcpGoSchema(t, direction) })
			return &eval.Native{Data: eval.Builtin(func(c *eval.Call) eval.Value {
				if d, _ := env.Notes[e.Tree].(*track.Derived); d != nil && d.Tree == nil && d.Results[direction] != nil && !d.Results[direction].Unresolved && env.AtLeast(mcpGoModule, "v0.46.0") {
					c.Store(c.Address(c.Arg(0), failedDerivationField+direction.String()), &eval.Native{Data: d})
				} else if e.Tree != nil || !e.Complete() {
					apply(c, e)
				}
				return nil
			})}
		}
	}
	input := typed(schema.Input, func(c *eval.Call, e *library.Encoded) {
		c.Store(c.Address(c.Arg(0), "InputSchema", "Type"), track.None)
		c.Store(c.Address(c.Arg(0), "InputSchema", "Types"), track.None)
		c.Store(c.Address(c.Arg(0), "RawInputSchema"), env.Partial(c.Machine, e))
	})
	output := typed(schema.Output, func(c *eval.Call, e *library.Encoded) {
		if field := declared.Type.Field("OutputSchema"); field != nil {
			c.Store(c.Address(c.Arg(0), field.Name), env.mcpGoOutput(c.Machine, field.Type, e))
		} else {
			c.Store(c.Address(c.Arg(0), "RawOutputSchema"), env.Partial(c.Machine, e))
		}
	})
	env.DefineGoals(mcpGoPackage, map[string]eval.Builtin{
		"WithInputSchema": input, "WithCachedInputSchema": input, "WithCachedInputSchemaKey": input,
		"WithOutputSchema": output, "WithCachedOutputSchema": output, "WithCachedOutputSchemaKey": output,
	})
}

// mcpGoDialect returns the dialect of the release in use: that of invopop/jsonschema before v0.46.0, and from then on
// that of google/jsonschema-go, with mcp-go's own additions.
func (env *env) mcpGoDialect() schema.Dialect {
	if !env.AtLeast(mcpGoModule, "v0.46.0") {
		return schema.Invopop{Library: "mcp-go", Open: true, V014: env.Versions[invopopModule] != "" && env.AtLeast(invopopModule, "v0.14.0")}
	}
	google := env.googleDialect("mcp-go", "serves the tool with an empty schema")
	google.SkipInvalid, google.MayValidateOutput = true, true
	google.EnumTags = env.AtLeast(mcpGoModule, "v0.57.0")
	google.ArraySizes = env.AtLeast(mcpGoModule, "v1.4.0")
	google.JSONFields = env.AtLeast(mcpGoModule, "v1.6.0")
	return google
}

// mcpGoSchema derives the schema of WithInputSchema or WithOutputSchema.
func (env *env) mcpGoSchema(t types.Type, direction schema.Direction) *track.Derived {
	d := env.Infer(t, env.mcpGoDialect(), direction)
	hasNestedTags := slices.ContainsFunc(d.Results[direction].Fields, func(f *schema.Field) bool {
		return f.Parent != nil && f.Tag.Get("jsonschema")+f.Tag.Get("jsonschema_description") != ""
	})
	switch {
	case hasNestedTags && env.AtLeast(mcpGoModule, "v0.57.0") && !env.AtLeast(mcpGoModule, "v0.58.0"):
		return &track.Derived{Unresolved: true} // v0.57.0 reads tags in nested structs by other rules
	case d.Tree == nil || direction == schema.Input || env.DeclaredType(mcpGoPackage, "Tool").Type.Field("OutputSchema") == nil:
	case !d.Tree.Is(jsontree.KindObject) || d.Tree.Get("type").Is(jsontree.KindArray) && !env.AtLeast(mcpGoModule, "v1.4.0"):
		d.Tree = nil // it does not fit in a ToolOutputSchema
	default:
		d.Tree = d.Tree.Clone().SetText("type", "object")
	}
	return d
}

// mcpGoOutput returns a schema decoded into a ToolOutputSchema, of type t. That struct's fields differ between
// releases. A keyword with no field is lost, unless the release has AdditionalFields.
func (env *env) mcpGoOutput(m *eval.Machine, t *ir.Type, e *library.Encoded) eval.Value {
	if !e.Complete() {
		return new(eval.Struct).With("Type", eval.String("object")).With("Properties", env.Partial(m, e))
	}
	d := &library.Decoder{JSON: env.JSON, Machine: m}
	s, rest := d.Fields(t, e.Tree, track.None)
	if t.Field("AdditionalFields") != nil && rest != nil {
		s = s.With("AdditionalFields", d.Value(ir.ObjectType, &jsontree.Value{Kind: jsontree.KindObject, Members: rest}, track.None))
	}
	env.Note(s, env.Notes[e.Tree])
	return s
}

// readMCPGo reads an mcp.Tool, by evaluating mcp-go's own encoding of it.
func readMCPGo(r *track.Reader, v eval.Value) {
	m := r.Machine
	tool, ok := v.(*eval.Struct)
	if !ok {
		tool = new(eval.Struct)
	}
	// mcp-go cannot encode a tool that has both a raw and a built schema. Record the failure, and drop the built one so
	// that the rest of the tool can be read.
	for direction, field := range []string{schema.Input: "InputSchema", schema.Output: "OutputSchema"} {
		if isSet(r, tool.Get("Raw"+field)) && usesStructuredSchema(r, tool, field) {
			r.Failures = append(r.Failures, entry.Failure{Code: entry.BuiltAndRawInput, Direction: schema.Direction(direction)})
			tool = tool.With(field, track.None)
		}
	}
	r.ReadMCPTool(r.Env.Encode(m, r.Form.Type, tool))
	r.Concurrent = r.Env.AtLeast(mcpGoModule, "v0.38.0") // before that, only over HTTP
	if d, ok := library.Data[*track.Derived](tool.Get(failedDerivationField + "input")); ok {
		r.Input, r.Handwritten = d.Results[schema.Input], false
	}
	if d, ok := library.Data[*track.Derived](tool.Get(failedDerivationField + "output")); ok {
		r.Output = d.Results[schema.Output]
	}
	// Where the output schema disagrees with what is encoded, that is a problem only if the server validates results.
	if r.Output != nil && tool.Get(validatedField) == track.None {
		unchecked := *r.Output
		unchecked.Problems = slices.DeleteFunc(slices.Clone(unchecked.Problems), func(p schema.Problem) bool { return p.Code.Cause() == problem.Disagrees })
		r.Output = &unchecked
	}
}

// isSet reports whether v is certainly not zero.
func isSet(r *track.Reader, v eval.Value) bool { return !r.Machine.May(r.Machine.IsZeroValue(v), true) }

// usesStructuredSchema reports whether mcp-go certainly takes a tool's InputSchema or OutputSchema, as field says, to be in use.
// Before v1.7.0 it looks only at the schema's Type.
func usesStructuredSchema(r *track.Reader, tool *eval.Struct, field string) bool {
	if isSet(r, r.Machine.Field(tool, field, "Type")) {
		return true
	}
	if !r.Env.AtLeast(mcpGoModule, "v1.7.0") {
		return false
	}
	hasMembers := func(part string) bool {
		return slices.ContainsFunc(r.Machine.Pairs(r.Machine.Field(tool, field, part)), func(p eval.Pair) bool { return !p.Maybe })
	}
	hasRequired := slices.ContainsFunc(r.Machine.Items(r.Machine.Field(tool, field, "Required")).List, func(item eval.Item) bool { return !item.Maybe })
	return hasRequired || isSet(r, r.Machine.Field(tool, field, "AdditionalProperties")) ||
		slices.ContainsFunc([]string{"Properties", "Defs", "AdditionalFields"}, hasMembers)
}
