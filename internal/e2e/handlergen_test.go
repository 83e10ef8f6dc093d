//go:build integration

package e2e

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// Each generated tool has a required string "title", an optional string "label" and an optional number "limit".
// Its handler gets them into variables in one style, and answers with all three, unless a fault is planted.

const handlerHelpers = `
func get[T any](args map[string]any, key string) T { v, _ := args[key].(T); return v }
func lookUp(r request, key string) (any, bool) { v, ok := r.GetArguments()[key]; return v, ok }
func textOf(r request, key string) string {
	if v, ok := lookUp(r, key); ok {
		if s, ok := v.(string); ok {
			return s
		}
	}
	return ""
}
func logged(next server.ToolHandlerFunc) server.ToolHandlerFunc {
	return func(ctx context.Context, r request) (*result, error) {
		log.Print(r.Params.Name)
		return next(ctx, r)
	}
}
func answer(text string, failed bool) (*result, error) {
	if failed {
		return mcp.NewToolResultError(text), nil
	}
	return mcp.NewToolResultText(text), nil
}
func officialAnswer(text string, failed bool) (*sdk.CallToolResult, error) {
	return &sdk.CallToolResult{IsError: failed, Content: []sdk.Content{&sdk.TextContent{Text: text}}}, nil
}
var rawSchema = json.RawMessage(` + "`" + `{"type":"object","required":["title"],"properties":{"title":{"type":"string"},"label":{"type":"string"},"limit":{"type":"number"}}}` + "`" + `)
`

const inputStruct = "type input# struct {\nTitle string `json:\"title\"`\nLabel string `json:\"KEY,omitempty\"`\nLimit float64 `json:\"limit,omitempty\"`\n}\n"

// A style is a way to read arguments. The expressions give title, label and limit. KEY stands for the key by which the label is asked for.
type style struct {
	official, typed        bool
	declarations, prologue string
	expressions            [3]string
	// bare gives the label by an assertion that is not checked, if the style has a place for one.
	bare string
}

var (
	fields = [3]string{"in.Title", "in.Label", "in.Limit"}
	styles = []style{
		{expressions: [3]string{`r.GetString("title", "")`, `r.GetString("KEY", "")`, `r.GetFloat("limit", 0)`}, bare: `r.GetArguments()["label"].(string)`},
		{prologue: `args := r.GetArguments()`, expressions: [3]string{`get[string](args, "title")`, `get[string](args, "KEY")`, `get[float64](args, "limit")`}, bare: `args["label"].(string)`},
		{expressions: [3]string{`textOf(r, "title")`, `textOf(r, "KEY")`, `mcp.ParseFloat64(r, "limit", 0)`}},
		{
			prologue:    "args := map[string]any{}\nfor k, v := range r.GetArguments() { args[k] = v }",
			expressions: [3]string{`get[string](args, "title")`, `get[string](args, "KEY")`, `get[float64](args, "limit")`},
		},
		{
			prologue:    "text := func(key string) string { return strings.TrimSpace(r.GetString(key, \"\")) }",
			expressions: [3]string{`text("title")`, `text("KEY")`, `r.GetInt("limit", 0)`},
		},
		{declarations: inputStruct, prologue: "var in input#\nif err := r.BindArguments(&in); err != nil { return answer(\"bad\", true) }", expressions: fields},
		{
			declarations: inputStruct, expressions: fields,
			prologue: "data, _ := json.Marshal(r.Params.Arguments)\nin := new(input#)\nif json.Unmarshal(data, in) != nil { return answer(\"bad\", true) }",
		},
		{official: true, declarations: inputStruct, prologue: "var in input#\nif json.Unmarshal(r.Params.Arguments, &in) != nil { return answer(\"bad\", true) }", expressions: fields},
		{
			official: true, prologue: "var args map[string]any\n_ = json.Unmarshal(r.GetParams().(*sdk.CallToolParamsRaw).Arguments, &args)",
			expressions: [3]string{`get[string](args, "title")`, `get[string](args, "KEY")`, `get[float64](args, "limit")`}, bare: `args["label"].(string)`,
		},
		{official: true, typed: true, declarations: inputStruct, expressions: fields},
		{official: true, typed: true, declarations: inputStruct + "type twin# input#", prologue: "twin := twin#(in)", expressions: [3]string{"twin.Title", "twin.Label", "twin.Limit"}},
		{official: true, typed: true, declarations: inputStruct + "func (in *input#) label() string { return in.Label }", expressions: [3]string{"in.Title", "in.label()", "in.Limit"}},
		{official: true, typed: true, declarations: inputStruct, prologue: "job := struct{ in *input# }{&in}", expressions: [3]string{"job.in.Title", "job.in.Label", "job.in.Limit"}},
	}
	// routes are the ways in which the function handle# reaches mcp-go.
	routes = []string{
		"handle#", "logged(handle#)", `map[string]server.ToolHandlerFunc{"t#": handle#}["t#"]`,
		`func(ctx context.Context, r request) (*result, error) { switch r.Params.Name { case "t#": return handle#(ctx, r) }; return answer("unknown", true) }`,
	}
	// uses are the ways in which the three variables make the variable text.
	uses = []string{
		`text# := fmt.Sprint(title, "|", label, "|", limit)`,
		"text# := fmt.Sprint(title, limit)\nif label != \"\" { text# += \"|\" + label }",
		"var b strings.Builder\nfor _, part := range []any{title, label, limit} { fmt.Fprint(&b, part) }\ntext# := b.String()",
		"encoded, _ := json.Marshal(map[string]any{\"a\": title, \"b\": label, \"c\": limit})\ntext# := string(encoded)",
		"done := make(chan string)\ngo func() { done <- fmt.Sprint(title, label, limit) }()\ntext# := <-done",
	}
	faults = []string{"", "", "", "unread", "logged", "misspelt", "bare", "insists"}
)

func generateHandler(seed uint64) (tool generatedTool, official bool, fault string) {
	r := rand.New(rand.NewPCG(seed, 0))
	s, fault, key := pick(r, styles...), pick(r, faults...), "label"
	label, check := s.expressions[1], ""
	switch {
	case fault == "unread":
		label = `"none"`
	case fault == "logged":
		label, check = `"none"`, "log.Print("+label+")"
	case fault == "misspelt" && !s.typed:
		key = "lable"
	case fault == "bare" && s.bare != "":
		label = s.bare
	case fault == "insists":
		check = `if label == "" { return answer("no label", true) }`
	default:
		fault = ""
	}
	body := fmt.Sprintf("%s\ntitle, label, limit := %s, %s, %s\n%s\n%s\nreturn answer(text#, false)", s.prologue, s.expressions[0], label, s.expressions[2], check, pick(r, uses...))
	tool.name = fmt.Sprint("t", seed)
	signature := "(ctx context.Context, r request) (*result, error)"
	switch {
	case s.typed:
		signature = "(ctx context.Context, r *sdk.CallToolRequest, in input#) (*sdk.CallToolResult, any, error)"
		body = regexp.MustCompile(`return answer(\(.*?(true|false)\))`).ReplaceAllString(body, "res, err := officialAnswer$1; return res, nil, err")
		tool.registration = `sdk.AddTool(official, &sdk.Tool{Name: "t#"}, handle#)`
	case s.official:
		signature, body = "(ctx context.Context, r *sdk.CallToolRequest) (*sdk.CallToolResult, error)", strings.ReplaceAll(body, "return answer", "return officialAnswer")
		tool.registration = `official.AddTool(&sdk.Tool{Name: "t#", InputSchema: rawSchema}, handle#)`
	default:
		tool.registration = `s.AddTool(mcp.NewTool("t#", mcp.WithString("title", mcp.Required()), mcp.WithString("label"), mcp.WithNumber("limit")), ` + pick(r, routes...) + ")"
	}
	tool.declarations = strings.ReplaceAll(fmt.Sprintf("%s\nfunc handle#%s {\n%s\n}", s.declarations, signature, body), "KEY", key)
	return tool, s.official, fault
}

// A claim is a kind of finding, with the call that bears it out. That differs from a full one as the change says.
type claim struct {
	words   *regexp.Regexp
	change  map[string]any // a nil value leaves the argument out
	isBorne func(full, changed string) bool
}

var claims = []claim{
	{regexp.MustCompile(`(?i)label.*(never read|reaches only a log)`), map[string]any{"label": "other"}, func(full, changed string) bool { return full == changed }},
	{regexp.MustCompile(`reads the argument "lable"`), map[string]any{"lable": "other"}, func(full, changed string) bool { return full != changed }},
	{regexp.MustCompile(`panics when the optional argument "label" is left out`), map[string]any{"label": nil}, func(_, changed string) bool { return changed == "panics" }},
	{regexp.MustCompile(`fails without the argument "label"`), map[string]any{"label": nil}, func(full, changed string) bool { return changed == "fails" && full != changed }},
	{regexp.MustCompile(`has only its required arguments`), map[string]any{"label": nil, "limit": nil}, func(_, changed string) bool { return changed == "fails" }},
}

// TestGeneratedHandlers holds that a run bears out each finding of the handler check, and that each planted fault gives a finding or a gap.
func TestGeneratedHandlers(t *testing.T) {
	t.Parallel()
	var tools []generatedTool
	var calls []toolCall
	planted := make(map[string]string)
	for i := range uint64(*handlerCount) {
		tool, official, fault := generateHandler(*handlerSeed + i)
		tools, planted[tool.name] = append(tools, tool), fault
		for _, c := range append([]claim{{}}, claims...) {
			arguments := map[string]any{"title": "one", "label": "two", "limit": 3}
			maps.Copy(arguments, c.change)
			maps.DeleteFunc(arguments, func(_ string, v any) bool { return v == nil })
			calls = append(calls, toolCall{official, tool.name, arguments})
		}
	}
	dir := writeTools(t, handlerHelpers, tools)
	findings, hasGap := findingsByTool(t, dir, "handler")
	outcomes := slices.Collect(slices.Chunk(probe(t, process{dir: dir}, calls), 1+len(claims)))
	for i, tool := range tools {
		if planted[tool.name] != "" && findings[tool.name] == nil && !hasGap[tool.name] {
			t.Errorf("the fault %q is missed in silence:\n%s\n%s", planted[tool.name], tool.declarations, tool.registration)
		}
		for _, message := range findings[tool.name] {
			j := slices.IndexFunc(claims, func(c claim) bool { return c.words.MatchString(message) })
			if j < 0 || !claims[j].isBorne(outcomes[i][0], outcomes[i][1+j]) {
				t.Errorf("no call bears out that %s; they gave %q:\n%s\n%s", message, outcomes[i], tool.declarations, tool.registration)
			}
		}
	}
	t.Logf("of %d handlers, %d have findings and %d have gaps", len(tools), len(findings), len(hasGap))
	if len(hasGap) > len(tools)/10 {
		t.Error("more than one in ten has a gap")
	}
}
