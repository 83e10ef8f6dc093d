package e2e

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/toolvet/toolvet/internal/output/format"
	"github.com/toolvet/toolvet/internal/output/typed"
	"github.com/toolvet/toolvet/internal/schema/schematest"
	"github.com/toolvet/toolvet/internal/support/jsontree"
	"github.com/toolvet/toolvet/manifest"
)

func asCode(t *testing.T, doc *manifest.Document, language string) string {
	t.Helper()
	out, err := format.Write(doc, format.Options{Format: language, WriteCode: typed.Options{}.Write})
	if err != nil || out.Refusals != nil {
		t.Fatal(err, out)
	}
	return string(out.Data)
}

// validInstances returns some values that the real validator takes for a schema.
func validInstances(t *testing.T, r *rand.Rand, schema json.RawMessage) (instances []*jsontree.Value) {
	t.Helper()
	validator := schematest.Compile(t, schema, "")
	for range 12 {
		if v := schematest.Instance(r, jsontree.FromRaw(schema)); v != nil && validator.Validate(v.Raw()) == nil {
			instances = append(instances, v)
		}
	}
	return instances
}

// generatedServer serves a generated package. Given an argument, it decodes and encodes values as the inputs of the methods that they name.
const generatedServer = `package main

import (
	"context"
	"encoding/json"
	"log"
	"os"
	"reflect"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/suite/tools"
)

type handlers struct{ tools.Handlers }

func main() {
	if len(os.Args) == 1 {
		server := mcp.NewServer(&mcp.Implementation{Name: "server"}, &mcp.ServerOptions{Instructions: tools.Instructions})
		tools.Register(server, handlers{})
		_ = server.Run(context.Background(), new(mcp.StdioTransport))
		return
	}
	for in := json.NewDecoder(os.Stdin); in.More(); {
		var c struct {
			Method string
			Value  json.RawMessage
		}
		_ = in.Decode(&c)
		method, _ := reflect.TypeFor[tools.Handlers]().MethodByName(c.Method)
		value := reflect.New(method.Type.In(2)).Interface()
		if err := json.Unmarshal(c.Value, value); err != nil {
			log.Fatal(c.Method, string(c.Value), err)
		}
		_ = json.NewEncoder(os.Stdout).Encode(value)
	}
}
`

// TestGoCode generates a package from random schemas. A real server that is made from it must list them, and each valid input must survive its type.
func TestGoCode(t *testing.T) {
	t.Parallel()
	r, p := rand.New(rand.NewPCG(*typeSeed, 5)), process{dir: editorModule(t)}
	doc := randomDocument(r, 90)
	listed, err := manifest.Read(strings.NewReader(run(t, "testdata/frameworks/gosdk", toolvet, "export", "./listed")))
	if err != nil {
		t.Fatal(err)
	}
	doc.Prompts, doc.Resources, doc.ResourceTemplates, doc.Servers = listed.Prompts, listed.Resources, listed.ResourceTemplates, listed.Servers
	code := asCode(t, doc, "go")
	p.run(t, "rm", "-r", "tools", "shop")
	write(t, filepath.Join(p.dir, "tools/tools.go"), code)
	write(t, filepath.Join(p.dir, "main.go"), generatedServer)
	p.run(t, "go", "vet", "./tools")
	p.run(t, "go", "build", "-o", "server.exe", ".")
	if unformatted := p.run(t, "gofmt", "-l", "tools") + p.run(t, toolvet, "-marker=true", "-sdkschema=true", "-handler=true", "./tools"); unformatted != "" {
		t.Errorf("gofmt or toolvet objects: %s", unformatted)
	}

	want, _ := doc.Marshal(0)
	write(t, filepath.Join(p.dir, "want.json"), string(want))
	p.run(t, toolvet, "export", "-from-mcp", "-o", "served.json", "--", "./server.exe")
	p.run(t, toolvet, "export", "-o", "read.json", ".")
	for _, got := range []string{"served.json", "read.json"} {
		if changes, _, _ := p.try(t, toolvet, "diff", "want.json", got); changes != "" {
			t.Errorf("%s differs:\n%.2000s", got, changes)
		}
	}

	var sent []*jsontree.Value
	for _, e := range doc.AllTools() {
		before, _, _ := strings.Cut(code, fmt.Sprintf(" handles the tool %q", e.Name))
		for _, v := range validInstances(t, r, e.InputSchema) {
			sent = append(sent, v)
			p.stdin += jsontree.Object().SetText("Method", before[strings.LastIndexByte(before, ' ')+1:]).Set("Value", v).String()
		}
	}
	for i, line := range strings.Split(strings.TrimSpace(p.run(t, "./server.exe", "decode")), "\n") {
		if !keepsAll(sent[i], jsontree.FromRaw([]byte(line))) {
			t.Errorf("%s comes back as %s", sent[i], line)
		}
	}
	if len(sent) < 500 {
		t.Errorf("only %d values were tried", len(sent))
	}
}

// keepsAll reports whether a value has come back whole. A property may be left out only if it was null, or the empty string that is its default.
func keepsAll(sent, back *jsontree.Value) bool {
	if sent.Is(jsontree.KindNumber) && back.Is(jsontree.KindNumber) && strings.ContainsAny(sent.Text, ".eE") {
		a, _ := sent.Rat().Float64()
		b, _ := back.Rat().Float64()
		return a == b
	}
	if back == nil || sent.Kind != back.Kind || sent.Members == nil && sent.Items == nil {
		return jsontree.Equal(sent, back)
	}
	kept := 0
	for _, m := range sent.Members {
		if back.Get(m.Key) == nil && (m.Value.Is(jsontree.KindNull) || m.Value.Identity() == `""`) {
			continue
		}
		if kept++; !keepsAll(m.Value, back.Get(m.Key)) {
			return false
		}
	}
	return kept == len(back.Members) && slices.EqualFunc(sent.Items, back.Items, keepsAll)
}
