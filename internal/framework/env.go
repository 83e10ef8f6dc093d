package framework

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"
	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/bounds"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/eval/library"
	"github.com/toolvet/toolvet/internal/eval/lower"
	"github.com/toolvet/toolvet/internal/gosrc/typeinfo"
	"github.com/toolvet/toolvet/internal/handling"
	"github.com/toolvet/toolvet/internal/jsontree"
	"github.com/toolvet/toolvet/internal/marker"
	"github.com/toolvet/toolvet/internal/summary"
)

// Input is what is known of one package and of all that it imports.
type Input struct {
	Package *types.Package
	Module  string
	Index   *typeinfo.Index
	// Units holds the code, imports first. The last is the package's own.
	Units []*ir.Unit
	// Versions has the version of each module that [Owner] names.
	Versions map[string]string
	// Conversions lists those that its imports have found.
	Conversions []Conversion
	// Wrappers has the functions with a register directive, by ID.
	Wrappers map[string]*marker.Wrapper
	// Wire lists the places at which the program writes tools in a provider's own JSON.
	Wire []Wire
	// Open lists the functions of its imports that leave a definition to their callers.
	Open []Open
	// SkipHandlers says that nobody will see findings about the package.
	SkipHandlers bool

	// Focus, unless it is nil, has the IDs of some functions. A definer that uses none of them is not evaluated.
	Focus map[string]bool
	// IsStale, unless it is nil, reports whether the result is no longer wanted. No further root is then evaluated.
	IsStale func() bool
}

// An env is the frameworks as one package sees them.
type env struct {
	Input
	*library.Library
	deriver
	tracker
	handlers
	wireTools

	prints []printCall
	// subcommands holds the cobra commands that the current root has added to others.
	subcommands []eval.Value
	model       *eval.Model
	// fallbacks has, by package, what stands in for each function that has no description of its own.
	fallbacks map[string]eval.Builtin
}

func newEnv(in Input) *env {
	env := &env{Input: in, Library: library.New(), fallbacks: make(map[string]eval.Builtin)}
	env.model = env.Model()
	env.model.Fallback, env.model.Escaping, env.model.Ending = env.fallback, env.escaping, env.ending
	env.model.Made = env.made
	env.model.IsHandler = answersRequests
	env.model.IsDefinition = func(name string) bool { return env.forms[name] != nil || strings.HasSuffix(name, "/jsonschema.Schema") }
	env.initDeriver()
	env.forms, env.accounts, env.unseenServers = make(map[string]*form), make(map[*eval.Origin]int), make(map[eval.Value]*server)
	for _, f := range frameworks {
		if _, used := in.Versions[f.module]; used || f.packages == nil || f.module == googleModule {
			f.install(env)
		}
	}
	env.installWrappers()
	env.installWire()
	env.installURITemplates()
	env.installCobra()
	env.watchEncoding()
	env.watchStdout()
	env.kept, env.paired = make(map[handling.Key]bool), make(map[*eval.Origin]eval.Value)
	env.unsettled = make(map[*handling.Setup]eval.Value)
	return env
}

func (env *env) fallback(id string) eval.Builtin {
	for i := strings.LastIndexByte(id, '/') + 1; i < len(id); i++ {
		if id[i] == '.' && env.fallbacks[id[:i]] != nil {
			return env.fallbacks[id[:i]]
		}
	}
	return library.Fallback(id)
}

// atLeast reports whether a module has the given version or a later one. A version that is not
// known, as in a workspace, is taken for the latest, and a pre-release for the release that it leads to.
func (env *env) atLeast(modulePath, version string) bool {
	have := env.Versions[modulePath]
	if !semver.IsValid(have) || strings.HasPrefix(have, "v0.0.0") {
		return true
	}
	if base, err := module.PseudoVersionBase(have); err == nil && base != "" {
		have = base // a commit has at least what the tag before it has
	}
	return semver.Compare(strings.TrimSuffix(semver.Canonical(have), semver.Prerelease(have)), version) >= 0
}

// defineGoals describes the functions of a package that define or register something. Code that leads to one is always followed.
func (env *env) defineGoals(pkg string, builtins map[string]eval.Builtin) {
	env.Define(pkg, builtins)
	for name := range builtins {
		env.model.Goals = append(env.model.Goals, pkg+"."+name)
	}
}

// declared returns a type that a package with code declares, or nil.
func (env *env) declared(pkg, name string) *ir.Declared {
	for _, unit := range env.Units {
		if unit.Path == pkg {
			list := unit.Content().Types
			if i := slices.IndexFunc(list, func(d ir.Declared) bool { return d.Type.Name == name }); i >= 0 {
				return &list[i]
			}
		}
	}
	return nil
}

// Returned gives the JSON of what a method with no parameters returns, or nil if it needs more than its own code to tell.
func Returned(pass *analysis.Pass, decl *ast.FuncDecl) (tree *jsontree.Value) {
	// A dependency keeps no other bodies than these, and every driver must agree.
	unit := lower.Unit(pass, lower.Options{Only: func(other *ast.FuncDecl) bool { return other == decl || lower.IsPointerHelper(other) }})
	env := newEnv(Input{Package: pass.Pkg, Units: []*ir.Unit{unit}})
	m := eval.NewProgram(env.model, env.Units, false).Start()
	for _, fn := range unit.Content().Funcs {
		if fn.Pos != decl.Name.Pos() || fn.Code().Results != 1 {
			continue
		}
		m.Run(fn, bounds.Root, nil, func(result eval.Value) {
			if m.Dead() {
				return
			}
			if e := env.Encode(m, fn.Code().Signature.Detail().Results[0], result); e.Complete() {
				tree = e.Tree
			}
		})
	}
	return tree
}

// changesReceiver says of some builtins that they store their arguments in their receiver.
func (env *env) changesReceiver(ids ...string) {
	for _, id := range ids {
		env.model.Changes[id] = summary.Access{Changes: []int{0}, Keeps: true}
	}
}
