package framework

import (
	"go/types"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/discover/track"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/library"
	"github.com/toolvet/toolvet/internal/gosrc/typeref"
	"github.com/toolvet/toolvet/internal/schema"
	"github.com/toolvet/toolvet/internal/schema/lint"
	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// This file reads the tools of go-sdk, the official MCP SDK, and finds those that it will panic on. The builtins that
// register them are in gosdkserver.go. There are two:
//
//	mcp.AddTool(s, tool, handler)   // generic: derives the schemas that the tool lacks, and validates calls
//	s.AddTool(tool, handler)        // takes the tool as it is

// The module path of go-sdk, its package, and the qualified name of its type of tool.
const (
	goSDKModule  = "github.com/modelcontextprotocol/go-sdk"
	goSDKPackage = goSDKModule + "/mcp"
	goSDKTool    = goSDKPackage + ".Tool"
)

var goSDK = framework{
	module: goSDKModule, packages: []string{goSDKPackage}, install: installGoSDK,
	surface: surface{servers: []string{"Server"}, options: []string{"ServerOptions"}},
}

// genericAddToolField is a field that the model adds to the copy of a tool that the generic AddTool makes, so that readGoSDK can
// tell how the tool was registered.
const genericAddToolField = "typed"

// completeGoSDK returns a copy of a tool in which each nil schema is derived from a type argument of the call, as the
// generic AddTool does. The type any gives {"type": "object"} as an input, and no schema as an output.
func (env *env) completeGoSDK(c *eval.Call, v eval.Value) eval.Value {
	tool, ok := v.(*eval.Struct)
	if !ok {
		return v
	}
	dialect := env.googleDialect("go-sdk", "panics at start-up")
	dialect.Validates = true
	for direction, field := range []string{schema.Input: "InputSchema", schema.Output: "OutputSchema"} {
		direction := schema.Direction(direction)
		tool = tool.With(field, c.Each(tool.Get(field), func(given eval.Value) eval.Value {
			if given != track.None {
				return given
			}
			return env.AsValue(c.Machine, env.Derive(c.Machine, c.Type(int(direction)), [2]any{dialect, direction}, func(t types.Type) *track.Derived {
				switch {
				case !track.IsAny(t):
					return env.Infer(typeref.Deref(t), dialect, direction)
				case direction == schema.Input:
					return &track.Derived{Tree: jsontree.Object().SetText("type", "object")}
				}
				return new(track.Derived)
			}))
		}))
	}
	return tool.With(genericAddToolField, eval.True)
}

// encodeGoSDK returns the JSON that go-sdk lists for a tool, a prompt, a resource or a template.
func encodeGoSDK(r *track.Reader, v eval.Value) *library.Encoded {
	return r.Env.Build(r.Machine, func(e *library.Encoder) *jsontree.Value {
		if r.Form.Type == nil {
			return e.Lose(r.Machine.Unknown("a " + string(r.Kind) + " that is not written as a literal"))
		}
		return e.Fields(r.Form.Type, v, nil)
	})
}

// readGoSDK reads an mcp.Tool. It also records how go-sdk treats calls of it, and what AddTool will fail on.
func readGoSDK(r *track.Reader, v eval.Value) {
	m, typed := r.Machine, r.Machine.Field(v, genericAddToolField) != track.None
	r.ReadMCPTool(encodeGoSDK(r, v))
	r.Validated, r.Defaulting, r.Concurrent = typed, typed, true
	r.ExactCase = r.Env.AtLeast(goSDKModule, "v1.3.1")
	if !r.IsServed { // the generic AddTool may yet derive what is missing
		why := &eval.Why{Site: m.Site(), What: "a registration that is not seen, which may derive it"}
		if m.Field(v, "InputSchema") == track.None {
			r.LeaveUnresolved("input_schema", why)
			if m.Field(v, "OutputSchema") == track.None {
				r.LeaveUnresolved("output_schema", why)
			}
		}
	} else if m.Field(v, "InputSchema") == track.None {
		r.Failures = append(r.Failures, entry.Failure{Code: entry.NoInputSchema})
	}
	if typed && (sharesSchema(m, m.Field(v, "InputSchema")) || sharesSchema(m, m.Field(v, "OutputSchema"))) {
		r.Failures = append(r.Failures, entry.Failure{Code: entry.SharedSubschema})
	}
	checkGoSDK(r, schema.Input, jsontree.FromRaw(r.InputSchema), typed && r.Handwritten)
	checkGoSDK(r, schema.Output, jsontree.FromRaw(r.OutputSchema), typed && r.Output == nil && !r.Foreign)
}

// checkGoSDK records a failure if AddTool will panic on the schema s. With compiled set, it also checks that
// google/jsonschema-go accepts the schema, which only the generic AddTool requires.
func checkGoSDK(r *track.Reader, direction schema.Direction, s *jsontree.Value, compiled bool) {
	if s == nil || !r.Known(track.SchemaKeys[direction]) {
		return
	}
	if s.Get("type").Str() != "object" && (direction == schema.Input || !r.Env.AtLeast(goSDKModule, "v1.7.0")) {
		r.Failures = append(r.Failures, entry.Failure{Code: entry.RootNotObject, Direction: direction})
	}
	if compiled {
		if err := lint.GoogleRefusal(s); err != nil {
			r.Failures = append(r.Failures, entry.Failure{Code: entry.Uncompilable, Direction: direction, Detail: err.Error()})
		}
	}
}
