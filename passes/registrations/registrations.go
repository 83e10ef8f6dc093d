// Package registrations defines the pass that finds the tools, agents and graphs
// that code registers with a framework.
package registrations

import (
	"go/ast"
	"maps"
	"reflect"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/framework"
	"github.com/toolvet/toolvet/internal/gosrc/source"
	"github.com/toolvet/toolvet/internal/gosrc/typeinfo"
	"github.com/toolvet/toolvet/internal/marker"
	"github.com/toolvet/toolvet/passes/directives"
	"github.com/toolvet/toolvet/passes/typenotes"
)

// Analyzer evaluates the code that touches a framework. It reports nothing.
var Analyzer = &analysis.Analyzer{
	Name:       "registrations",
	Doc:        "find what is registered with a framework, for other passes",
	Run:        run,
	Requires:   []*analysis.Analyzer{directives.Analyzer, typenotes.Analyzer},
	FactTypes:  []analysis.Fact{new(library)},
	ResultType: reflect.TypeFor[[]*entry.Entry](),
}

// A library is what an importer needs to follow calls into a package. It hands
// on what it uses of its own imports, whose facts go vet would drop.
type library struct {
	Funcs    []*eval.Func // the wrappers and helpers
	Versions []version    // of the frameworks that it imports, directly or not
	Reaches  bool         // it imports a framework's API, directly or not
}

type version struct{ Module, Version string }

func (*library) AFact()         {}
func (*library) String() string { return "library" }

func run(pass *analysis.Pass) (any, error) {
	var entries []*entry.Entry
	if source.Module(pass) == "" {
		return entries, nil
	}
	own := &library{Reaches: framework.IsAPI(pass.Pkg.Path())}
	versions := make(map[string]string)
	var imports [][]*eval.Func
	for _, pkg := range pass.Pkg.Imports() {
		if imported := new(library); pass.ImportPackageFact(pkg, imported) {
			own.Reaches, imports = own.Reaches || imported.Reaches, append(imports, imported.Funcs)
			for _, v := range imported.Versions {
				versions[v.Module] = v.Version
			}
		}
	}
	wrappers := pass.ResultOf[directives.Analyzer].(*marker.Package).Wrappers
	owner := framework.Owner(pass.Pkg.Path())
	if owner != "" {
		versions[owner] = pass.Module.Version
	}

	switch {
	case source.Local(pass) && !framework.Described(pass.Pkg.Path()) || owner == "" && own.Reaches || len(wrappers) > 0:
		index := pass.ResultOf[typenotes.Analyzer].(*typeinfo.Index)
		env := framework.NewEnv(pass.Pkg, source.Module(pass), index, versions)
		program := eval.NewProgram(pass, &env.Model, imports, wrappers)
		entries = read(env, program.Events())
		if pass.Pkg.Name() != "main" {
			own.Funcs = program.Exports()
		}
	case hasPointerHelper(pass):
		own.Funcs = eval.NewProgram(pass, new(eval.Model), nil, nil).PointerHelpers()
	}

	for _, module := range slices.Sorted(maps.Keys(versions)) {
		own.Versions = append(own.Versions, version{module, versions[module]})
	}
	if own.Funcs != nil || own.Versions != nil {
		pass.ExportPackageFact(own)
	}
	return entries, nil
}

func hasPointerHelper(pass *analysis.Pass) bool {
	return slices.ContainsFunc(pass.Files, func(file *ast.File) bool {
		return slices.ContainsFunc(file.Decls, func(decl ast.Decl) bool {
			fn, ok := decl.(*ast.FuncDecl)
			return ok && eval.IsPointerHelper(fn)
		})
	})
}

// read turns events into entries, less those that a fuller account in this package replaces.
func read(env *framework.Env, events []*eval.Event) []*entry.Entry {
	replaced := make(map[string]bool)
	for _, event := range events {
		for _, key := range event.Replaces {
			replaced[key] = true
		}
	}
	var entries []*entry.Entry
	raised := make(map[string]bool)
	byEvent := make(map[*eval.Event]*entry.Entry)
	for _, event := range events {
		if replaced[event.Key] {
			continue
		}
		if e := env.Read(event); e != nil {
			e.Earlier, byEvent[event] = byEvent[event.Earlier], e
			entries = append(entries, e)
			for _, condition := range e.Raises {
				raised[condition] = true
			}
		}
	}
	for _, e := range entries { // the merge does this for the whole program, but too late for the checks
		entry.Settle(&e.Entry, e.Doubts, raised)
	}
	return entries
}
