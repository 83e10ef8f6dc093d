package framework

import (
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/discover/track"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/eval/library"
	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// This file has the models of go-openai, langchaingo, Bedrock, genai and Ollama. These SDKs have no server. A tool is a
// struct literal, and is registered when it is passed to a function of the SDK; see sent.go. Anthropic's and OpenAI's
// SDKs work in the same way, and have files of their own.

// The module paths of the SDKs.
const (
	goOpenAIModule  = "github.com/sashabaranov/go-openai"
	genAIModule     = "google.golang.org/genai"
	bedrockModule   = "github.com/aws/aws-sdk-go-v2/service/bedrockruntime"
	ollamaModule    = "github.com/ollama/ollama"
	langChainModule = "github.com/tmc/langchaingo"
)

// importPaths returns each of the roots joined with each of the suffixes.
func importPaths(roots []string, suffixes ...string) (paths []string) {
	for _, root := range roots {
		for _, suffix := range suffixes {
			paths = append(paths, root+suffix)
		}
	}
	return paths
}

var goOpenAI = framework{module: goOpenAIModule, packages: []string{goOpenAIModule}, followed: []string{goOpenAIModule + "/jsonschema"}, install: func(env *env) {
	env.trackSent(goOpenAIModule+".FunctionDefinition", "go-openai", "Parameters")
	env.Fallbacks[goOpenAIModule] = env.registerSentTools
}}

var langChain = framework{module: langChainModule, packages: []string{langChainModule + "/llms"}, followed: []string{langChainModule + "/jsonschema"}, install: func(env *env) {
	env.trackSent(langChainModule+"/llms.FunctionDefinition", "langchaingo", "Parameters")
	env.Fallbacks[langChainModule+"/llms"] = env.registerSentTools
}}

// optionalText returns the string that a field points to, or the empty one if the field is nil.
func optionalText(m *eval.Machine, v eval.Value, field string) eval.Value {
	pointer := m.Field(v, field)
	return m.If(m.IsZeroValue(pointer), func() eval.Value { return track.None }, func() eval.Value { return m.Load(pointer) })
}

var bedrock = framework{module: bedrockModule, packages: []string{bedrockModule, bedrockModule + "/types"}, install: func(env *env) {
	f := env.Track(bedrockModule+"/types.ToolSpecification", &track.Form{Kind: kinds.Tool, Library: "bedrock", Read: func(r *track.Reader, v eval.Value) {
		r.Description = r.ReadText("description", optionalText(r.Machine, v, "Description"))
		input := r.Machine.Field(v, "InputSchema")
		if member, ok := input.(*eval.Interface); ok {
			input = r.Machine.Field(track.Deref(r.Machine, member.Value), "Value")
		}
		// The schema is a Smithy document, which does not encode structs by their json tags. One with a struct is not
		// known.
		r.Machine.Reachable(func(part eval.Value) {
			if _, isStruct := part.(*eval.Struct); isStruct {
				input = r.Machine.Unknown("a struct in a Smithy document")
			}
		}, input)
		r.ReadInput(env.Encode(r.Machine, ir.AnyType, input))
		r.Strict = r.ReadFlag("strict", r.Machine.Field(v, "Strict"))
	}})
	f.NameOf = func(m *eval.Machine, v eval.Value) eval.Value { return optionalText(m, v, "Name") }
	env.Fallbacks[bedrockModule] = env.registerSentTools
	env.Define(bedrockModule+"/document", map[string]eval.Builtin{"NewLazyDocument": func(c *eval.Call) eval.Value { return c.Arg(0) }})
	pointerTo := func(c *eval.Call) eval.Value { return c.New(c.Arg(0)) }
	env.Define("github.com/aws/aws-sdk-go-v2/aws", map[string]eval.Builtin{"String": pointerTo, "Bool": pointerTo})
}}

var genAI = framework{module: genAIModule, packages: []string{genAIModule, interactionsPackage, operationsPackage}, install: func(env *env) {
	installInteractions(env)
	env.Track(genAIModule+".FunctionDeclaration", &track.Form{Kind: kinds.Tool, Library: "genai", Read: func(r *track.Reader, v eval.Value) {
		// A declaration has each schema in one of two fields: as JSON Schema, or as a genai.Schema.
		either := func(field string) *library.Encoded {
			if r.Machine.Field(v, field+"JsonSchema") != track.None {
				return r.EncodeField(v, field+"JsonSchema")
			}
			return r.EncodeField(v, field)
		}
		r.Description = r.ReadText("description", r.Machine.Field(v, "Description"))
		r.ReadInput(either("Parameters"))
		r.ReadOutput(either("Response"))
	}})
	env.Fallbacks[genAIModule] = env.registerSentTools
	// A genai.Schema is in OpenAPI's form, with types in capitals. Convert it, since toolvet's document has JSON
	// Schema.
	env.Encoders[genAIModule+".Schema"] = func(e *library.Encoder, t *ir.Type, v eval.Value) *jsontree.Value {
		return track.FromOpenAPI(e.Fields(t, v, nil))
	}
}}

// The packages of genai's Interactions API: its types, and the requests that hold them.
const (
	interactionsPackage = genAIModule + "/interactions/models/interactions"
	operationsPackage   = genAIModule + "/interactions/models/operations"
)

// installInteractions installs the model of genai's Interactions API. Its tools have a type of their own, and are
// wrapped in unions on their way to a request.
func installInteractions(env *env) {
	f := env.Track(interactionsPackage+".Function", &track.Form{Kind: kinds.Tool, Library: "genai", Read: func(r *track.Reader, v eval.Value) {
		r.Description = r.ReadText("description", optionalText(r.Machine, v, "Description"))
		r.ReadInput(r.EncodeField(v, "Parameters"))
		r.DeferLoading = r.ReadFlag("defer_loading", r.Machine.Field(v, "DeferLoading"))
	}})
	f.NameOf = func(m *eval.Machine, v eval.Value) eval.Value { return optionalText(m, v, "Name") }
	// A union has a field for each variant, which is named after the variant's type and points to the value.
	newUnion := func(c *eval.Call) eval.Value {
		return c.NewStruct(library.ResultType(c, 0), []string{c.Type(0).Name}, []eval.Value{c.New(c.Arg(0))})
	}
	env.Define(interactionsPackage, map[string]eval.Builtin{"NewTool": newUnion})
	env.Define(operationsPackage, map[string]eval.Builtin{"NewCreateInteractionRequestBody": newUnion})
	env.Define(genAIModule, map[string]eval.Builtin{"Ptr": func(c *eval.Call) eval.Value { return c.New(c.Arg(0)) }})
	env.Define(genAIModule+"/interactions", map[string]eval.Builtin{"Interactions.Create": env.registerSentTools})
}

var ollama = framework{module: ollamaModule, packages: []string{ollamaModule + "/api"}, install: func(env *env) {
	const api = ollamaModule + "/api"
	env.trackSent(api+".ToolFunction", "ollama", "Parameters")
	env.Fallbacks[api] = env.registerSentTools
	// A PropertyType is a list of type names, and is encoded as a string if it has only one.
	env.Encoders[api+".PropertyType"] = func(e *library.Encoder, t *ir.Type, v eval.Value) *jsontree.Value {
		names := e.Plain(t, v)
		if len(names.Elems()) == 1 {
			return names.Items[0]
		}
		return names
	}
	// The values of a ToolPropertiesMap are of this type. Only its name is known until a call of Set shows the rest.
	property := ir.Hidden(api, "ToolProperty")
	env.Encoders[api+".ToolPropertiesMap"] = func(e *library.Encoder, _ *ir.Type, v eval.Value) *jsontree.Value {
		return encodeOrdered(e, &ir.Type{Args: []*ir.Type{ir.StringType, property}}, v)
	}
	env.ChangesReceiver(api + ".ToolPropertiesMap.Set")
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
