package framework

import (
	"slices"

	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/handling"
)

// This file notes what a server does around the calls of its handlers, so that package handling can do the same.

// A middleware is a [handling.Middleware] whose snapshot has not been taken yet.
type middleware struct {
	function eval.Value
	form     handling.MiddlewareForm
	kind     kinds.Kind
}

// middlewareIn returns each function that a value may be, as middleware.
func middlewareIn(m *eval.Machine, v eval.Value, form handling.MiddlewareForm, kind kinds.Kind) (list []middleware) {
	for _, function := range m.Alternatives(v) {
		if function != none {
			list = append(list, middleware{function, form, kind})
		}
	}
	return list
}

// middlewareInSlice is like [middlewareIn], for each element of a slice.
func middlewareInSlice(m *eval.Machine, slice eval.Value, form handling.MiddlewareForm, kind kinds.Kind) (list []middleware) {
	for _, item := range m.Items(slice).List {
		list = append(list, middlewareIn(m, item.Value, form, kind)...)
	}
	return list
}

// errorReaders are the functions by which a program's own code may come to see the error that a handler returns.
var errorReaders = []string{
	mcpGoServer + ".Hooks.AddOnError", mcpGoServer + ".Hooks.AddOnSuccess", mcpGoServer + ".Hooks.AddAfterCallTool",
	mcpGoServer + ".MCPServer.GetTool", mcpGoServer + ".MCPServer.ListTools", mcpGoServer + ".MCPServer.HandleMessage",
	mcpGoModule + "/client.NewInProcessClient", goSDKPackage + ".NewInMemoryTransports",
}

// aroundHandlers returns what a server does around its handlers, as the machine is now.
func (env *env) aroundHandlers(m *eval.Machine, s *server) *handling.Server {
	around := &handling.Server{
		IsWhole: env.Package.Name() == "main" && !s.isUnseen, Recovers: s.recovers,
		ReadsErrors: slices.ContainsFunc(errorReaders, func(id string) bool { return isUsed(m.Program(), id) }),
	}
	list := s.middleware
	for _, hooks := range s.hooks {
		list = append(middlewareInSlice(m, m.Field(m.Peek(hooks), "OnBeforeCallTool"), handling.Hook, kinds.Tool), list...)
		isSet := func(field string) bool { return m.May(m.IsZeroValue(m.Field(m.Peek(hooks), field)), false) }
		around.ReadsErrors = around.ReadsErrors || slices.ContainsFunc([]string{"OnError", "OnSuccess", "OnAfterCallTool"}, isSet)
	}
	for _, mw := range list {
		around.Middleware = append(around.Middleware, handling.Middleware{Function: env.freeze(mw.function), Form: mw.form, Kind: mw.kind})
	}
	return around
}

// isUsed reports whether any code but a framework's own mentions the given ID.
func isUsed(program *eval.Program, id string) bool {
	return slices.ContainsFunc(program.Users(id), func(fn *ir.Func) bool { return !fn.Unit.Library })
}
