package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"github.com/toolvet/toolvet/internal/driver/lsp/lsptest"
)

// editorModule returns a copy of the module that the editor's tests work in.
func editorModule(t *testing.T) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "a modulé")
	extract(t, dir, read(t, "testdata/editor.txtar"))
	for _, name := range []string{"go.mod", "go.sum"} {
		write(t, filepath.Join(dir, name), read(t, filepath.Join(suiteDir(t), name)))
	}
	return dir
}

// An editor is a client in a module, whose methods fail the test.
type editor struct {
	*lsptest.Client

	t   *testing.T
	dir string
}

func startEditor(t *testing.T) *editor {
	t.Helper()
	e := &editor{t: t, dir: editorModule(t)}
	var err error
	e.Client, err = lsptest.Start(t.Context(), toolvet, e.dir)
	e.must(err)
	e.must(e.Settle())
	return e
}

func (e *editor) must(err error) {
	e.t.Helper()
	if err != nil {
		e.t.Fatal(err)
	}
}

func (e *editor) path(name string) string { return filepath.Join(e.dir, name) }

func (e *editor) edit(name, text string) {
	e.t.Helper()
	e.must(e.Edit(e.path(name), text))
	e.must(e.Settle())
}

// changeOnDisk writes a file, or removes it if the text is "", as another program would.
func (e *editor) changeOnDisk(name, text string) {
	e.t.Helper()
	if write(e.t, e.path(name), text); text == "" {
		e.must(os.Remove(e.path(name)))
	}
	e.must(e.Tell("workspace/didChangeWatchedFiles", struct{}{}))
	e.must(e.Settle())
}

// findings returns what is published, with each position as an editor counts it.
func (e *editor) findings() (lines []string) {
	for uri, list := range e.Diagnostics() {
		for _, d := range list {
			lines = append(lines, fmt.Sprintf("%s:%d:%d %s (%s)", strings.TrimPrefix(uri, lsptest.URI(e.dir)+"/"), d.Range.Start.Line, d.Range.Start.Character, d.Message, d.Code))
		}
	}
	slices.Sort(lines)
	return lines
}

// ask makes a request at the end of the first match of a text in a file, less one character.
func (e *editor) ask(method, name, text, at string, answer any) {
	e.t.Helper()
	before, _, _ := strings.Cut(text, at)
	p := positionAfter(before + at[:len(at)-1])
	params := map[string]any{"textDocument": map[string]string{"uri": lsptest.URI(e.path(name))}, "position": p, "range": lsptest.Range{Start: p, End: p}}
	e.must(e.Call(e.t.Context(), "textDocument/"+method, params, answer))
}

func positionAfter(text string) lsptest.Position {
	lines := strings.Split(text, "\n")
	return lsptest.Position{Line: len(lines) - 1, Character: len(utf16.Encode([]rune(lines[len(lines)-1])))}
}

var editCount = flag.Int("edits", 18, "how many edits to make in the language server")

// TestEditsAgreeWithCheck makes a seeded series of edits, in the editor and on disk, and finds that the server has the command's findings.
func TestEditsAgreeWithCheck(t *testing.T) {
	t.Parallel()
	// Each pair is swapped, whichever of the two its file has. Some break the build, and some need more of a dependency.
	swaps := [][3]string{
		{"tools/tools.go", "q.Text, q.Limit", "q.Text, 10"},
		{"tools/tools.go", "fmt.Sprint(", "fmt.Sprintln("},
		{"tools/tools.go", "\treturn nil,", "\tfmt.Println()\n\treturn  nil,"},
		{"tools/tools.go", `"search"`, `"search books"`},
		{"tools/tools.go", "\t\"fmt\"\n", "\t\"fmt\" ; _ \"os\"\n"},
		{"tools/query.go", `"the most books"`, `"description=the most books"`},
		{"tools/query.go", ` jsonschema:"the words to look for"`, ` other:"x"`},
		{"tools/query.go", "Text string", "Text strin g"},
		{"main.go", "tools.Add(s)", "_ = tools.Add"},
		{"shop/shop.go", "prompt name=", "tool naem="},
		// This passes for middleware, which bears on a package that does not import it.
		{"shop/shop.go", "package shop\n", "package  shop // A MethodHandler reads \"limit\".\n"},
	}
	e, mirror, random := startEditor(t), editorModule(t), rand.New(rand.NewPCG(*typeSeed, 4))
	isOpen, kinds := make(map[string]bool), make(map[string]bool)
	var want []string
	opening := []int{0, 10, 10}
	for step := range *editCount {
		swap := swaps[random.IntN(len(swaps))]
		if step < len(opening) {
			swap = swaps[opening[step]]
		}
		if strings.Contains(read(t, filepath.Join(mirror, "tools/query.go")), "strin g") && random.IntN(2) == 0 {
			swap = swaps[7]
		}
		name := swap[0]
		text := strings.NewReplacer(swap[1], swap[2], swap[2], swap[1]).Replace(strings.ReplaceAll(read(t, filepath.Join(mirror, name)), "\r", ""))
		if random.IntN(3) == 0 {
			text = strings.ReplaceAll(text, "\n", "\r\n")
		}
		write(t, filepath.Join(mirror, name), text)
		if isOpen[name] = isOpen[name] || random.IntN(3) == 0; isOpen[name] {
			e.must(e.Edit(e.path(name), text+"// This edit is overtaken.\n"))
			e.edit(name, text)
		} else {
			e.changeOnDisk(name, text)
		}
		if fresh, compiles := freshFindings(t, mirror); compiles {
			want = fresh
		}
		if diff := cmp.Diff(want, e.findings()); diff != "" {
			t.Fatalf("after step %d, %q (-check +server):\n%s", step, swap, diff)
		}
		kinds[fmt.Sprint(want)] = true
	}
	if len(kinds) < 5 || e.Shown() != nil {
		t.Errorf("there were only %d sets of findings, or the user was shown %q", len(kinds), e.Shown())
	}
	e.must(e.Stop())
}

// freshFindings returns those of the command, in the form of [editor.findings].
func freshFindings(t *testing.T, dir string) (lines []string, compiles bool) {
	t.Helper()
	out, _, status := process{dir: dir}.try(t, toolvet, "-json")
	var findings []struct {
		File, Check, Message string
		Line, Column         int
	}
	if status == 2 || json.Unmarshal([]byte(out), &findings) != nil {
		return nil, false
	}
	for _, f := range findings {
		line := strings.Split(read(t, filepath.Join(dir, f.File)), "\n")[f.Line-1]
		lines = append(lines, fmt.Sprintf("%s:%d:%d %s (%s)", f.File, f.Line-1, positionAfter(line[:f.Column-1]).Character, f.Message, f.Check))
	}
	slices.Sort(lines)
	return lines, true
}

func TestQuickFixes(t *testing.T) {
	t.Parallel()
	e := startEditor(t)
	const name = "tools/query.go"
	clean := strings.ReplaceAll(read(t, e.path(name)), "\n", "\r\n")
	for _, lineEnd := range []string{"", " // a remark"} {
		faulty := strings.Replace(clean, `"the most books"`+"`", `"description=the most books"`+"`"+lineEnd, 1)
		e.edit(name, faulty)
		var actions []struct {
			Title string
			Edit  struct {
				Changes map[string][]struct {
					Range   lsptest.Range
					NewText string
				}
			}
		}
		if e.ask("codeAction", name, faulty, "Limit", &actions); len(actions) != 2 || len(e.findings()) != 1 {
			t.Fatalf("got the actions %+v for %q", actions, e.findings())
		}
		for _, action := range actions {
			e.edit(name, faulty)
			edit := action.Edit.Changes[lsptest.URI(e.path(name))][0]
			e.must(e.Tell("textDocument/didChange", map[string]any{
				"textDocument": map[string]string{"uri": lsptest.URI(e.path(name))}, "contentChanges": []any{map[string]any{"range": edit.Range, "text": edit.NewText}},
			}))
			// An ignore directive does nothing until its placeholder has been replaced with a reason.
			e.must(e.Settle())
			if needsReason := strings.HasPrefix(action.Title, "Ignore"); needsReason != strings.Contains(fmt.Sprint(e.findings()), "needs a check and a reason") ||
				!needsReason && e.findings() != nil {
				t.Errorf("after %q, the findings are %q", action.Title, e.findings())
			}
		}
	}
}

func TestHoverCompletionAndSymbols(t *testing.T) {
	t.Parallel()
	e := startEditor(t)
	for _, c := range [][3]string{
		{"tools/tools.go", `"search`, "tool **search**, "},
		{"tools/tools.go", "Name: searchName", "Finds &lt;b&gt;books"},
		{"tools/query.go", "Limit", "destructive (by default)"},
		{"tools/tools.go", "q.Text", `"description": "the most books"`},
		{"shop/shop.go", "func Greet", "prompt **greet**"},
		{"shop/shop.go", "toolvet:prompt", "Makes this function an MCP prompt."},
		{"tools/tools.go", "fmt.Sprint", ""},
	} {
		text := "// This does not compile, and moves every line.\n!\n" + read(t, e.path(c[0]))
		e.edit(c[0], text)
		var hover struct{ Contents struct{ Value string } }
		if e.ask("hover", c[0], text, c[1], &hover); !strings.Contains(hover.Contents.Value, c[2]) || c[2] == "" && hover.Contents.Value != "" {
			t.Errorf("on %s: got %q, want %q", c[1], hover.Contents.Value, c[2])
		}
	}
	for typed, want := range map[string]string{
		"//toolvet:p": "[{prompt} {param}]", "\t//toolvet:tool name=x re": "[{readonly}]", "x := 1 //toolvet:ignore st": "[{stdio} {stdio/print}]", `//toolvet:tool "re`: "[]", "// toolvet": "[]",
	} {
		e.edit("new.go", typed+"\n")
		var items []struct{ Label string }
		if e.ask("completion", "new.go", typed+"\n", typed+"\n", &items); fmt.Sprint(items) != want {
			t.Errorf("after %s: got %v, want %s", typed, items, want)
		}
	}
	var symbols []struct {
		Name, ContainerName string
		Location            struct{ Range lsptest.Range }
	}
	e.must(e.Call(t.Context(), "workspace/symbol", map[string]string{"query": "E"}, &symbols))
	if got, want := fmt.Sprint(symbols), "[{search tool {{{12 32} {12 42}}}} {greet prompt {{{5 5} {5 10}}}}]"; got != want {
		t.Errorf("got the symbols %s, want %s", got, want)
	}
}

// TestServerSurvives gives the server what may go wrong around it, and finds after each that it still reports a fault.
func TestServerSurvives(t *testing.T) {
	t.Parallel()
	e := startEditor(t)
	expect := func(count int, after string) {
		t.Helper()
		if got := e.findings(); len(got) != count {
			t.Fatalf("after %s: got %q, want %d findings", after, got, count)
		}
	}
	for _, body := range []string{"", "{", "[]", "null", `{"id":{}}`, `{"jsonrpc":"2.0","id":"x","method":"textDocument/hover","params":7}`,
		`{"method":"no/such"}`, `{"id":"y","method":"textDocument/hover","params":{"position":{"line":-1,"character":9}}}`} {
		_, err := fmt.Fprintf(e.Input, "stray text\r\nContent-Length: %d\r\n\r\n%s", len(body), body)
		e.must(err)
	}
	e.edit("shop/shop.go", strings.Replace(read(t, e.path("shop/shop.go")), "name=", "naem=", 1))
	expect(1, "bad messages")

	goMod := read(t, e.path("go.mod"))
	e.changeOnDisk("go.mod", goMod+"nonsense\n")
	expect(1, "a bad go.mod")
	e.changeOnDisk("go.mod", goMod)
	e.changeOnDisk("extra/extra.go", "package extra\n\n//toolvet:tool\nfunc Undescribed() {}\n")
	expect(2, "a new package")

	e.changeOnDisk(".toolvet.yaml", "disabel: [marker]\n")
	if shown := e.Shown(); len(shown) != 2 || !strings.Contains(shown[1], `did you mean "disable"`) {
		t.Errorf("the user was shown %q", shown)
	}
	e.changeOnDisk(".toolvet.yaml", "disable: [marker]\n")
	expect(1, "a check is disabled")
	run(t, e.dir, toolvet, "-write-baseline", "known")
	e.changeOnDisk(".toolvet.yaml", "baseline: known\n")
	expect(1, "a baseline is named")
	e.changeOnDisk(".toolvet.yaml", "")
	e.changeOnDisk("extra/extra.go", "")
	expect(1, "a file is deleted")

	write(t, e.path("other/go.mod"), "module example.com/other\n\ngo 1.26\n")
	e.edit("other/unsaved.go", "package other\n\n//toolvet:tool\nfunc Undescribed() {}\n")
	expect(2, "a second module is opened")
	e.edit("other/unsaved.go", "//go:build ignore\n\npackage other\n")
	expect(1, "its last package is gone")

	write(t, e.path("saved/saved.go"), "package saved\n\n//toolvet:tool\nfunc Undescribed() {}\n")
	e.must(os.Symlink(e.dir, e.path("../link")))
	e.edit("../link/saved/saved.go", read(t, e.path("saved/saved.go")))
	if expect(2, "a file is opened through a link"); len(e.Diagnostics()[lsptest.URI(e.path("../link/saved/saved.go"))]) != 1 {
		t.Errorf("its finding is not under the name that the editor gave: %q", e.findings())
	}
	e.must(e.Stop())
}

func TestServerLifecycle(t *testing.T) {
	t.Parallel()
	for methods, want := range map[string]string{"shutdown exit": "1 [-32002]", "initialize shutdown shutdown exit": "0 [-32600]", "initialize exit": "1 []"} {
		var p process
		for i, method := range strings.Fields(methods) {
			body := fmt.Sprintf(`{"id":%d,"method":%q}`, i, method)
			if method == "exit" {
				body = `{"method":"exit"}`
			}
			p.stdin += fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body)
		}
		out, _, status := p.try(t, toolvet, "lsp")
		if got := fmt.Sprint(status, regexp.MustCompile(`-32\d+`).FindAllString(out, -1)); got != want {
			t.Errorf("%s: got the status and the errors %s, want %s", methods, got, want)
		}
	}
}

func TestServerRefusesHugeMessage(t *testing.T) {
	t.Parallel()
	const initialize = `{"id":1,"method":"initialize"}`
	p := process{stdin: fmt.Sprintf("Content-Length: %d\r\n\r\n{}Content-Length: %d\r\n\r\n%s", 64<<20+1, len(initialize), initialize)}
	if out := p.run(t, toolvet, "lsp"); !strings.Contains(out, "at most 67108864 bytes") || !strings.Contains(out, `"capabilities"`) {
		t.Errorf("want an error that names the limit, and then an answer: %s", out)
	}
}
