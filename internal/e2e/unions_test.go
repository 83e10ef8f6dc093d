package e2e

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/toolvet/toolvet/internal/schema/schematest"
	"github.com/toolvet/toolvet/internal/support/jsontree"
	"github.com/toolvet/toolvet/manifest"
)

const unionProgram = `package main

import (
	"context"
	"encoding/json"
	"os"

	"github.com/toolvet/toolvet/registry"
)

//toolvet:union key=kind
type U interface{ isU() }

type (
	Leaf  struct{ N int8; Kind string }
	Named struct{ Tag string ` + "`json:\"kind\"`" + `; Next *U }
	Many  struct{ Inner; All []U }
	Inner struct{ One U; ByID map[ID]U }
)

//toolvet:enum
type ID uint8

const One, Two ID = 1, 2

func (Leaf) isU()   {}
func (*Named) isU() {}
func (Many) isU()   {}

func main() {
	var calls [][2]string
	json.NewDecoder(os.Stdin).Decode(&calls)
	var texts []string
	for _, call := range calls {
		texts = append(texts, registry.Default.Invoke(context.Background(), call[0], []byte(call[1])).Text)
	}
	json.NewEncoder(os.Stdout).Encode(texts)
}
`

// around returns a random type that has the union inside it.
func around(r *rand.Rand, depth int) string {
	if depth == 0 {
		return "U"
	}
	forms := []string{"*%s", "[]%s", "[2]%s", "map[string]%s", "map[ID]%s", "struct{ A int; B %s `json:\"b\"` }", "struct{ Inner; One %s }"}
	return fmt.Sprintf(forms[r.IntN(len(forms))], around(r, depth-1))
}

// TestDifferentialUnions sends valid arguments to functions that return them. A validator judges what comes back, which must also be what was sent.
func TestDifferentialUnions(t *testing.T) {
	t.Parallel()
	const tools = 40
	r, source := rand.New(rand.NewPCG(*typeSeed, 0)), unionProgram
	for i := range tools {
		source += fmt.Sprintf("\ntype T%d struct{ V %s }\n\n//toolvet:tool name=%[1]d\nfunc F%[1]d(in T%[1]d) T%[1]d { return in }\n", i, around(r, i%4))
	}
	dir := t.TempDir()
	write(t, filepath.Join(dir, "main.go"), source)
	requireToolvet(t, dir)
	run(t, dir, toolvet, "gen")
	doc, err := manifest.Read(strings.NewReader(run(t, dir, toolvet, "export")))
	if err != nil {
		t.Fatal(err)
	}
	var calls [][2]string
	for i := range 5 * tools {
		tool := doc.Tools[strconv.Itoa(i%tools)]
		if args := schematest.Instance(r, jsontree.FromRaw(tool.InputSchema)); schematest.Compile(t, tool.InputSchema, "").Validate(args.Raw()) == nil {
			calls = append(calls, [2]string{tool.Name, args.String()})
		}
	}
	request, _ := json.Marshal(calls)
	var results []string
	if err := json.Unmarshal([]byte(process{dir: dir, stdin: string(request)}.run(t, "go", "run", ".")), &results); err != nil || len(results) < 2*tools {
		t.Fatalf("%d results, and the error %v", len(results), err)
	}
	for i, result := range results {
		err := schematest.Compile(t, doc.Tools[calls[i][0]].OutputSchema, "").Validate([]byte(result))
		if err != nil || !jsontree.Equal(jsontree.FromRaw([]byte(result)), jsontree.FromRaw([]byte(calls[i][1]))) {
			t.Fatalf("tool %s gives\n%s\nfor\n%s\n%v", calls[i][0], result, calls[i][1], err)
		}
	}
}
