package load

import (
	"bytes"
	"go/ast"
	"go/build"
	"go/parser"
	"go/printer"
	"go/token"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// TestDropBodies finds, on real code, that nothing but function bodies is lost.
func TestDropBodies(t *testing.T) {
	outline := func(name string, src []byte) string {
		file, err := parser.ParseFile(token.NewFileSet(), name, src, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok {
				fn.Body = nil
			}
		}
		var text strings.Builder
		if err := printer.Fprint(&text, token.NewFileSet(), file); err != nil {
			t.Fatal(err)
		}
		return text.String()
	}
	before, after := 0, 0
	for _, pkg := range []string{"go/scanner", "net/http", "reflect", "slices", "text/template/parse"} {
		names, _ := filepath.Glob(filepath.Join(build.Default.GOROOT, "src", pkg, "*.go"))
		for _, name := range names {
			src, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			cut := dropBodies(bytes.Clone(src))
			if before, after = before+len(src), after+len(cut); outline(name, src) != outline(name, cut) {
				t.Errorf("%s has lost more than bodies", name)
			}
		}
	}
	if after*2 >= before {
		t.Errorf("%d bytes became %d; want less than half", before, after)
	}
}

func TestCheckToolchain(t *testing.T) {
	if err := CheckToolchain("go1.999.1 X:experiment"); err == nil || !strings.Contains(err.Error(), "install it again with go1.999") {
		t.Errorf("a newer toolchain gives %v", err)
	}
	if err := CheckToolchain("go1.26.99"); err != nil {
		t.Errorf("a later patch gives %v", err)
	}
}
