package track

import (
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/eval/library"
	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// This file reads the tools of a program that has no SDK, and writes a provider's JSON, the "wire form", itself. It may
// do so with a struct type of its own or with a map:
//
//	type tool struct {
//		Name   string `json:"name"`
//		Schema any    `json:"input_schema"`
//	}
//
//	map[string]any{"name": "search", "input_schema": schema}
//
// framework.WireForms finds such types and maps by their keys, and installWire gives each a Form. A tool counts as
// registered once it is encoded as JSON; see watchEncoding.

// wireTools is the part of an [Env] that keeps the wire forms. installWire fills it in.
type wireTools struct {
	// wireForms is the set of all wire forms, those of struct types and those of maps.
	wireForms map[*Form]bool
	// mapForms has, by provider, the forms of the tools that are maps. It is nil if the program has none.
	mapForms map[string]*Form
	// mapMakers has the IDs of the functions and variables that make such a map.
	mapMakers map[string]bool
}

// mapField is the field that holds the map, in the struct that toolsOfMap makes to stand for it.
const mapField = "map"

// installWire tracks the struct types in [Input.Wire], and makes goals of the functions and variables there.
func (env *Env) installWire() {
	env.wireForms, env.mapMakers = make(map[*Form]bool), make(map[string]bool)
	for _, w := range env.Wire {
		if w.Provider == "" {
			env.mapMakers[w.ID], env.EvalModel.Goals = true, append(env.EvalModel.Goals, w.ID)
			continue
		}
		env.wireForms[env.Track(w.ID, structForm(w))] = true
		env.EvalModel.PassiveGoals = append(env.EvalModel.PassiveGoals, w.ID)
	}
	if len(env.mapMakers) == 0 {
		return
	}
	env.mapForms = make(map[string]*Form)
	for provider := range wireKeys {
		f := &Form{Kind: kinds.Tool, Library: provider, Read: func(r *Reader, v eval.Value) {
			r.wireTool(env.Encode(r.Machine, ir.AnyType, r.Machine.Field(v, mapField)))
		}}
		env.mapForms[provider], env.Forms[provider], env.wireForms[f] = f, f, true
	}
}

// structForm returns the form of a struct type of the program's whose JSON is a provider's tool.
func structForm(w Wire) *Form {
	f := &Form{Kind: kinds.Tool, Library: w.Provider}
	f.NameOf = func(m *eval.Machine, v eval.Value) eval.Value {
		t := f.Type
		if w.Wraps {
			v, t = jsonMember(m, t, v, "function")
		}
		name, _ := jsonMember(m, t, v, "name")
		return name
	}
	f.Read = func(r *Reader, v eval.Value) {
		tool := r.Env.Encode(r.Machine, f.Type, v)
		if w.Wraps {
			tool = tool.Part("function")
		}
		r.wireTool(tool)
	}
	return f
}

// jsonMember returns the value and the type of the field of the struct v that has the given key in JSON. It
// dereferences a pointer. If no field of the struct itself has the key, it returns [None].
func jsonMember(m *eval.Machine, t *ir.Type, v eval.Value, key string) (eval.Value, *ir.Type) {
	for _, member := range library.Members(t) {
		if field := member.Field(); member.Key == key && len(member.Path) == 1 {
			return Deref(m, m.Field(v, field.Name)), field.Type.Deref()
		}
	}
	return None, ir.AnyType
}

// wireTool reads a tool from the JSON that is sent for it.
func (r *Reader) wireTool(tool *library.Encoded) {
	schemaIn := func(keys ...string) *library.Encoded {
		i := slices.IndexFunc(keys, func(key string) bool { return tool.Part(key).Tree != nil || !tool.Part(key).Complete() })
		part := tool.Part(keys[max(i, 0)])
		if isOpenAPI := r.Form.Library == GeminiWire && i == 0; isOpenAPI {
			part.Tree = part.Tree.Clone()
			part.Tree.Walk(func(_ string, at jsontree.Child) { FromOpenAPI(at.Schema) })
		}
		return part
	}
	r.Description = r.ReadJSON("description", tool.Part("description")).Str()
	r.ReadInput(schemaIn("parameters", "parametersJsonSchema", "input_schema"))
	r.ReadOutput(schemaIn("response", "responseJsonSchema", "output_schema"))
	r.Strict = r.ReadJSON("strict", tool.Part("strict")).IsTrue()
	r.DeferLoading = r.ReadJSON("defer_loading", tool.Part("defer_loading")).IsTrue()
}

// toolsOfMap returns the tools that a map describes: the map itself, its member "function", or the elements of its list
// of function declarations. The rest of the package deals only in structs, so each tool is returned as a struct that
// holds its name and its map.
func (env *Env) toolsOfMap(m *eval.Machine, v *eval.Map) (tools []*eval.Struct) {
	if env.mapForms == nil {
		return nil
	}
	add := func(provider string, tool eval.Value) {
		keys, members := mapMembers(m, tool)
		if HasWireKeys(provider, keys) {
			origin := &eval.Origin{Type: ir.Hidden("", provider), Site: m.Site(), Stack: m.Stack()}
			origin.Latest = &eval.Struct{Origin: origin, Names: []string{"Name", mapField}}
			if _, isBoxed := tool.(*eval.Interface); !isBoxed {
				tool = m.Box(ir.ObjectType, tool)
			}
			origin.Latest.Fields = []eval.Value{unboxed(members["name"]), tool}
			tools = append(tools, origin.Latest)
		}
	}
	keys, members := mapMembers(m, v)
	kind, _ := eval.Text(unboxed(members["type"]))
	switch provider := ProviderOf(keys); {
	case kind == "function" && members["function"] != nil:
		add(OpenAIWire, members["function"])
	case provider == AnthropicWire, provider == OpenAIWire && kind == "function":
		add(provider, v)
	}
	for _, key := range GeminiLists {
		if members[key] != nil {
			for _, item := range m.Items(unboxed(members[key])).List {
				add(GeminiWire, item.Value)
			}
		}
	}
	return tools
}

// mapMembers returns the known keys of a map, which may be in an interface, and their values.
func mapMembers(m *eval.Machine, v eval.Value) (keys []string, members map[string]eval.Value) {
	if _, isMap := unboxed(v).(*eval.Map); !isMap {
		return nil, nil
	}
	members = make(map[string]eval.Value)
	for _, pair := range m.Pairs(unboxed(v)) {
		if key, known := eval.Text(pair.Key); known {
			keys, members[key] = append(keys, key), pair.Value
		}
	}
	return keys, members
}

// unboxed returns the value inside an interface value, and any other value as it is.
func unboxed(v eval.Value) eval.Value {
	if boxed, ok := v.(*eval.Interface); ok {
		return boxed.Value
	}
	return v
}

// FromOpenAPI rewrites the keyword "type" of one schema, in place, from Gemini's OpenAPI form to JSON Schema. For
// example, {"type": "STRING", "nullable": true} becomes {"type": ["string", "null"]}. It deletes a type that JSON
// Schema lacks, leaves subschemas alone, and returns s.
func FromOpenAPI(s *jsontree.Value) *jsontree.Value {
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

// A Wire is a struct type, function or variable by which a program writes a tool in a provider's JSON.
type Wire struct {
	// ID is the qualified name of the struct type, or the ID of the function or variable that has such a map literal.
	ID string
	// Provider is [OpenAIWire], [AnthropicWire] or [GeminiWire] for a struct type. It is empty for a function or
	// variable.
	Provider string
	// Wraps says that the type has the tool under the key "function".
	Wraps bool
}

// wireKeys has every key that a provider takes in a tool. A struct with any other is something else.
var wireKeys = map[string][]string{
	OpenAIWire:    {"type", "name", "description", "parameters", "strict", "output_schema", "defer_loading"},
	AnthropicWire: {"type", "name", "description", "input_schema", "strict", "defer_loading", "cache_control", "input_examples", "allowed_callers", "eager_input_streaming"},
	GeminiWire:    {"name", "description", "parameters", "parametersJsonSchema", "response", "responseJsonSchema", "behavior"},
}

// OpenAIWire, AnthropicWire and GeminiWire name the providers' JSON forms of a tool. Each is also the framework name of
// the entries that are written in it.
const (
	OpenAIWire    = "openai-json"
	AnthropicWire = "anthropic-json"
	GeminiWire    = "gemini-json"
)

// GeminiLists holds the two spellings of the key under which a request to Gemini lists its functions.
var GeminiLists = []string{"functionDeclarations", "function_declarations"}

// HasWireKeys reports whether an object with the given keys can be a tool of the provider: it has a name, an input
// schema, and no key that the provider does not take. The schema tells a tool from a call of one, which has a name too.
func HasWireKeys(provider string, keys []string) bool {
	isForeign := func(key string) bool { return !slices.Contains(wireKeys[provider], key) }
	isSchema := func(key string) bool { return key == "input_schema" || strings.HasPrefix(key, "parameters") }
	return slices.Contains(keys, "name") && slices.ContainsFunc(keys, isSchema) && !slices.ContainsFunc(keys, isForeign)
}

// ProviderOf returns the provider whose tool an object must be, judging by its keys alone, or "". Only Anthropic's
// tools and those of OpenAI's Responses API are that distinctive. The others are recognized by the key that holds them.
func ProviderOf(keys []string) string {
	isResponsesForm := slices.Contains(keys, "type") && slices.Contains(keys, "description") && HasWireKeys(OpenAIWire, keys)
	switch {
	case HasWireKeys(AnthropicWire, keys):
		return AnthropicWire
	case isResponsesForm:
		return OpenAIWire
	}
	return ""
}
