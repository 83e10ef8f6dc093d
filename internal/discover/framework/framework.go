// Package framework has a model of each library through which programs define tools, agents and graphs.
//
// A model says which calls and literals define a tool, and what the library then serves. It does so by giving the
// evaluator builtins: Go functions that stand in for the library's. For example, the builtin for go-sdk's AddTool
// derives the schemas from the handler's types, and hands the tool to [track.Env.Register].
//
// Package track does the rest, which is the same for every library: it follows each tool from its literal to a server.
package framework

import (
	"iter"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/discover/track"
)

// An env is the tracker's environment, with the methods that the models share.
type env struct{ *track.Env }

// Find evaluates the code of a package that defines entries or, in a command, serves them.
func Find(in track.Input) *track.Found { return track.Find(in, models) }

// A framework is one library.
type framework struct {
	module   string   // less any major version
	packages []string // importing one of these means that a package may define tools
	// followed lists its packages that only build values. Their code is evaluated, so that each release is read as it is.
	followed []string
	install  func(*env)
	surface  surface
}

var frameworks []framework

// The list is filled in here because what it installs refers back to it.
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

// install describes the libraries that a package uses, and its own functions that have a register directive.
func install(tracker *track.Env) {
	env := &env{tracker}
	for _, f := range frameworks {
		if _, used := env.Versions[f.module]; used || f.packages == nil || f.module == googleModule {
			f.install(env)
		}
	}
	env.installWrappers()
}

// ownRegistry serves tools that markers have already declared.
const ownRegistry = "github.com/toolvet/toolvet/registry"

// IsAPI reports whether a package is one through which tools are defined.
func IsAPI(path string) bool {
	return slices.ContainsFunc(frameworks, func(f framework) bool { return slices.Contains(f.packages, path) })
}

// Followed reports whether a package is a framework's whose code is evaluated.
func Followed(path string) bool {
	return slices.ContainsFunc(frameworks, func(f framework) bool { return slices.Contains(f.followed, path) })
}

// Described reports whether a package is known by its description here even when it is the user's own,
// as it is in a checkout of the framework.
func Described(path string) bool { return IsAPI(path) || Followed(path) || Owner(path) == ownRegistry }

// Owner returns the module of the framework that a package is part of, or "".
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

var textPackages = []string{"bytes", "errors", "fmt", "reflect", "regexp", "slices", "sort", "strconv", "strings", "unicode", "unicode/utf8"}

// IsSmallHelper reports whether a dependency, of the given size in bytes, is one that only works on text, as heredoc does.
// The code of such a package is evaluated.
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
