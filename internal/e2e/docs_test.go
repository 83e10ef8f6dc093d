package e2e

import (
	"encoding/json"
	"fmt"
	"go/doc/comment"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/invopop/jsonschema"
	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/driver"
	"github.com/toolvet/toolvet/internal/schema/schematest"
	"github.com/toolvet/toolvet/internal/support/jsontree"
	"github.com/toolvet/toolvet/manifest"
)

func TestChecksPage(t *testing.T) {
	t.Parallel()
	const name, start = "docs/checks.md", "<!-- The rest is the text of toolvet help; go test ./internal/e2e -update rewrites it. -->\n"
	page, _, _ := strings.Cut(read(t, name), start)
	page += start
	for _, check := range driver.All() {
		_, body, _ := strings.Cut(check.Doc, "\n\n")
		page += "\n## " + check.Name + "\n"
		for _, block := range new(comment.Parser).Parse(body).Content {
			if code, ok := block.(*comment.Code); ok {
				page += "\n```go\n" + code.Text + "```\n"
			} else {
				text := string(new(comment.Printer).Text(&comment.Doc{Content: []comment.Block{block}}))
				page += "\n" + regexp.MustCompile(`(?m)^  `).ReplaceAllString(text, "") // lists are indented in help, but not in Markdown
			}
		}
	}
	golden(t, name, page)
}

// TestHelpExamples finds that each check reports its bad example, and that no check has more than a note for its good one.
func TestHelpExamples(t *testing.T) {
	t.Parallel()
	dir := copyDir(t, suiteDir(t))
	// The generated check needs a second file, and has a script of its own.
	checks := slices.DeleteFunc(driver.All(), func(a *analysis.Analyzer) bool { return a.Name == "generated" })
	for _, check := range checks {
		_, examples, _ := strings.Cut(check.Doc, "\nBad:\n")
		bad, good, _ := strings.Cut(examples, "\nGood:\n")
		for verdict, code := range map[string]string{"bad": bad, "good": good} {
			for _, path := range []string{"github.com/modelcontextprotocol/go-sdk/mcp", "context", "errors", "fmt", "net/http", "net/url", "os"} {
				if regexp.MustCompile(`\b` + filepath.Base(path) + `\.[A-Z]`).MatchString(code) {
					code = fmt.Sprintf("import %q\n%s", path, code)
				}
			}
			write(t, filepath.Join(dir, "help", check.Name, verdict, "example.go"), "package example\n"+strings.ReplaceAll(code, "\n\t", "\n"))
		}
	}
	findings, stderr, _ := process{dir: dir}.try(t, toolvet, "-complete", "./help/...")
	withNotes, _, _ := process{dir: dir}.try(t, toolvet, "-complete", "-notes", "./help/...")
	findings, withNotes = filepath.ToSlash(findings), filepath.ToSlash(withNotes)
	for _, check := range checks {
		reports := func(verdict string) bool {
			return regexp.MustCompile(fmt.Sprintf(`(?m)^help/%s/%s/.*\(%[1]s\)$`, check.Name, verdict)).MatchString(withNotes)
		}
		if !reports("bad") || reports("good") {
			t.Errorf("%s must report its bad example, and not its good one\n%s", check.Name, stderr)
		}
	}
	if strings.Contains(findings, "/good/") {
		t.Errorf("a good example is reported:\n%s", findings)
	}
}

func TestDocumentSchema(t *testing.T) {
	t.Parallel()
	reflector := jsonschema.Reflector{
		Anonymous: true, ExpandedStruct: true, AllowAdditionalProperties: true,
		Mapper: func(t reflect.Type) *jsonschema.Schema {
			if t == reflect.TypeFor[json.RawMessage]() {
				return &jsonschema.Schema{Comments: "any JSON value"}
			}
			return nil
		},
	}
	if err := reflector.AddGoComments("github.com/toolvet/toolvet", "manifest"); err != nil {
		t.Fatal(err)
	}
	schema := reflector.Reflect(manifest.Document{})
	entry := schema.Definitions["Entry"] // a prompt or a resource has no schemas
	entry.Required = slices.DeleteFunc(entry.Required, func(key string) bool { return strings.HasSuffix(key, "_schema") })
	data, err := jsontree.Encode(schema, 2)
	if err != nil {
		t.Fatal(err)
	}
	golden(t, "docs/document.schema.json", string(data))

	validator := schematest.Compile(t, data, "")
	for _, name := range []string{"examples/tools.json", "manifest/testdata/v1.json", "testdata/suite/documents/markers.json"} {
		if err := validator.Validate([]byte(read(t, name))); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	withEffects := run(t, suiteDir(t), toolvet, "export", "-effects", "./injection/...")
	if err := validator.Validate([]byte(withEffects)); err != nil || !strings.Contains(withEffects, `"kind": "sql"`) {
		t.Errorf("a document with effects: %v", err)
	}
	if validator.Validate([]byte(`{"version": 1, "agents": {}, "tools": {"a": {}}, "graphs": {}}`)) == nil {
		t.Error("an empty entry is valid")
	}
}

func TestGeneratedFiles(t *testing.T) {
	t.Parallel()
	run(t, ".", toolvet, "gen", "-check", "./examples/assistant", "./examples/desk", "./registry/...")
	run(t, ".", toolvet, "export", "-check", "-o", "examples/tools.json", "./examples/assistant", "./examples/server")
}

var fenced = regexp.MustCompile("(?ms)^```(console|mermaid|go \\S+)\n(.*?)^```$")

// TestTranscripts runs the commands in each console block of the manual, and compares what they print.
// A mermaid block is the picture of the example. A page that names files in its Go blocks is a guide, and runs in a module of its own.
func TestTranscripts(t *testing.T) {
	t.Parallel()
	pages, _ := filepath.Glob("docs/*.md")
	env := []string{"PATH=" + filepath.Dir(toolvet) + string(os.PathListSeparator) + os.Getenv("PATH"), "TMPDIR=" + t.TempDir()}
	for _, name := range append(pages, "README.md") {
		if name == filepath.FromSlash("docs/checks.md") && *update {
			continue // another test is writing it
		}
		p := process{env: env}
		golden(t, name, fenced.ReplaceAllStringFunc(read(t, name), func(block string) string {
			if file, isFile := strings.CutPrefix(fenced.FindStringSubmatch(block)[1], "go "); isFile {
				if p.dir == "" {
					p.dir = t.TempDir()
					if requireToolvet(t, p.dir); strings.Contains(block, "mark3labs/mcp-go") { // toolvet itself does not require that
						write(t, filepath.Join(p.dir, "go.mod"), strings.Replace(read(t, "testdata/suite/go.mod"), "example.com/suite", "example.com/m", 1))
						write(t, filepath.Join(p.dir, "go.sum"), read(t, "testdata/suite/go.sum"))
					}
				}
				write(t, filepath.Join(p.dir, file), fenced.FindStringSubmatch(block)[2])
				return block
			}
			if strings.HasPrefix(block, "```mermaid") {
				return "```mermaid\n" + p.run(t, toolvet, "export", "-format", "mermaid", "./examples/assistant") + "```"
			}
			transcript := "```console\n"
			for line := range strings.Lines(block) {
				if command, ok := strings.CutPrefix(line, "$ "); ok {
					stdout, _, status := p.try(t, "sh", "-c", "exec 2>&1; "+command)
					transcript += line + stdout
					if status != 0 {
						transcript += fmt.Sprintf("[exit status %d]\n", status)
					}
				}
			}
			return transcript + "```"
		}))
	}
}
