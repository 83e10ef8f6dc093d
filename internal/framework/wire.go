package framework

import (
	"slices"

	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/eval/library"
	"github.com/toolvet/toolvet/internal/jsontree"
)

// This file reads the tools of a program that has no SDK. They have reached their provider once they are encoded as JSON.

// wireTools is what is known of such a program's tools.
type wireTools struct {
	// wireForms has the forms of its own struct types.
	wireForms map[*form]bool
	// mapForms has, by provider, the forms of the tools that are maps. It is nil if the program has none.
	mapForms map[string]*form
	// mapMakers has the IDs of the functions and variables that make such a map.
	mapMakers map[string]bool
}

// mapField holds the map in the struct that stands for it.
const mapField = "map"

func (env *env) installWire() {
	env.wireForms, env.mapMakers = make(map[*form]bool), make(map[string]bool)
	for _, w := range env.Wire {
		if w.Provider == "" {
			env.mapMakers[w.ID], env.model.Goals = true, append(env.model.Goals, w.ID)
			continue
		}
		env.wireForms[env.track(w.ID, structForm(w))] = true
		env.model.Data = append(env.model.Data, w.ID)
	}
	if len(env.mapMakers) == 0 {
		return
	}
	env.mapForms = make(map[string]*form)
	for provider := range wireKeys {
		f := &form{kind: kinds.Tool, library: provider, read: func(r *reader, v eval.Value) {
			r.wireTool(env.Encode(r.m, ir.AnyType, r.m.Field(v, mapField)))
		}}
		env.mapForms[provider], env.forms[provider], env.wireForms[f] = f, f, true
	}
}

func structForm(w Wire) *form {
	f := &form{kind: kinds.Tool, library: w.Provider}
	f.name = func(m *eval.Machine, v eval.Value) eval.Value {
		t := f.typ
		if w.Wraps {
			v, t = jsonMember(m, t, v, "function")
		}
		name, _ := jsonMember(m, t, v, "name")
		return name
	}
	f.read = func(r *reader, v eval.Value) {
		tool := r.env.Encode(r.m, f.typ, v)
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
			return deref(m, m.Field(v, field.Name)), field.Type.Deref()
		}
	}
	return none, ir.AnyType
}

// wireTool reads a tool from the JSON that is sent for it.
func (r *reader) wireTool(tool *library.Encoded) {
	schemaIn := func(keys ...string) *library.Encoded {
		i := slices.IndexFunc(keys, func(key string) bool { return tool.Part(key).Tree != nil || !tool.Part(key).Complete() })
		part := tool.Part(keys[max(i, 0)])
		if isOpenAPI := r.form.library == geminiWire && i == 0; isOpenAPI {
			part.Tree = part.Tree.Clone()
			part.Tree.Walk(func(_ string, at jsontree.Child) { fromOpenAPI(at.Schema) })
		}
		return part
	}
	r.Description = r.tree("description", tool.Part("description")).Str()
	r.input(schemaIn("parameters", "parametersJsonSchema", "input_schema"))
	r.output(schemaIn("response", "responseJsonSchema", "output_schema"))
	r.Strict = r.tree("strict", tool.Part("strict")).IsTrue()
	r.DeferLoading = r.tree("defer_loading", tool.Part("defer_loading")).IsTrue()
}

// toolsOfMap returns a struct that stands for each tool that a map is, or has directly.
func (env *env) toolsOfMap(m *eval.Machine, v *eval.Map) (tools []*eval.Struct) {
	if env.mapForms == nil {
		return nil
	}
	add := func(provider string, tool eval.Value) {
		keys, members := mapMembers(m, tool)
		if hasWireKeys(provider, keys) {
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
	switch provider := providerOf(keys); {
	case kind == "function" && members["function"] != nil:
		add(openAIWire, members["function"])
	case provider == anthropicWire, provider == openAIWire && kind == "function":
		add(provider, v)
	}
	for _, key := range geminiLists {
		if members[key] != nil {
			for _, item := range m.Items(unboxed(members[key])).List {
				add(geminiWire, item.Value)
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
