package typed

import (
	"go/ast"
	"go/parser"
	"go/token"
	"strings"
	"testing"

	"github.com/toolvet/toolvet/internal/output/format"
	"github.com/toolvet/toolvet/manifest"
)

// TestDescriptionsStayText finds that a description cannot end its comment or its literal, and so become code.
// Package e2e compiles and runs what is written.
func TestDescriptionsStayText(t *testing.T) {
	const hostile = "a */ const escaped = 1 /* `\"\nconst escaped = 1"
	schema := `{"type":"object","properties":{"q":{"type":"string","description":"a */ const escaped = 1 /* \nconst escaped = 1"}}}`
	doc := &manifest.Document{Tools: map[string]*manifest.Entry{"search": {Name: "search", Description: hostile, InputSchema: []byte(schema)}}}
	write := func(language string) string {
		var out format.Output
		if err := (Options{}).Write(doc, language, &out); err != nil || !strings.Contains(string(out.Data), "escaped") {
			t.Fatalf("%s: %v %v\n%s", language, err, out.Refusals, out.Data)
		}
		return string(out.Data)
	}
	file, err := parser.ParseFile(token.NewFileSet(), "tools.go", write("go"), 0)
	if err != nil {
		t.Fatal(err)
	}
	for n := range ast.Preorder(file) {
		if name, ok := n.(*ast.Ident); ok && name.Name == "escaped" {
			t.Error("a description has become Go code")
		}
	}
	if code := write("typescript"); strings.Contains(code, "*/ const escaped") {
		t.Errorf("a description has become TypeScript:\n%s", code)
	}
}
