package e2e

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/driver"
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

// isBorneOut reports whether a finding holds, given what the real server made of its call, and of that call with a label.
func isBorneOut(f driver.Finding, outcome, withLabel, withMisspelt string) bool {
	switch f.Rule {
	case rule.HandlerPanic:
		return outcome == "panics"
	case rule.HandlerOptionalNeeded:
		return outcome == "fails" && withLabel != "fails"
	case rule.HandlerUnread:
		return outcome == withLabel && strings.Contains(strings.ToLower(f.Subject), "label")
	case rule.HandlerUndeclared:
		return outcome != withMisspelt
	}
	return false
}

// TestGeneratedHandlers sends the call of each finding of the handler check to the real server, which must show the fault.
// It also holds that each planted fault gives a finding or a gap.
func TestGeneratedHandlers(t *testing.T) {
	t.Parallel()
	var tools []generatedTool
	planted, isOfficial := make(map[string]string), make(map[string]bool)
	for i := range uint64(*handlerCount) {
		tool, official, fault := generateHandler(*handlerSeed + i)
		tools, planted[tool.name], isOfficial[tool.name] = append(tools, tool), fault, official
	}
	dir := writeTools(t, handlerHelpers, tools)
	a := analyse(t, dir, "handler")
	var calls []toolCall
	for _, tool := range tools {
		for _, f := range a.findings[tool.name] {
			call := callOf(t, f, isOfficial[tool.name])
			calls = append(calls, call, call.with("label", "other"), call.with("lable", "other"))
		}
	}
	outcomes := probe(t, process{dir: dir}, calls)
	for _, tool := range tools {
		if planted[tool.name] != "" && a.findings[tool.name] == nil && !a.hasGap[tool.name] {
			t.Errorf("the fault %q is missed in silence:\n%s\n%s", planted[tool.name], tool.declarations, tool.registration)
		}
		for _, f := range a.findings[tool.name] {
			if !isBorneOut(f, outcomes[0], outcomes[1], outcomes[2]) {
				t.Errorf("%s does not bear out that %s; it gave %q:\n%s\n%s", f.Call, f.Message, outcomes[:3], tool.declarations, tool.registration)
			}
			outcomes = outcomes[3:]
		}
	}
	t.Logf("of %d handlers, %d have findings and %d have gaps", len(tools), len(a.findings), len(a.hasGap))
	if len(a.hasGap) > len(tools)/10 || len(a.findings) < len(tools)/4 {
		t.Error("more than one in ten has a gap, or few have findings")
	}
}
