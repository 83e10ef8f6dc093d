package track

import (
	"slices"

	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/handling"
)

// This file notes what a server does around the calls of its handlers, so that package handling can do the same.

// A Middleware is a [handling.Middleware] whose snapshot has not been taken yet.
type Middleware struct {
	// function, form and kind become the fields of the same names in [handling.Middleware].
	function eval.Value
	form     handling.MiddlewareForm
	kind     kinds.Kind
}

// MiddlewareIn returns a [Middleware] of the given form and kind for each value other than nil that v may be.
func MiddlewareIn(m *eval.Machine, v eval.Value, form handling.MiddlewareForm, kind kinds.Kind) (list []Middleware) {
	for _, function := range m.Alternatives(v) {
		if function != None {
			list = append(list, Middleware{function, form, kind})
		}
	}
	return list
}

// MiddlewareInSlice is like [MiddlewareIn], for each element of a slice.
func MiddlewareInSlice(m *eval.Machine, slice eval.Value, form handling.MiddlewareForm, kind kinds.Kind) (list []Middleware) {
	for _, item := range m.Items(slice).List {
		list = append(list, MiddlewareIn(m, item.Value, form, kind)...)
	}
	return list
}

// aroundHandlers returns what a server does around its handlers, with snapshots of its middleware. mcp-go's
// OnBeforeCallTool hooks come first in the list. The caller must have called refreshFreezer.
func (env *Env) aroundHandlers(m *eval.Machine, s *Server) *handling.Server {
	around := &handling.Server{
		HasAllMiddleware: env.Package.Name() == "main" && !s.IsUnseen, Recovers: s.Recovers,
		ReadsErrors: slices.ContainsFunc(env.models.ErrorReaders, func(id string) bool { return IsUsed(m.Program(), id) }),
	}
	list := s.Middleware
	for _, hooks := range s.Hooks {
		list = append(MiddlewareInSlice(m, m.Field(m.Peek(hooks), "OnBeforeCallTool"), handling.Hook, kinds.Tool), list...)
		isSet := func(field string) bool { return m.May(m.IsZeroValue(m.Field(m.Peek(hooks), field)), false) }
		around.ReadsErrors = around.ReadsErrors || slices.ContainsFunc([]string{"OnError", "OnSuccess", "OnAfterCallTool"}, isSet)
	}
	for _, mw := range list {
		around.Middleware = append(around.Middleware, handling.Middleware{Function: env.freeze(mw.function), Form: mw.form, Kind: mw.kind})
	}
	return around
}

// IsUsed reports whether any code but a framework's own mentions the given ID.
func IsUsed(program *eval.Program, id string) bool {
	return slices.ContainsFunc(program.Users(id), func(fn *ir.Func) bool { return !fn.Unit.Library })
}
