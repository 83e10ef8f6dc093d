package framework

import (
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/eval/library"
	"github.com/toolvet/toolvet/internal/jsontree"
)

// The SDKs through which tools are given straight to a provider. Anthropic's and OpenAI's have files of their own.
const (
	goOpenAIModule  = "github.com/sashabaranov/go-openai"
	genAIModule     = "google.golang.org/genai"
	bedrockModule   = "github.com/aws/aws-sdk-go-v2/service/bedrockruntime"
	ollamaModule    = "github.com/ollama/ollama"
	langChainModule = "github.com/tmc/langchaingo"
)

func within(roots []string, suffixes ...string) (paths []string) {
	for _, root := range roots {
		for _, suffix := range suffixes {
			paths = append(paths, root+suffix)
		}
	}
	return paths
}

var goOpenAI = framework{module: goOpenAIModule, packages: []string{goOpenAIModule}, followed: []string{goOpenAIModule + "/jsonschema"}, install: func(env *env) {
	env.trackSent(goOpenAIModule+".FunctionDefinition", "go-openai", "Parameters")
	env.fallbacks[goOpenAIModule] = env.sends
}}

var langChain = framework{module: langChainModule, packages: []string{langChainModule + "/llms"}, followed: []string{langChainModule + "/jsonschema"}, install: func(env *env) {
	env.trackSent(langChainModule+"/llms.FunctionDefinition", "langchaingo", "Parameters")
	env.fallbacks[langChainModule+"/llms"] = env.sends
}}

// optionalText returns the string that a field points to, or the empty one if the field is nil.
func optionalText(m *eval.Machine, v eval.Value, field string) eval.Value {
	pointer := m.Field(v, field)
	return m.If(m.IsZeroValue(pointer), func() eval.Value { return none }, func() eval.Value { return m.Load(pointer) })
}

var bedrock = framework{module: bedrockModule, packages: []string{bedrockModule, bedrockModule + "/types"}, install: func(env *env) {
	f := env.track(bedrockModule+"/types.ToolSpecification", &form{kind: kinds.Tool, library: "bedrock", read: func(r *reader, v eval.Value) {
		r.Description = r.text("description", optionalText(r.m, v, "Description"))
		input := r.m.Field(v, "InputSchema")
		if member, ok := input.(*eval.Interface); ok {
			input = r.m.Field(deref(r.m, member.Value), "Value")
		}
		// A document's structs go by other tags than those of encoding/json.
		r.m.Reachable(func(part eval.Value) {
			if _, isStruct := part.(*eval.Struct); isStruct {
				input = r.m.Unknown("a struct in a Smithy document")
			}
		}, input)
		r.input(env.Encode(r.m, ir.AnyType, input))
		r.Strict = r.flag("strict", r.m.Field(v, "Strict"))
	}})
	f.name = func(m *eval.Machine, v eval.Value) eval.Value { return optionalText(m, v, "Name") }
	env.fallbacks[bedrockModule] = env.sends
	env.Define(bedrockModule+"/document", map[string]eval.Builtin{"NewLazyDocument": func(c *eval.Call) eval.Value { return c.Arg(0) }})
	pointerTo := func(c *eval.Call) eval.Value { return c.New(c.Arg(0)) }
	env.Define("github.com/aws/aws-sdk-go-v2/aws", map[string]eval.Builtin{"String": pointerTo, "Bool": pointerTo})
}}

var genAI = framework{module: genAIModule, packages: []string{genAIModule, interactionsPackage, operationsPackage}, install: func(env *env) {
	installInteractions(env)
	env.track(genAIModule+".FunctionDeclaration", &form{kind: kinds.Tool, library: "genai", read: func(r *reader, v eval.Value) {
		either := func(field string) *library.Encoded {
			if r.m.Field(v, field+"JsonSchema") != none {
				return r.encode(v, field+"JsonSchema")
			}
			return r.encode(v, field)
		}
		r.Description = r.text("description", r.m.Field(v, "Description"))
		r.input(either("Parameters"))
		r.output(either("Response"))
	}})
	env.fallbacks[genAIModule] = env.sends
	// Its schema is OpenAPI's, with types in capitals. The document has JSON Schema.
	env.Encoders[genAIModule+".Schema"] = func(e *library.Encoder, t *ir.Type, v eval.Value) *jsontree.Value {
		return fromOpenAPI(e.Fields(t, v, nil))
	}
}}

// The packages of genai's Interactions API: its types, and the requests that hold them.
const (
	interactionsPackage = genAIModule + "/interactions/models/interactions"
	operationsPackage   = genAIModule + "/interactions/models/operations"
)

// installInteractions describes the Interactions API, whose tools have a type of their own, and are wrapped in unions on their way to a request.
func installInteractions(env *env) {
	f := env.track(interactionsPackage+".Function", &form{kind: kinds.Tool, library: "genai", read: func(r *reader, v eval.Value) {
		r.Description = r.text("description", optionalText(r.m, v, "Description"))
		r.input(r.encode(v, "Parameters"))
		r.DeferLoading = r.flag("defer_loading", r.m.Field(v, "DeferLoading"))
	}})
	f.name = func(m *eval.Machine, v eval.Value) eval.Value { return optionalText(m, v, "Name") }
	// A union has a field for each variant, which is named after the variant's type and points to the value.
	newUnion := func(c *eval.Call) eval.Value {
		return c.NewStruct(library.ResultType(c, 0), []string{c.Type(0).Name}, []eval.Value{c.New(c.Arg(0))})
	}
	env.Define(interactionsPackage, map[string]eval.Builtin{"NewTool": newUnion})
	env.Define(operationsPackage, map[string]eval.Builtin{"NewCreateInteractionRequestBody": newUnion})
	env.Define(genAIModule, map[string]eval.Builtin{"Ptr": func(c *eval.Call) eval.Value { return c.New(c.Arg(0)) }})
	env.Define(genAIModule+"/interactions", map[string]eval.Builtin{"Interactions.Create": env.sends})
}

// fromOpenAPI changes the type of a schema in Gemini's form to that of JSON Schema, and returns the schema.
func fromOpenAPI(s *jsontree.Value) *jsontree.Value {
	name := strings.ToLower(s.Get("type").Str())
	switch {
	case !slices.Contains(jsontree.TypeNames, name):
		s.Delete("type")
	case s.Delete("nullable").IsTrue():
		s.Set("type", jsontree.Strings(name, "null"))
	default:
		s.SetText("type", name)
	}
	return s
}

var ollama = framework{module: ollamaModule, packages: []string{ollamaModule + "/api"}, install: func(env *env) {
	const api = ollamaModule + "/api"
	env.trackSent(api+".ToolFunction", "ollama", "Parameters")
	env.fallbacks[api] = env.sends
	env.Encoders[api+".PropertyType"] = func(e *library.Encoder, t *ir.Type, v eval.Value) *jsontree.Value {
		names := e.Plain(t, v)
		if len(names.Elems()) == 1 {
			return names.Items[0]
		}
		return names
	}
	property := ir.Hidden(api, "ToolProperty")
	env.Encoders[api+".ToolPropertiesMap"] = func(e *library.Encoder, _ *ir.Type, v eval.Value) *jsontree.Value {
		return encodeOrdered(e, &ir.Type{Args: []*ir.Type{ir.StringType, property}}, v)
	}
	env.changesReceiver(api + ".ToolPropertiesMap.Set")
	env.Define(api, map[string]eval.Builtin{
		"NewToolPropertiesMap": newOrderedMap, "ToolPropertiesMap.Get": getOrdered,
		"ToolPropertiesMap.Set": func(c *eval.Call) eval.Value {
			if c.Signature == nil {
				return c.Unfollowed()
			}
			property = c.Signature.Detail().Params[1]
			setOrdered(c)
			return nil
		},
	})
}}
