// Package framework finds the tools, agents and graphs that code registers with a library.
//
// Each library has a file of its own, which says which calls and literals define
// a tool, and what the library then serves. The rest follows tools to their servers:
//
//   - define.go, serve.go and dead.go choose the functions to evaluate, and root.go sums up what each did.
//   - track.go notes each tool that is registered, or that passes out of sight.
//   - server.go keeps what each server has, and lists it as the real one would.
//   - reader.go turns a value of the evaluator's into an entry.
//   - derive.go derives a schema from a type, as a value that code can go on to change.
package framework

import (
	"iter"
	"slices"
	"strings"
)

// A framework is one library.
type framework struct {
	module   string   // less any major version
	packages []string // importing one of these means that a package may define tools
	// followed lists its packages that only build values. Their code is evaluated, so that each release is read as it is.
	followed []string
	install  func(*Env)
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
var models = &Models{
	Install: install, IsFollowed: Followed, ServerModules: []string{goSDKModule, mcpGoModule, mcpGolangModule},
	StdioServers: []string{goSDKPackage + ".StdioTransport", mcpGoServer + ".ServeStdio", mcpGoServer + ".NewStdioServer"},
	ErrorReaders: errorReaders, IsStateless: isStateless, RefusesClientRequests: refusesClientRequests,
}

// install describes the libraries that a package uses, and its own functions that have a register directive.
func install(env *Env) {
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
