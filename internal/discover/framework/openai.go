package framework

import (
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/discover/track"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
)

// This file is the model of OpenAI's SDK. A tool is a literal of one of the types in openAITools, and is registered
// when it is passed to a function of the SDK, normally inside a request. The helpers that wrap a tool in a union have
// builtins, so that calling one does not count as sending the tool.

const openAIModule = "github.com/openai/openai-go"

// openAIRoots has the import path of the SDK's root package in each major version.
var openAIRoots = []string{openAIModule, openAIModule + "/v2", openAIModule + "/v3"}

var openAI = framework{module: openAIModule, packages: importPaths(openAIRoots, "", "/shared", "/responses", "/realtime", "/live"), install: installOpenAI}

// openAITools lists the struct types that describe a function tool, relative to the root package. Each of OpenAI's APIs
// has its own, and readOpenAI reads them all.
var openAITools = []string{
	"/shared.FunctionDefinitionParam", "/responses.FunctionToolParam", "/responses.NamespaceToolToolFunctionParam",
	".BetaFunctionToolParam", ".BetaNamespaceToolToolFunctionParam", "/realtime.RealtimeFunctionToolParam", "/live.FunctionToolParam",
}

func installOpenAI(env *env) {
	for _, root := range openAIRoots {
		installOptionals(env, root)
		for _, name := range openAITools {
			env.Track(root+name, &track.Form{Kind: kinds.Tool, Library: "openai-go", Read: readOpenAI, NameOf: openAIName})
		}
		for _, pkg := range importPaths([]string{root}, "", "/responses", "/realtime", "/live") {
			env.Fallbacks[pkg] = env.registerSentTools
		}
		function := func(pkg, name string) eval.Builtin {
			return func(c *eval.Call) eval.Value {
				fields := []eval.Value{c.Arg(0), c.Arg(1), new(eval.Struct).With("Value", c.Arg(2))}
				return new(eval.Struct).With("OfFunction", c.New(c.NewStruct(ir.Hidden(pkg, name), []string{"Name", "Parameters", "Strict"}, fields)))
			}
		}
		namespace := func(c *eval.Call) eval.Value {
			fields := new(eval.Struct).With("Description", c.Arg(0)).With("Name", c.Arg(1)).With("Tools", c.Arg(2))
			return new(eval.Struct).With("OfNamespace", c.New(fields))
		}
		env.DefineGoals(root+"/responses", map[string]eval.Builtin{"ToolParamOfFunction": function(root+"/responses", "FunctionToolParam")})
		env.DefineGoals(root, map[string]eval.Builtin{"BetaToolParamOfFunction": function(root, "BetaFunctionToolParam")})
		env.Define(root+"/responses", map[string]eval.Builtin{"ToolParamOfNamespace": namespace})
		env.Define(root, map[string]eval.Builtin{"BetaToolParamOfNamespace": namespace, "ChatCompletionFunctionTool": func(c *eval.Call) eval.Value {
			return new(eval.Struct).With("OfFunction", c.New(new(eval.Struct).With("Function", c.Arg(0))))
		}})
	}
}

// openAIName returns the name of a function tool. In the Realtime API, the name is wrapped in an optional value.
func openAIName(m *eval.Machine, v eval.Value) eval.Value {
	name := m.Field(v, "Name")
	if optional, ok := name.(*eval.Struct); ok {
		return optional.Get("Value")
	}
	return name
}

func readOpenAI(r *track.Reader, v eval.Value) {
	r.Description = r.ReadText("description", r.Machine.Field(v, "Description", "Value"))
	parameters, t := r.Machine.Field(v, "Parameters"), ir.ObjectType
	if field := r.Form.Type.Field("Parameters"); field != nil {
		t = field.Type
	}
	r.ReadInput(r.Env.Encode(r.Machine, t, parameters))
	r.ReadOutput(r.Env.Encode(r.Machine, ir.ObjectType, r.Machine.Field(v, "OutputSchema")))
	r.Strict = r.ReadFlag("strict", r.Machine.Field(v, "Strict", "Value"))
	r.DeferLoading = r.ReadFlag("defer_loading", r.Machine.Field(v, "DeferLoading", "Value"))
}
