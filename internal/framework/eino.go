package framework

import (
	"slices"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/schema"
)

// CloudWeGo's eino: tools and agents. Its graphs are in einograph.go.
const (
	einoModule  = "github.com/cloudwego/eino"
	einoUtils   = einoModule + "/components/tool/utils"
	einoSchema  = einoModule + "/schema"
	einoADK     = einoModule + "/adk"
	einoCompose = einoModule + "/compose"
	einoTool    = einoSchema + ".ToolInfo"
	einoAgent   = "eino agent"
)

var eino = framework{einoModule, []string{einoUtils, einoSchema, einoADK, einoCompose}, installEino}

func installEino(env *Env) {
	env.Model.Tracked[einoTool] = []string{"Name", "Desc", "ParamsOneOf"}
	env.Model.Parts = append(env.Model.Parts, einoSchema+".ParameterInfo", einoSchema+".ParamsOneOf")
	env.Model.Parts = append(env.Model.Parts, einoModule+"/components/tool.BaseTool", einoModule+"/components/tool.InvokableTool")
	env.readers[einoTool], env.readers[einoAgent] = readEinoTool, readEinoAgent
	installEinoGraphs(env)

	dialect := schema.Invopop{Library: "eino"}
	// Of the options, only the schema modifier touches the schema.
	params := func(c *eval.Call) eval.Value {
		options, known := c.Elems(c.Arg(len(c.Args) - 1))
		if !known || slices.ContainsFunc(options, func(v eval.Value) bool { return v != eval.Nil{} }) {
			return c.Unknown(c.Arg(len(c.Args) - 1))
		}
		return c.New(env.derive(c, 0, dialect, schema.Input))
	}
	info := func(c *eval.Call) *eval.Compound {
		return eval.Struct(einoTool).With("Name", c.Arg(0)).With("Desc", c.Arg(1)).With("ParamsOneOf", params(c))
	}
	// A tool is known to agents by its name, and nothing that they do can change it.
	register := func(c *eval.Call, info, handler eval.Value) eval.Value {
		c.Register(einoTool, info, nil, handler)
		return eval.Struct("").With("Name", eval.Field(c.Freeze(info), "Name"))
	}
	harmless := func(*eval.Call) eval.Value { return eval.Nil{} }
	utils := map[string]eval.Builtin{
		"GoStruct2ParamsOneOf":   func(c *eval.Call) eval.Value { return withoutError(params(c)) },
		"GoStruct2ToolInfo":      func(c *eval.Call) eval.Value { return withoutError(c.New(c.Track(info(c)))) },
		"WithUnmarshalArguments": harmless, "WithMarshalOutput": harmless,
	}
	for _, form := range []string{"Tool", "StreamTool", "EnhancedTool", "EnhancedStreamTool"} {
		infer := func(c *eval.Call) eval.Value { return withoutError(register(c, info(c), c.Arg(2))) }
		utils["Infer"+form], utils["InferOptionable"+form] = infer, infer
		utils["New"+form] = func(c *eval.Call) eval.Value { return register(c, c.Arg(0), c.Arg(1)) }
	}
	env.define(einoUtils, utils)

	env.define(einoSchema, map[string]eval.Builtin{
		"NewParamsOneOfByJSONSchema": func(c *eval.Call) eval.Value { return c.Arg(0) },
		"NewParamsOneOfByParams":     func(c *eval.Call) eval.Value { return c.New(eval.Struct("").With("params", c.Arg(0))) },
	})
	agent := func(c *eval.Call) eval.Value {
		config := c.Freeze(c.Arg(1))
		v := plain(einoAgent, eval.Field(config, "Name"), eval.Field(config, "Description"), nil, nil)
		c.Register(einoAgent, v.With("Tools", eval.Field(config, "ToolsConfig", "ToolsNodeConfig", "Tools")), nil, nil)
		return withoutError(c.Unknown())
	}
	for _, name := range []string{"NewChatModelAgent", "NewTypedChatModelAgent", "NewSequentialAgent", "NewParallelAgent", "NewLoopAgent"} {
		env.Model.Builtins[einoADK+"."+name] = agent
	}
}

func readEinoTool(r *reader, v eval.Value) {
	r.start(entry.Tool, "eino", v)
	r.Description = r.text("description", eval.Field(v, "Desc"))
	input := eval.Field(v, "ParamsOneOf")
	if c, ok := input.(*eval.Compound); ok && c.Get("params") != nil {
		input = withEinoParams(eval.Map().With("type", eval.String("object")), eval.Field(c, "params"))
	}
	r.input(input)
}

// withEinoParams adds the properties that a map of ParameterInfo describes.
func withEinoParams(s *eval.Compound, params eval.Value) eval.Value {
	all, ok := params.(*eval.Compound)
	if !ok {
		return params
	}
	properties, required := eval.Map(), eval.List()
	for _, name := range slices.Sorted(slices.Values(all.Keys)) {
		properties = properties.With(name, einoParam(all.Get(name)))
		switch flag := eval.Field(all, name, "Required").(type) {
		case *eval.Unknown:
			return flag
		case *eval.Const:
			if flag.Text == "true" {
				required.Elems = append(required.Elems, eval.String(name))
			}
		}
	}
	if s = s.With("properties", properties); len(required.Elems) > 0 {
		s = s.With("required", required)
	}
	return s
}

func einoParam(info eval.Value) eval.Value {
	if _, ok := info.(*eval.Compound); !ok {
		return info
	}
	s := eval.Struct(einoForkModule+".Schema").With("Type", eval.Field(info, "Type")).
		With("Description", eval.Field(info, "Desc")).With("Enum", eval.Field(info, "Enum"))
	if elem := eval.Field(info, "ElemInfo"); elem != nil {
		s = s.With("Items", einoParam(elem))
	}
	if sub, ok := eval.Field(info, "SubParams").(*eval.Compound); ok && len(sub.Keys) == 0 || eval.Field(info, "SubParams") == nil {
		return s
	}
	return s.With("Extras", withEinoParams(eval.Map(), eval.Field(info, "SubParams")))
}

func readEinoAgent(r *reader, v eval.Value) {
	readPlain(entry.Agent, "eino")(r, v)
	tools, ok := eval.Field(v, "Tools").(*eval.Compound)
	if !ok {
		r.text("tools", eval.Field(v, "Tools"))
		return
	}
	for _, tool := range tools.Elems {
		if name, _ := eval.Text(eval.Field(tool, "Name")); name != "" && tool.(*eval.Compound).Type == "" {
			r.Tools = append(r.Tools, name)
		} else {
			r.unresolved("tools")
		}
	}
}
