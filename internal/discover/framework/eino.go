package framework

import (
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/discover/track"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/eval/library"
	"github.com/toolvet/toolvet/internal/schema"
	"github.com/toolvet/toolvet/internal/support/bounds"
	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// This file is the model of the tools and agents of CloudWeGo's eino. Its graphs are in einograph.go.
//
// A tool is described by a schema.ToolInfo, which reaches eino in one of two ways:
//
//	utils.InferTool("search", "...", handler)                            // a constructor makes it or is given it
//	func (t *Search) Info(context.Context) (*schema.ToolInfo, error)     // the program's own type returns it
//
// The constructors of eino's adk package register agents, with the names of their tools.

// The module path of eino, and the import paths of the packages that the model describes.
const (
	einoModule  = "github.com/cloudwego/eino"
	einoUtils   = einoModule + "/components/tool/utils"
	einoSchema  = einoModule + "/schema"
	einoADK     = einoModule + "/adk"
	einoCompose = einoModule + "/compose"
)

var eino = framework{
	module: einoModule, packages: []string{einoUtils, einoSchema, einoADK, einoCompose}, install: installEino,
	surface: surface{tools: []string{"BaseTool", "InvokableTool", "StreamableTool", "EnhancedInvokableTool", "EnhancedStreamableTool"}},
}

// An einoComponent stands for a tool or an agent that one of eino's constructors has returned. An agent reads the names
// of its tools from it. description is nil for a tool.
type einoComponent struct{ name, description eval.Value }

// An einoNeutralOption stands for an option of a tool that does not change its schema. Any other option, such as a schema
// modifier, makes the derived schema unknown.
type einoNeutralOption struct{}

func installEino(env *env) {
	tool := env.Track(einoSchema+".ToolInfo", &track.Form{Kind: kinds.Tool, Library: "eino", Read: readEinoTool, ServedFrom: "Info"})
	installEinoGraphs(env)

	// params returns the input schema that eino derives from the call's first type argument.
	params := func(c *eval.Call) eval.Value {
		for _, option := range c.Items(c.Arg(len(c.Args) - 1)).List {
			if _, harmless := library.Data[einoNeutralOption](option.Value); !harmless {
				return c.Computed(option.Value)
			}
		}
		if !env.AtLeast(einoModule, "v0.5.0") {
			return c.Unknown("a release of eino before v0.5, which derives schemas by other rules")
		}
		return env.AsValue(c.Machine, env.DeriveArg(c, 0, schema.Invopop{Library: "eino"}, schema.Input))
	}
	info := func(c *eval.Call) eval.Value {
		return c.NewStruct(ir.Hidden(einoSchema, "ToolInfo"), []string{"Name", "Desc", "ParamsOneOf"}, []eval.Value{c.Arg(0), c.Arg(1), params(c)})
	}
	register := func(c *eval.Call, info, handler eval.Value) eval.Value {
		env.Register(c.Machine, tool, info, nil, handler)
		return &eval.Native{Data: einoComponent{name: c.Field(info, "Name")}}
	}
	utils := map[string]eval.Builtin{
		"GoStruct2ParamsOneOf": func(c *eval.Call) eval.Value { return library.OK(params(c)) },
		"GoStruct2ToolInfo":    func(c *eval.Call) eval.Value { return library.OK(c.New(info(c))) },
	}
	for _, kind := range []string{"Tool", "StreamTool", "EnhancedTool", "EnhancedStreamTool"} {
		infer := func(c *eval.Call) eval.Value { return library.OK(register(c, info(c), c.Arg(2))) }
		utils["Infer"+kind], utils["InferOptionable"+kind] = infer, infer
		utils["New"+kind] = func(c *eval.Call) eval.Value { return register(c, c.Load(c.Arg(0)), c.Arg(1)) }
	}
	env.DefineGoals(einoUtils, utils)
	harmless := func(*eval.Call) eval.Value { return &eval.Native{Data: einoNeutralOption{}} }
	env.Define(einoUtils, map[string]eval.Builtin{"WithUnmarshalArguments": harmless, "WithMarshalOutput": harmless})
	env.Define(einoSchema, map[string]eval.Builtin{
		"NewParamsOneOfByJSONSchema": func(c *eval.Call) eval.Value { return c.Box(c.Signature.Detail().Params[0], c.Arg(0)) },
		"NewParamsOneOfByParams":     func(c *eval.Call) eval.Value { return c.New(new(eval.Struct).With("params", c.Arg(0))) },
	})

	agentForm := &track.Form{Kind: kinds.Agent, Library: "eino", Read: readEinoAgent}
	agent := func(c *eval.Call) eval.Value {
		config := c.Load(c.Arg(1))
		v := track.Plain(c.Field(config, "Name"), c.Field(config, "Description"), track.None, track.None)
		env.Register(c.Machine, agentForm, v.With("Tools", c.Field(config, "ToolsConfig", "ToolsNodeConfig", "Tools")), nil, track.None)
		c.Escape(c.Arg(1))
		return library.OK(&eval.Native{Data: einoComponent{v.Get("Name"), v.Get("Description")}})
	}
	// agentTool stands in for NewAgentTool, which makes a tool with the name and the description of an agent.
	agentTool := func(c *eval.Call) eval.Value {
		of, known := library.Data[einoComponent](c.Arg(1))
		if !known || of.description == nil {
			of = einoComponent{c.Computed(c.Arg(1)), c.Computed(c.Arg(1))}
		}
		var input eval.Value = env.Partial(c.Machine, &library.Encoded{Tree: jsontree.FromRaw([]byte(einoAgentInput))})
		if options := c.Items(c.Arg(2)).List; len(options) > 0 {
			input = c.Computed(options[0].Value)
		}
		return register(c, new(eval.Struct).With("Name", of.name).With("Desc", of.description).With("ParamsOneOf", input), track.None)
	}
	agents := map[string]eval.Builtin{"NewAgentTool": agentTool, "NewTypedAgentTool": agentTool}
	for _, name := range []string{"NewChatModelAgent", "NewTypedChatModelAgent", "NewSequentialAgent", "NewParallelAgent", "NewLoopAgent"} {
		agents[name] = agent
	}
	env.DefineGoals(einoADK, agents)
	env.DefineGoals(einoADK+"/prebuilt/deep", map[string]eval.Builtin{"New": agent})
}

// einoAgentInput is the schema of a tool that hands a request to an agent.
const einoAgentInput = `{"type":"object","properties":{"request":{"type":"string","description":"request to be processed"}},"required":["request"]}`

// readEinoTool reads a ToolInfo. In the model, its ParamsOneOf is either a pointer to a struct with the map that
// NewParamsOneOfByParams was given, or a value that encodes as the schema.
func readEinoTool(r *track.Reader, v eval.Value) {
	m := r.Machine
	r.Description = r.ReadText("description", m.Field(v, "Desc"))
	r.ReadInput(r.Env.Build(m, func(e *library.Encoder) *jsontree.Value {
		oneOf := m.Field(v, "ParamsOneOf")
		if _, byParams := oneOf.(*eval.Pointer); byParams {
			return withEinoParams(e, jsontree.Object().SetText("type", "object"), m.Field(m.Load(oneOf), "params"))
		}
		return e.Value(ir.AnyType, oneOf)
	}))
}

// withEinoParams sets the keywords properties and required of the schema s from a map of ParameterInfo, and returns s.
func withEinoParams(e *library.Encoder, s *jsontree.Value, params eval.Value) *jsontree.Value {
	pairs := e.Pairs(params)
	name := func(p eval.Pair) string { text, _ := eval.Text(p.Key); return text }
	slices.SortFunc(pairs, func(a, b eval.Pair) int { return strings.Compare(name(a), name(b)) })
	properties, required := jsontree.Object(), jsontree.Array()
	for _, pair := range pairs {
		if pair.Maybe || eval.AsConst(pair.Key) == nil || eval.IsZero(pair.Value) {
			e.Lose(pair.Key)
			continue
		}
		info := e.Load(pair.Value)
		properties.Set(name(pair), einoParam(e, info))
		if e.Value(ir.BoolType, e.Field(info, "Required")).IsTrue() {
			required.Items = append(required.Items, jsontree.String(name(pair)))
		}
	}
	s.Set("properties", properties)
	if len(required.Items) > 0 {
		s.Set("required", required)
	}
	return s
}

// einoParam returns the schema that one ParameterInfo describes.
func einoParam(e *library.Encoder, info eval.Value) *jsontree.Value {
	if _, known := info.(*eval.Struct); !known {
		return e.Lose(info)
	}
	s := jsontree.Object()
	for _, part := range []struct {
		field, key string
		t          *ir.Type
	}{{"Type", "type", ir.StringType}, {"Desc", "description", ir.StringType}, {"Enum", "enum", ir.SliceOf(ir.StringType)}} {
		v := e.Field(info, part.field)
		e.MemberUnless(e.Empty(part.t, v), s, part.key, part.t, v)
		e.Place(s, part.key, v)
	}
	if elem := e.Field(info, "ElemInfo"); elem != track.None {
		s.Set("items", einoParam(e, e.Load(elem)))
	}
	if sub := e.Field(info, "SubParams"); len(e.Pairs(sub)) > 0 {
		withEinoParams(e, s, sub)
	}
	if len(s.Members) == 0 {
		return jsontree.Bool(true)
	}
	return s
}

// readEinoAgent reads an agent, with the names of its tools.
func readEinoAgent(r *track.Reader, v eval.Value) {
	track.ReadPlain(r, v)
	for _, item := range r.Machine.Items(r.Machine.Field(v, "Tools")).List {
		for _, tool := range r.Machine.Alternatives(item.Value) {
			name := einoToolName(r.Machine, tool)
			if text, _ := eval.Text(name); text == "" {
				r.LeaveUnresolved("tools", r.Machine.Cause(name))
			} else if !slices.Contains(r.Tools, text) {
				r.Tools = append(r.Tools, text)
			}
		}
	}
}

// einoToolName returns the name of one of an agent's tools. For a tool of the program's own type it evaluates the Info
// method, as the agent would, and assumes that it returns no error.
func einoToolName(m *eval.Machine, tool eval.Value) (name eval.Value) {
	if made, ok := library.Data[einoComponent](tool); ok {
		return made.name
	}
	name = m.Computed(tool)
	if _, isOwn := tool.(*eval.Interface); isOwn {
		m.Try(bounds.Helper, func() {
			results := m.Invoke(tool, "Info", m.Unknown("a context"))
			m.Assume(m.IsZeroValue(m.Extract(results, 1)), true)
			if v := m.Field(m.Load(m.Extract(results, 0)), "Name"); !m.Dead() {
				name = v
			}
		})
	}
	return name
}
