package check

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
)

// TestEveryProblemIsWorded fails for a code that no check turns into a finding, or that two do.
func TestEveryProblemIsWorded(t *testing.T) {
	file, err := parser.ParseFile(token.NewFileSet(), "../../../internal/schema/problem/problem.go", nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	names, _ := filepath.Glob("../../*/*.go")
	owners := make(map[string][]string)
	for _, name := range names {
		src, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range regexp.MustCompile(`(?:case |\.\()problem\.(\w+)[:)]`).FindAllSubmatch(src, -1) {
			owners[string(match[1])] = append(owners[string(match[1])], name)
		}
	}
	codes := 0
	for n := range ast.Preorder(file) {
		spec, ok := n.(*ast.TypeSpec)
		if !ok || !spec.Name.IsExported() {
			continue
		}
		if _, isCode := spec.Type.(*ast.StructType); isCode {
			codes++
			if len(slices.Compact(owners[spec.Name.Name])) != 1 {
				t.Errorf("problem.%s is worded in %v, want one file", spec.Name.Name, owners[spec.Name.Name])
			}
		}
	}
	if codes == 0 {
		t.Error("there are no codes")
	}
}
