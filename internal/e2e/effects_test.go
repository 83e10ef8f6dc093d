package e2e

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/toolvet/toolvet/manifest"
)

// This file generates handlers that act on a recording server, a database and a directory. Each leaves its tool's name there.

const effectHelpers = `
var (
	base, root = os.Getenv("BASE"), os.Getenv("ROOT")
	db = sync.OnceValue(func() *sql.DB {
		db, _ := sql.Open("sqlite", root+"/.db")
		_, _ = db.Exec("CREATE TABLE log (tool, name)")
		return db
	})
)
type client struct{ http *http.Client }
func (c client) send(method, path string) {
	if request, err := http.NewRequest(method, base+path, nil); err == nil {
		if response, err := c.http.Do(request); err == nil {
			response.Body.Close()
		}
	}
}
var api = client{http.DefaultClient}
func byReflection(f any) { reflect.ValueOf(f).Call(nil) }
`

var (
	actions = []string{
		`_, _ = http.Get(base + "/t#/shelves/" + name + "?page=1")`,
		`_, _ = http.Post(fmt.Sprintf("%s/t#/loans", base), "text/plain", strings.NewReader(name))`,
		`api.send(http.MethodDelete, "/t#/loans/"+url.PathEscape(name))`,
		`for _, method := range []string{"PUT", "PATCH"} { api.send(method, "/t#/"+name) }`,
		`_ = os.WriteFile(filepath.Join(root, "t#-"+name+".txt"), nil, 0o600)`,
		`if f, err := os.Create(root + "/t#-made.txt"); err == nil { f.Close() }`,
		`_ = exec.Command("touch", root+"/t#-"+name+".ran").Run()`,
	}
	sqlAction = `_, _ = db().Exec("INSERT INTO log VALUES ('t#', ?)", name)`
	// settings are the ways in which a handler comes to run an action.
	settings = []string{
		"ACTION", "ACTION", `if name != "" { ACTION }`, `if r.GetBool("deep", false) { ACTION }`, "defer func() { ACTION }()",
		"{ done := make(chan bool); go func() { ACTION; close(done) }(); <-done }", "new(sync.Once).Do(func() { ACTION })",
		`map[string]func(){"plain": func() { ACTION }, "other": func() {}}[name]()`,
		"{ jobs := make(chan func(), 1); jobs <- func() { ACTION }; (<-jobs)() }", "byReflection(func() { ACTION })",
	}
)

func generateActor(seed uint64) generatedTool {
	r, all := rand.New(rand.NewPCG(seed, 2)), actions
	if databaseDriver != "" {
		all = append(slices.Clip(all), sqlAction)
	}
	var body []string
	for range 1 + r.IntN(3) {
		body = append(body, strings.ReplaceAll(pick(r, settings...), "ACTION", pick(r, all...)))
	}
	const handler = "func handle#(_ context.Context, r request) (*result, error) {\nname := r.GetString(\"name\", \"\")\n%s\nreturn mcp.NewToolResultText(name), nil\n}"
	return generatedTool{
		name: fmt.Sprint("t", seed), declarations: fmt.Sprintf(handler, strings.Join(body, "\n")),
		registration: `s.AddTool(mcp.NewTool("t#", mcp.WithString("name"), mcp.WithBoolean("deep")), handle#)`,
	}
}

// allows reports whether a listed effect stands for one that happened.
func allows(listed, happened manifest.Effect) bool {
	pattern := regexp.MustCompile(`\\\{\w*\\\}`).ReplaceAllString(regexp.QuoteMeta(listed.Target), ".*")
	return listed.Kind == happened.Kind && listed.Method == happened.Method && regexp.MustCompile("^"+pattern+"$").MatchString(happened.Target)
}

// TestGeneratedEffects holds that all that a real call does is among its tool's effects, unless the list is marked as unresolved.
func TestGeneratedEffects(t *testing.T) {
	t.Parallel()
	var mu sync.Mutex
	var happened []manifest.Effect
	service := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		happened = append(happened, manifest.Effect{Kind: "http", Method: r.Method, Target: "http://" + r.Host + r.URL.Path})
	}))
	defer service.Close()
	var tools []generatedTool
	var calls []toolCall
	for i := range uint64(*handlerCount) {
		tools = append(tools, generateActor(*handlerSeed+i))
		calls = append(calls, toolCall{Name: tools[i].name, Arguments: map[string]any{"name": "plain", "deep": true}})
	}
	dir, root := writeTools(t, effectHelpers, tools), t.TempDir()
	doc := analyse(t, dir, "").doc
	probe(t, process{dir: dir, env: []string{"BASE=" + service.URL, "ROOT=" + root}}, calls)
	service.Close()

	toolName, unresolved := regexp.MustCompile(`\bt\d+\b`), make(map[string]bool)
	happened = append(happened, effectsIn(t, root)...)
	for _, effect := range happened {
		name := toolName.FindString(strings.ReplaceAll(effect.Target, root, ""))
		switch e := doc.Tools[name]; {
		case slices.ContainsFunc(e.Effects, func(listed manifest.Effect) bool { return allows(listed, effect) }):
		case slices.Contains(e.Unresolved, "effects"):
			unresolved[name] = true
		default:
			i := slices.IndexFunc(tools, func(tool generatedTool) bool { return tool.name == name })
			t.Errorf("%v is not among %v:\n%s", effect, e.Effects, tools[i].declarations)
		}
	}
	t.Logf("%d handlers had %d effects; %d lists lack one and say so", len(tools), len(happened), len(unresolved))
	if len(happened) < len(tools) || len(unresolved) > len(tools)/3 {
		t.Error("little has happened, or many lists are unresolved")
	}
}

// effectsIn returns the effects that have left a file in a directory, or a row in the database there.
func effectsIn(t *testing.T, root string) (effects []manifest.Effect) {
	t.Helper()
	files, _ := fs.Glob(os.DirFS(root), "t*")
	for _, name := range files {
		if strings.HasSuffix(name, ".ran") {
			effects = append(effects, manifest.Effect{Kind: "command", Target: "touch " + root + "/" + name})
		} else {
			effects = append(effects, manifest.Effect{Kind: "write", Target: root + "/" + name})
		}
	}
	if databaseDriver == "" {
		return effects
	}
	// SQLite stores the texts of a row one after the other.
	for _, row := range regexp.MustCompile(`(t\d+)plain`).FindAllStringSubmatch(read(t, root+"/.db"), -1) {
		effects = append(effects, manifest.Effect{Kind: "sql", Target: "INSERT INTO log VALUES ('" + row[1] + "', ?)"})
	}
	return effects
}
