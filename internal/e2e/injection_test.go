//go:build integration

package e2e

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
)

const injectionHelpers = `
var (
	base = os.Getenv("BASE")
	root = os.Getenv("ROOT")
	word = regexp.MustCompile("^[a-z]+$")
)
func fetch(address string) (string, error) {
	response, err := http.Get(address)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	return string(data), err
}
func readFile(name string) (string, error) { data, err := os.ReadFile(name); return string(data), err }
func shell(line string) (string, error) { data, err := exec.Command("sh", "-c", line).Output(); return string(data), err }
`

// A sink is a syntax, with a value that breaks out of it. The result then has the word "secret" in it.
type sink struct {
	// The text is start + before + the argument + after, of which the middle two are constants.
	function, start, before, after string
	hostile, escape                string
}

var (
	sinks = []sink{
		{"fetch", "base", "/shelves/", "/summary", "x/../../private?", "url.PathEscape"},
		{"fetch", "base", "/shelves?name=", "&page=1", "x&private=1", "url.QueryEscape"},
		{"readFile", "root", "/public/", ".txt", "../private", "filepath.Base"},
		{"shell", `""`, "echo ", " done", "x; echo sec''ret", ""},
	}
	// splices are the ways to put START, BEFORE, name and AFTER into the variable text.
	splices = []string{
		`text := START + "BEFORE" + name + "AFTER"`,
		`text := fmt.Sprintf("%sBEFORE%sAFTER", START, name)`,
		"text := START + \"BEFORE\"\ntext += name\ntext += \"AFTER\"",
		"var b strings.Builder\nb.WriteString(START)\nb.WriteString(\"BEFORE\")\nb.WriteString(name)\nb.WriteString(\"AFTER\")\ntext := b.String()",
		`text := START + strings.Replace("BEFORE{name}AFTER", "{name}", name, 1)`,
		`text := strings.Join([]string{START, "BEFORE", name, "AFTER"}, "")`,
	}
	// carriers are the ways in which name gets to the function work#.
	carriers = []struct{ declarations, call string }{
		{"", "work#(name)"},
		{"", "func() (string, error) { return work#(name) }()"},
		{"type job# struct{ name string }\nfunc (j *job#) run() (string, error) { return work#(j.name) }", "(&job#{name}).run()"},
		{
			"type worker# interface{ do#(string) (string, error) }\ntype real# struct{}\nvar Worker# worker# = real#{}\n" +
				"func (real#) do#(name string) (string, error) { return work#(name) }", "Worker#.do#(name)",
		},
	}
	// guards are what is done to name first. Only some of them guard.
	guards = []string{
		"", "name = strings.TrimSpace(name)", `if name == "" { return mcp.NewToolResultError("no name"), nil }`,
		"name = ESCAPE(name)", `if !word.MatchString(name) { return mcp.NewToolResultError("bad name"), nil }`,
		`if strings.ContainsAny(name, "/&;") { return mcp.NewToolResultError("bad name"), nil }`, "name = strconv.Itoa(len(name))",
	}
)

func generateSplice(seed uint64) (generatedTool, toolCall) {
	r := rand.New(rand.NewPCG(seed, 1))
	s, carrier, guard := pick(r, sinks...), pick(r, carriers...), pick(r, guards...)
	if s.escape == "" && strings.Contains(guard, "ESCAPE") {
		guard = ""
	}
	source := fmt.Sprintf(`%s
func work#(name string) (string, error) {
%s
return %s(text)
}
func handle#(_ context.Context, r request) (*result, error) {
name := r.GetString("name", "")
%s
text, err := %s
if err != nil { return mcp.NewToolResultError("failed"), nil }
return mcp.NewToolResultText(text), nil
}`, carrier.declarations, pick(r, splices...), s.function, guard, carrier.call)
	tool := generatedTool{
		name:         fmt.Sprint("t", seed),
		declarations: strings.NewReplacer("START", s.start, "BEFORE", s.before, "AFTER", s.after, "ESCAPE", s.escape).Replace(source),
		registration: `s.AddTool(mcp.NewTool("t#", mcp.WithString("name")), handle#)`,
	}
	return tool, toolCall{Name: tool.name, Arguments: map[string]any{"name": s.hostile}}
}

// TestGeneratedSplices holds that the injection check reports exactly the handlers from which hostile text gets out.
func TestGeneratedSplices(t *testing.T) {
	t.Parallel()
	routes := http.NewServeMux()
	routes.HandleFunc("/private", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "secret") })
	routes.HandleFunc("/shelves", func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Has("private") {
			fmt.Fprint(w, "secret")
		}
	})
	service, root := httptest.NewServer(routes), t.TempDir()
	defer service.Close()
	write(t, filepath.Join(root, "private.txt"), "secret")
	write(t, filepath.Join(root, "public", "hours.txt"), "nine to five")

	tools, calls := make([]generatedTool, *handlerCount), make([]toolCall, *handlerCount)
	for i := range tools {
		tools[i], calls[i] = generateSplice(*handlerSeed + uint64(i))
	}
	dir := writeTools(t, injectionHelpers, tools)
	findings, _ := findingsByTool(t, dir, "injection")
	for i, outcome := range probe(t, process{dir: dir, env: []string{"BASE=" + service.URL, "ROOT=" + root}}, calls) {
		if getsOut, isReported := strings.Contains(outcome, "secret"), findings[tools[i].name] != nil; getsOut != isReported {
			t.Errorf("hostile text gets out: %t; there is a finding: %t\n%s", getsOut, isReported, tools[i].declarations)
		}
	}
	t.Logf("%d of %d handlers have findings", len(findings), len(tools))
}
