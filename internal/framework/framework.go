// Package framework describes the libraries that register tools: which calls and
// literals define one, and what the library then serves. Each has a file of its own.
package framework

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/gosrc/typeinfo"
	"github.com/toolvet/toolvet/internal/gosrc/typeref"
	"github.com/toolvet/toolvet/internal/schema"
)

// A framework is one library.
type framework struct {
	module   string   // less any major version
	packages []string // importing one of these means that a package may define tools
	install  func(*Env)
}

var frameworks = []framework{goSDK, mcpGo, genkit, eino, fantasy, anthropic, schemaLibraries, invopopLibrary, einoFork}

// ownRegistry serves tools that markers have already declared.
const ownRegistry = "github.com/toolvet/toolvet/registry"

// IsAPI reports whether a package is one through which tools are defined.
func IsAPI(path string) bool {
	return slices.ContainsFunc(frameworks, func(f framework) bool { return slices.Contains(f.packages, path) })
}

// Described reports whether a package is known by its description here even when it is the user's own,
// as it is in a checkout of the framework.
func Described(path string) bool { return IsAPI(path) || Owner(path) == ownRegistry }

// Owner returns the module of the framework that a package is part of, or "".
// The code of such a package is known by its description here, and is not read.
func Owner(path string) string {
	for _, f := range frameworks {
		if path == f.module || strings.HasPrefix(path, f.module+"/") {
			return f.module
		}
	}
	if strings.HasPrefix(path+"/", ownRegistry+"/") {
		return ownRegistry
	}
	return ""
}

// An Env is the frameworks as one package sees them.
type Env struct {
	Model eval.Model

	options  schema.Options
	versions map[string]string
	readers  map[string]func(*reader, eval.Value) // by tracked type
}

// NewEnv describes the frameworks to the evaluator. Versions gives the version of each module that [Owner] names.
func NewEnv(pkg *types.Package, module string, index *typeinfo.Index, versions map[string]string) *Env {
	env := &Env{
		options:  schema.Options{Index: index, Package: pkg, Module: module},
		versions: versions,
		readers:  make(map[string]func(*reader, eval.Value)),
	}
	env.Model = eval.Model{
		Builtins: make(map[string]eval.Builtin), Helpers: make(map[string]eval.Builtin),
		Tracked: make(map[string][]string), Wrapped: env.wrapped,
	}
	for _, f := range frameworks {
		env.Model.Modules = append(env.Model.Modules, f.module)
		f.install(env)
	}
	env.readers[wrapperTool], env.readers[wrapperAgent] = readPlain(entry.Tool, wrapperName), readPlain(entry.Agent, wrapperName)
	return env
}

// atLeast reports whether a module has the given version or a later one. A
// version that is not known, as in a workspace, is taken for the latest.
func (env *Env) atLeast(module, version string) bool {
	have := env.versions[module]
	return !semver.IsValid(have) || strings.HasPrefix(have, "v0.0.0") || semver.Compare(have, version) >= 0
}

// define adds builtins for the functions of a package.
func (env *Env) define(pkg string, builtins map[string]eval.Builtin) {
	for name, builtin := range builtins {
		env.Model.Builtins[pkg+"."+name] = builtin
	}
}

// infer derives a schema as a dialect would.
func (env *Env) infer(t types.Type, dialect schema.Dialect, direction schema.Direction) *eval.Schema {
	opts := env.options
	opts.Dialect, opts.Direction = dialect, direction
	result := schema.Of(t, opts)
	return &eval.Schema{Tree: result.Schema, Unresolved: result.Unresolved || result.Schema == nil, Result: result}
}

// derive is [Env.infer] for a call's i'th type argument.
func (env *Env) derive(c *eval.Call, i int, dialect schema.Dialect, direction schema.Direction) *eval.Schema {
	return c.Derive(i, dialect.Traits().Library+" "+direction.String(), func(t types.Type) *eval.Schema { return env.infer(t, dialect, direction) })
}

// plain returns a definition that is made whole by one call. Its type is a name for [readPlain] to go by.
func plain(typeName string, name, description, input, output eval.Value) *eval.Compound {
	return eval.Struct(typeName).With("Name", name).With("Description", description).With("Input", input).With("Output", output)
}

func readPlain(kind entry.Kind, library string) func(*reader, eval.Value) {
	return func(r *reader, v eval.Value) {
		r.start(kind, library, v)
		r.Description = r.text("description", eval.Field(v, "Description"))
		r.input(eval.Field(v, "Input"))
		r.output(eval.Field(v, "Output"))
	}
}

func withoutError(v eval.Value) eval.Value { return &eval.Tuple{Elems: []eval.Value{v, eval.Nil{}}} }

// The frameworks of a function with a register directive.
const (
	wrapperName  = "register"
	wrapperTool  = "register tool"
	wrapperAgent = "register agent"
)

func (env *Env) wrapped(c *eval.Call, w *eval.Wrapper) eval.Value {
	var dialect schema.Dialect = schema.Invopop{Library: "invopop/jsonschema", V014: env.atLeast(invopopModule, "v0.14.0"), RequiredByTag: w.RequiredByTag}
	if w.Dialect == "google" {
		dialect = env.google("google/jsonschema-go", "returns an error")
	}
	var description, output eval.Value
	if w.Description >= 0 {
		description = c.Arg(w.Description)
	}
	derive := func(i int, direction schema.Direction) *eval.Schema {
		key := fmt.Sprint(w.Dialect, " ", direction, w.RequiredByTag)
		return c.Derive(i, key, func(t types.Type) *eval.Schema { return env.infer(typeref.Deref(t), dialect, direction) })
	}
	if w.Output >= 0 {
		output = derive(w.Output, schema.Output)
	}
	typeName := wrapperName + " " + w.Kind
	c.Register(typeName, plain(typeName, c.Arg(w.Name), description, derive(w.Input, schema.Input), output), nil, nil)
	return c.Unknown()
}
