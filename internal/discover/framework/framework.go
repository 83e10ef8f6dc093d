// Package framework has a model of each library through which programs define tools, agents and graphs.
//
// A model says which calls and literals define a tool, and what the library then serves. It does so by giving the
// evaluator builtins: Go functions that stand in for the library's. For example, the builtin for go-sdk's AddTool
// derives the schemas from the handler's types, and hands the tool to [track.Env.Register].
//
// Package track does the rest, which is the same for every library: it follows each tool from its literal to a server.
// Its documentation defines the terms that are used here, such as goal, form, sighting and view.
//
// Most files hold the model of one library, and fantasy.go is a short one to read first. The others are:
//
//   - framework.go lists the libraries, and says which one a package belongs to. unread.go lists those with no model.
//   - sent.go has what the models of libraries without a server share.
//   - wrapper.go makes builtins for the program's own functions that have a register directive.
//   - wireshape.go finds the tools that a program writes in a provider's JSON, with no SDK.
//   - surface.go reports the use of a part of a library that its model does not know.
//   - revision.go decides whether a server speaks revision 2026-07-28 of MCP.
//   - speller.go evaluates single methods, such as MarshalText, for the typenotes pass.
package framework

import (
	"iter"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/discover/track"
)

// An env is a [track.Env], extended with the methods of the models.
type env struct{ *track.Env }

// Find evaluates the code of a package that defines entries or, in a command, serves them.
func Find(in track.Input) *track.Found { return track.Find(in, models) }

// A framework describes one library: how to recognize its packages, and how to install its model.
type framework struct {
	// module is the library's module path, without any major version suffix.
	module string
	// packages lists the packages through which tools are defined, so that an importer of one may define some. If it is
	// nil, the model is installed whether or not the module is imported.
	packages []string
	// followed lists the packages that only build values. Their code is evaluated in place of builtins, so that each
	// release is read as it is.
	followed []string
	// install adds the library's builtins, forms and encoders to an environment.
	install func(*env)
	// surface names the types by which surface.go recognizes a part of the library that the model lacks.
	surface surface
}

// frameworks lists every library that has a model.
var frameworks []framework

// init fills in frameworks. An initializer would be a cycle, since some install functions refer back to the variable.
func init() {
	frameworks = []framework{
		goSDK, mcpGo, genkit, eino, fantasy, anthropic, googleLibrary, invopopLibrary, einoFork,
		openAI, goOpenAI, genAI, bedrock, ollama, langChain, mcpGolang, adk,
	}
}

// models hands the descriptions of all the libraries to package track.
var models = &track.Models{
	Install: install, IsFollowed: Followed, ServerModules: []string{goSDKModule, mcpGoModule, mcpGolangModule},
	StdioServers: []string{goSDKPackage + ".StdioTransport", mcpGoServer + ".ServeStdio", mcpGoServer + ".NewStdioServer"},
	ErrorReaders: errorReaders, IsStateless: isStateless, RefusesClientRequests: refusesClientRequests,
}

// install adds the models of the libraries that a package imports, and builtins for the functions that have a register
// directive. The models of the schema libraries are always added.
func install(tracker *track.Env) {
	env := &env{tracker}
	for _, f := range frameworks {
		if _, used := env.Versions[f.module]; used || f.packages == nil || f.module == googleModule {
			f.install(env)
		}
	}
	env.installWrappers()
}

// ownRegistry is toolvet's own registry package. It only serves tools that directives have declared already.
const ownRegistry = "github.com/toolvet/toolvet/registry"

// IsAPI reports whether a package is one through which tools are defined.
func IsAPI(path string) bool {
	return slices.ContainsFunc(frameworks, func(f framework) bool { return slices.Contains(f.packages, path) })
}

// Followed reports whether a package is a framework's whose code is evaluated.
func Followed(path string) bool {
	return slices.ContainsFunc(frameworks, func(f framework) bool { return slices.Contains(f.followed, path) })
}

// Described reports whether a package is to be treated as a framework's even when it is the user's own, as it is in a
// checkout of that framework. Its code is then not searched for entries.
func Described(path string) bool { return IsAPI(path) || Followed(path) || Owner(path) == ownRegistry }

// Owner returns the module path, without a major version, of the framework that a package is part of, or "". toolvet's
// own registry counts as a framework here.
func Owner(path string) string {
	isUnder := func(root string) bool {
		return strings.HasPrefix(path, root) && (len(path) == len(root) || path[len(root)] == '/')
	}
	for _, f := range frameworks {
		if isUnder(f.module) {
			return f.module
		}
	}
	if isUnder(ownRegistry) {
		return ownRegistry
	}
	return ""
}

// textPackages lists the only packages that a small helper may import. See [IsSmallHelper].
var textPackages = []string{"bytes", "errors", "fmt", "reflect", "regexp", "slices", "sort", "strconv", "strings", "unicode", "unicode/utf8"}

// IsSmallHelper reports whether a dependency is a small package that only works on text, as heredoc does. It goes by
// the size of the package's source, in bytes, and by its imports. The code of such a package is evaluated.
func IsSmallHelper(size int, imports iter.Seq[string]) bool {
	const maxSize = 16 << 10
	count := 0
	for path := range imports {
		count++
		if !slices.Contains(textPackages, path) {
			return false
		}
	}
	return size <= maxSize && count > 0
}

// errorReaders are the functions by which a program's own code may come to see the error that a handler returns.
var errorReaders = []string{
	mcpGoServer + ".Hooks.AddOnError", mcpGoServer + ".Hooks.AddOnSuccess", mcpGoServer + ".Hooks.AddAfterCallTool",
	mcpGoServer + ".MCPServer.GetTool", mcpGoServer + ".MCPServer.ListTools", mcpGoServer + ".MCPServer.HandleMessage",
	mcpGoModule + "/client.NewInProcessClient", goSDKPackage + ".NewInMemoryTransports",
}
