package directive

import "slices"

// A Usage explains one directive, and lists its keys.
type Usage struct {
	Name, Summary, Example string
	// Keys lists the words that it takes. Those that need a value end with =.
	Keys []string
}

var (
	naming    = []string{"name=", "description=", "title="}
	typed     = slices.Concat(naming, []string{"input=", "output="})
	callables = slices.Concat(typed, []string{"async", "readonly", "destructive", "idempotent", "openworld"})
)

// Usages has every directive.
var Usages = []Usage{
	{"tool", "Makes this function a tool.", "name=search readonly", slices.Concat(callables, []string{"alias="})},
	{"agent", "Makes this function an agent.", "name=chat tools=search,get_user", slices.Concat(callables, []string{"tools=", "alias="})},
	{"graph", "Makes this function a graph, whose edges follow.", "name=support", slices.Concat(typed, []string{"state="})},
	{"prompt", "Makes this function an MCP prompt.", "name=triage", naming},
	{"resource", "Makes this function an MCP resource, or a template if its URI has variables.", "uri=desk://tickets/{id}", slices.Concat(naming, []string{"uri=", "mime="})},
	{"edge", "Joins two nodes of this graph.", `chat escalate when="no answer"`, []string{"when="}},
	{"meta", "Adds keys and values to this entry's metadata.", "owner=billing", nil},
	{"param", "Describes and constrains one parameter.", `limit "the most pages" default=5 minimum=1`, []string{
		"optional", "name=", "enum=", "default=", "minimum=", "maximum=", "minLength=", "maxLength=", "pattern=", "format=", "minItems=", "maxItems=",
	}},
	{"enum", "Says that this type's constants are its only values, or with off that they are not.", "", []string{"off"}},
	{"schema", "Replaces the schema of this type or field.", `{"type": "string", "format": "date"}`, nil},
	{"union", "Makes this interface a choice of structs, told apart by one property.", "key=type card=Card bank=Transfer", []string{"key="}},
	{"options", "Sets options for this package.", "toolnames", []string{"toolnames"}},
	{"register", "Says that each call of this wrapper, or each value of this type, is a tool or an agent.", "tool name=name input=In dialect=google", []string{
		"tool", "agent", "name=", "description=", "input=", "output=", "dialect=", "required=",
	}},
	{"ignore", "Silences one check on this line, or in the declaration or statement below. It needs a reason.", "handler the gateway reads it", nil},
}

// Names lists the directives.
var Names = func() (names []string) {
	for _, u := range Usages {
		names = append(names, u.Name)
	}
	return names
}()

// UsageOf returns that of a directive, and whether there is one of that name.
func UsageOf(name string) (Usage, bool) {
	i := slices.Index(Names, name)
	if i < 0 {
		return Usage{}, false
	}
	return Usages[i], true
}
