// Package registry makes marked functions callable with JSON.
//
// toolvet gen writes a file that registers a package's marked functions in
// [Default] when the package is imported. For each type with marked methods it
// writes a function that binds them to a value, in any registry.
package registry

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"sync"
	"sync/atomic"

	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/manifest"
	"github.com/toolvet/toolvet/registry/internal/union"
)

// A Binding ties an entry of the document to a function. It is for generated code to fill in.
type Binding struct {
	// Kind is agent, tool, graph, prompt, resource or template.
	Kind string
	// Name is the entry's name, or else its URI or template.
	Name string
	// Func is the function, or a method value.
	Func any
	// Params names the property of each parameter but the context. If it is nil, the one parameter is the whole object.
	Params []string
	// Results names the property of each result but the error, if there are several.
	Results []string
	// Input is the type to decode into, if the parameter is an interface.
	Input reflect.Type
	// Entry is the JSON of a [manifest.Entry].
	Entry string
	// Unions lists those among the types of the parameters and results.
	Unions []Union
}

// A Union ties an interface to the types that JSON can put in it. It is for generated code to fill in.
type Union struct {
	// Interface is the type with the union directive.
	Interface reflect.Type
	// Key names the property that tells the variants apart.
	Key string
	// Variants has the type for each value of that property.
	Variants map[string]reflect.Type
}

const (
	kindAgent    = "agent"
	kindTool     = "tool"
	kindGraph    = "graph"
	kindPrompt   = "prompt"
	kindResource = "resource"
	kindTemplate = "template"
)

type key struct{ kind, name string }

// A Registry holds agents, tools, graphs, prompts and resources. Its zero value is empty, and it is safe for concurrent use.
type Registry struct {
	mu         sync.RWMutex
	functions  map[key]*function
	aliases    map[key]*function
	middleware []func(Handler) Handler
	chain      Handler                 // all of middleware, once it has been put together
	maxResult  int                     // 0 for the default
	unions     *union.Codec            // those of all functions, once they have been needed
	running    atomic.Pointer[callSet] // shared with its copies
}

// Default holds the marked functions of every package that the program imports.
var Default = New()

// New returns an empty registry.
func New() *Registry { return new(Registry) }

// Register adds all of the bindings, or, if one is malformed or its name is taken, none.
// Schemas are compiled on first use.
func (r *Registry) Register(bindings ...Binding) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	added := new(Registry)
	for _, b := range bindings {
		f, err := newFunction(b)
		if err != nil {
			return fmt.Errorf("registry: %s %q: %w; run toolvet gen again", b.Kind, b.Name, err)
		}
		for _, name := range append([]string{b.Name}, f.aliases...) {
			if first := cmp.Or(r.find(b.Kind, name), added.find(b.Kind, name)); first != nil {
				return fmt.Errorf("registry: %s %q of %s is already registered, by %s; rename one, or use a registry for each",
					b.Kind, name, f.origin(), first.origin())
			}
		}
		added.add(b.Kind, f)
	}
	for k, f := range added.functions {
		r.add(k.kind, f)
	}
	return nil
}

// add and find need the lock to be held, unless the registry is not yet shared.
func (r *Registry) add(kind string, f *function) {
	if r.functions == nil {
		r.functions, r.aliases = make(map[key]*function), make(map[key]*function)
	}
	r.functions[key{kind, f.Name}], r.unions = f, nil
	for _, alias := range f.aliases {
		r.aliases[key{kind, alias}] = f
	}
}

func (r *Registry) find(kind, name string) *function {
	return cmp.Or(r.functions[key{kind, name}], r.aliases[key{kind, name}])
}

// A Definition is an agent, a tool, a prompt or a resource, which can be called. Changing one does not change the registry.
type Definition struct {
	manifest.Entry

	// Func is the Go function.
	Func any

	function *function
	registry *Registry // whose middleware and limit apply

	// The rest is the state of one call.
	prepared *preparedArguments
	refusal  error
	blobs    *blobWatch
}

func (r *Registry) definition(f *function) Definition {
	return Definition{Entry: f.entry(), Func: f.Func, function: f, registry: r}
}

// entry returns a copy of the function's entry that shares no memory with another.
func (f *function) entry() (e manifest.Entry) {
	_ = json.Unmarshal([]byte(f.Entry), &e) // Register has checked its syntax, and a key of the wrong type is left empty
	if string(e.OutputSchema) == "null" {
		e.OutputSchema = nil
	}
	return e
}

func (f *function) origin() string {
	source := f.entry().Source
	return source.Package + "." + source.Function
}

// all returns the definitions of one kind, from one package or from all.
func (r *Registry) all(kind string, pkgPath *string) map[string]Definition {
	r.mu.RLock()
	defer r.mu.RUnlock()
	definitions := make(map[string]Definition)
	for k, f := range r.functions {
		if k.kind != kind {
			continue
		}
		if d := r.definition(f); pkgPath == nil || d.Source.Package == *pkgPath {
			definitions[k.name] = d
		}
	}
	return definitions
}

func (r *Registry) one(kind, name string) (Definition, bool) {
	r.mu.RLock()
	f := r.find(kind, name)
	r.mu.RUnlock()
	if f == nil {
		return Definition{}, false
	}
	return r.definition(f), true
}

// Agents returns the agents, by name.
func (r *Registry) Agents() map[string]Definition { return r.all(kindAgent, nil) }

// Tools returns the tools, by name.
func (r *Registry) Tools() map[string]Definition { return r.all(kindTool, nil) }

// AgentSchema returns the agent of the given name or alias, with its schemas, and whether there is one.
func (r *Registry) AgentSchema(name string) (Definition, bool) { return r.one(kindAgent, name) }

// ToolSchema returns the tool of the given name or alias, with its schemas, and whether there is one.
func (r *Registry) ToolSchema(name string) (Definition, bool) { return r.one(kindTool, name) }

// DiscoverAgents returns the agents of the package with the given import path, by name.
func (r *Registry) DiscoverAgents(pkgPath string) map[string]Definition {
	return r.all(kindAgent, &pkgPath)
}

// DiscoverTools returns the tools of the package with the given import path, by name.
func (r *Registry) DiscoverTools(pkgPath string) map[string]Definition {
	return r.all(kindTool, &pkgPath)
}

// Export returns the document of all that is registered.
func (r *Registry) Export() *manifest.Document {
	entries := func(kind string) map[string]*manifest.Entry {
		result := make(map[string]*manifest.Entry)
		for name, d := range r.all(kind, nil) {
			result[name] = &d.Entry
		}
		return result
	}
	doc := &manifest.Document{Version: manifest.Version}
	for _, section := range kinds.Sections {
		if own := entries(string(section.Kind)); len(own) > 0 || section.Kind.IsCallable() {
			*section.In(doc) = own
		}
	}
	return doc
}

// ExportJSON returns the bytes that toolvet export -indent writes for what is registered.
func (r *Registry) ExportJSON(indent int) ([]byte, error) { return r.Export().Marshal(indent) }

// Agents calls [Registry.Agents] on [Default].
func Agents() map[string]Definition { return Default.Agents() }

// Tools calls [Registry.Tools] on [Default].
func Tools() map[string]Definition { return Default.Tools() }

// AgentSchema calls [Registry.AgentSchema] on [Default].
func AgentSchema(name string) (Definition, bool) { return Default.AgentSchema(name) }

// ToolSchema calls [Registry.ToolSchema] on [Default].
func ToolSchema(name string) (Definition, bool) { return Default.ToolSchema(name) }

// DiscoverAgents calls [Registry.DiscoverAgents] on [Default].
func DiscoverAgents(pkgPath string) map[string]Definition { return Default.DiscoverAgents(pkgPath) }

// DiscoverTools calls [Registry.DiscoverTools] on [Default].
func DiscoverTools(pkgPath string) map[string]Definition { return Default.DiscoverTools(pkgPath) }

// Export calls [Registry.Export] on [Default].
func Export() *manifest.Document { return Default.Export() }

// ExportJSON calls [Registry.ExportJSON] on [Default].
func ExportJSON(indent int) ([]byte, error) { return Default.ExportJSON(indent) }
