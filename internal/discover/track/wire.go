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

// This file reads the tools of a program that has no SDK. They have reached their provider once they are encoded as JSON.

// wireTools is what is known of such a program's tools.
type wireTools struct {
	// wireForms has the forms of its own struct types.
	wireForms map[*Form]bool
	// mapForms has, by provider, the forms of the tools that are maps. It is nil if the program has none.
	mapForms map[string]*Form
	// mapMakers has the IDs of the functions and variables that make such a map.
	mapMakers map[string]bool
}

// mapField holds the map in the struct that stands for it.
const mapField = "map"

func (env *Env) installWire() {
	env.wireForms, env.mapMakers = make(map[*Form]bool), make(map[string]bool)
	for _, w := range env.Wire {
		if w.Provider == "" {
			env.mapMakers[w.ID], env.EvalModel.Goals = true, append(env.EvalModel.Goals, w.ID)
			continue
		}
		env.wireForms[env.Track(w.ID, structForm(w))] = true
		env.EvalModel.Data = append(env.EvalModel.Data, w.ID)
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

// jsonMember returns the field of a struct that has a key in JSON, or what that points to, with its type.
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

// toolsOfMap returns a struct that stands for each tool that a map is, or has directly.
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

func unboxed(v eval.Value) eval.Value {
	if boxed, ok := v.(*eval.Interface); ok {
		return boxed.Value
	}
	return v
}

// FromOpenAPI changes the type of a schema in Gemini's form to that of JSON Schema, and returns the schema.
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

// A Wire is a part of a program that has a provider's form of a tool.
type Wire struct {
	// ID is that of a struct type, or of a function or variable with such a map in it.
	ID string
	// Provider is the library that the tools of a type are said to have. It is empty for code with a map.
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

// The forms of a tool on the wire.
const (
	OpenAIWire    = "openai-json"
	AnthropicWire = "anthropic-json"
	GeminiWire    = "gemini-json"
)

var GeminiLists = []string{"functionDeclarations", "function_declarations"}

// HasWireKeys reports whether an object with the given keys can be a provider's tool. A call of one has a name too, but no schema.
func HasWireKeys(provider string, keys []string) bool {
	isForeign := func(key string) bool { return !slices.Contains(wireKeys[provider], key) }
	isSchema := func(key string) bool { return key == "input_schema" || strings.HasPrefix(key, "parameters") }
	return slices.Contains(keys, "name") && slices.ContainsFunc(keys, isSchema) && !slices.ContainsFunc(keys, isForeign)
}

// ProviderOf returns the provider whose tool an object with the given keys is wherever it stands, or "".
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
