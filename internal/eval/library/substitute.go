package library

import (
	_ "embed"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/eval/lower"
)

//go:embed prelude.go
var preludeSource string

const preludePath = "prelude"

var prelude = sync.OnceValue(func() *ir.Unit {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "prelude.go", preludeSource, parser.SkipObjectResolution)
	if err != nil {
		panic(err) // the file is part of toolvet, and any test finds this
	}
	info := &types.Info{
		Types: make(map[ast.Expr]types.TypeAndValue), Defs: make(map[*ast.Ident]types.Object), Uses: make(map[*ast.Ident]types.Object),
		Instances: make(map[*ast.Ident]types.Instance), Implicits: make(map[ast.Node]types.Object), Selections: make(map[*ast.SelectorExpr]*types.Selection),
	}
	pkg, err := new(types.Config).Check(preludePath, fset, []*ast.File{file}, info)
	if err != nil {
		panic(err)
	}
	unit := lower.Unit(&analysis.Pass{Fset: fset, Files: []*ast.File{file}, Pkg: pkg, TypesInfo: info}, lower.Options{})
	unit.Library = true
	return unit
})

var preludeName = strings.NewReplacer(
	"golang.org/x/exp/maps.Keys", "expmaps_Keys", "golang.org/x/exp/maps.Values", "expmaps_Values", "golang.org/x/exp/", "",
	"bytes.Buffer.", "strings_Builder_", "sync/atomic.", "atomic_", "net/url.", "url_", preludePath+".", "", ".", "_",
)

// substitute returns the prelude's twin of a function, or nil.
func substitute(id string) *ir.Func {
	name := preludeName.Replace(id)
	if !strings.Contains(preludeSource, "func "+name) { // most programs are spared the type checker
		return nil
	}
	return prelude().Func(preludePath + "." + name)
}
