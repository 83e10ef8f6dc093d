package track

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"

	"github.com/toolvet/toolvet/internal/discover/marker"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/eval/library"
	"github.com/toolvet/toolvet/internal/eval/summary"
	"github.com/toolvet/toolvet/internal/gosrc/typeinfo"
	"github.com/toolvet/toolvet/internal/handling"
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

// Models is all that this package needs to be told of particular libraries.
type Models struct {
	// Install describes the libraries that a package uses, by calling the methods of its environment.
	Install func(*Env)
	// IsFollowed reports whether a package is a library's whose code is evaluated, and not described.
	IsFollowed func(path string) bool
	// ServerModules has the libraries whose tools go to a server, where code can still edit or remove them.
	ServerModules []string
	// StdioServers has the IDs of the functions and types by which a server is put on standard output.
	StdioServers []string
	// ErrorReaders has the IDs of the functions by which a program's own code may come to see the error that a handler returns.
	ErrorReaders []string
	// IsStateless reports whether a call makes an HTTP handler that keeps no sessions.
	IsStateless func(*eval.Call) bool
	// RefusesClientRequests reports whether a call that serves speaks a revision of MCP in which a server sends no requests.
	RefusesClientRequests func(env *Env, c *eval.Call, onStdio bool) bool
}

// An Env is the environment in which one package is evaluated. A model describes its library by calling its methods.
type Env struct {
	Input
	*library.Library
	deriver
	tracker
	handlers
	wireTools

	models *Models
	prints []printCall
	// subcommands holds the cobra commands that the current root has added to others.
	subcommands []eval.Value
	EvalModel   *eval.Model
	// Fallbacks has, by package, what stands in for each function that has no description of its own.
	Fallbacks map[string]eval.Builtin
}

// NewEnv returns the environment of a package, with the models installed.
func NewEnv(in Input, models *Models) *Env {
	env := &Env{Input: in, models: models, Library: library.New(), Fallbacks: make(map[string]eval.Builtin)}
	env.EvalModel = env.Model()
	env.EvalModel.Fallback, env.EvalModel.Escaping, env.EvalModel.Ending = env.fallback, env.escaping, env.ending
	env.EvalModel.Made = env.made
	env.EvalModel.IsHandler = env.answersRequests
	env.EvalModel.IsDefinition = func(name string) bool { return env.Forms[name] != nil || strings.HasSuffix(name, "/jsonschema.Schema") }
	env.initDeriver()
	env.Forms, env.accounts, env.unseenServers = make(map[string]*Form), make(map[*eval.Origin]int), make(map[eval.Value]*Server)
	models.Install(env)
	env.installWire()
	env.installURITemplates()
	env.installCobra()
	env.watchEncoding()
	env.watchStdout()
	env.kept, env.paired = make(map[handling.Key]bool), make(map[*eval.Origin]eval.Value)
	env.unsettled = make(map[*handling.Setup]eval.Value)
	return env
}

func (env *Env) fallback(id string) eval.Builtin {
	for i := strings.LastIndexByte(id, '/') + 1; i < len(id); i++ {
		if id[i] == '.' && env.Fallbacks[id[:i]] != nil {
			return env.Fallbacks[id[:i]]
		}
	}
	return library.Fallback(id)
}

// AtLeast reports whether a module has the given version or a later one. A version that is not
// known, as in a workspace, is taken for the latest, and a pre-release for the release that it leads to.
func (env *Env) AtLeast(modulePath, version string) bool {
	have := env.Versions[modulePath]
	if !semver.IsValid(have) || strings.HasPrefix(have, "v0.0.0") {
		return true
	}
	if base, err := module.PseudoVersionBase(have); err == nil && base != "" {
		have = base // a commit has at least what the tag before it has
	}
	return semver.Compare(strings.TrimSuffix(semver.Canonical(have), semver.Prerelease(have)), version) >= 0
}

// DefineGoals describes the functions of a package that define or register something. Code that leads to one is always followed.
func (env *Env) DefineGoals(pkg string, builtins map[string]eval.Builtin) {
	env.Define(pkg, builtins)
	for name := range builtins {
		env.EvalModel.Goals = append(env.EvalModel.Goals, pkg+"."+name)
	}
}

// DeclaredType returns a type that a package with code declares, or nil.
func (env *Env) DeclaredType(pkg, name string) *ir.Declared {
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

// ChangesReceiver says of some builtins that they store their arguments in their receiver.
func (env *Env) ChangesReceiver(ids ...string) {
	for _, id := range ids {
		env.EvalModel.Changes[id] = summary.Access{Changes: []int{0}, Keeps: true}
	}
}
