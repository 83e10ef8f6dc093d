package handling

import (
	"slices"

	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/support/bounds"
)

// This file calls a handler as its server would, inside the server's middleware. Middleware may read or validate an
// argument, take a lock, or turn an error into a result. Evaluating it together with the handler shows all of that, so
// no rule needs to recognize it. The handler is passed to the middleware as a builtin, through which the recorder
// learns when control goes from one to the other.

// A Middleware is a function that a server puts between itself and its handlers.
type Middleware struct {
	Function *eval.Snapshot
	Form     MiddlewareForm
	// Kind is the kind of the entries whose handlers it wraps. It is empty for [ForAllMethods].
	Kind kinds.Kind
}

// A MiddlewareForm says how a server calls a [Middleware].
type MiddlewareForm uint8

// The forms of middleware.
const (
	Wrapper       MiddlewareForm = iota // it takes a handler and returns one, as in mcp-go
	Hook                                // it is given a pointer to the request before the handler runs, as in mcp-go
	ForAllMethods                       // it wraps the one function that answers every request, as in go-sdk
)

// methodOf has the MCP method by which a client calls each kind of entry.
var methodOf = map[kinds.Kind]string{
	kinds.Tool: "tools/call", kinds.Prompt: "prompts/get", kinds.Resource: "resources/read", kinds.Template: "resources/read",
	kinds.Completion: "completion/complete",
}

// middleware returns the server's middleware for the handler.
func (h *Handler) middleware() (list []Middleware) {
	for _, mw := range h.Server.Middleware {
		if mw.Form == ForAllMethods || methodOf[mw.Kind] == methodOf[h.Entry.Kind] {
			list = append(list, mw)
		}
	}
	return list
}

// HasMiddleware reports whether the server is seen to wrap the handler.
func (h *Handler) HasMiddleware() bool { return h.middleware() != nil }

// callThroughMiddleware builds the handler's parameters, and calls it through any middleware. It returns the results in
// the form of the handler's own signature. If the arguments cannot be decoded into the parameters, it records an error
// result and ends the path.
func (r *recorder) callThroughMiddleware() eval.Value {
	m := r.m
	handler := m.Thaw(r.Setup.Function)
	if r.isIndirect {
		handler = m.CallBlind(handler)
	}
	parameters, fits := r.parameters()
	if !fits { // the framework refuses the call
		r.record.Outcomes = append(r.record.Outcomes, Outcome{Event: Event{Location: r.Start()}, Kind: ErrorResult})
		m.Exit()
		return eval.Zero{}
	}
	callHandler := func(parameters ...eval.Value) eval.Value {
		defer func(was bool) { r.isInMiddleware = was }(r.isInMiddleware)
		r.isInMiddleware, r.hasEnteredHandler = false, true
		return m.Call(handler, parameters...)
	}
	list := r.middleware()
	if list == nil || r.skipsMiddleware || len(parameters) < 2 || !isRequest(r.Signature.Params[1]) {
		return callHandler(parameters...)
	}
	r.isInMiddleware = true
	defer func() { r.isInMiddleware = false }()
	if list[0].Form == ForAllMethods {
		return r.callThroughMethodHandlers(list, parameters, callHandler)
	}
	next := builtinFunc(func(c *eval.Call) eval.Value { return callHandler(c.Args...) })
	for _, mw := range list {
		if mw.Form == Hook {
			request := m.New(parameters[1])
			m.Call(m.Thaw(mw.Function), parameters[0], r.unknownNonZero(), request)
			parameters[1] = m.Load(request)
		}
	}
	return m.Call(r.wrapped(next, list, Wrapper), parameters...)
}

// builtinFunc returns a function value of the machine's, whose calls run f.
func builtinFunc(f eval.Builtin) eval.Value { return &eval.Native{Data: f} }

// wrapped applies each middleware of the given form to next, and returns the resulting function. The first in the list
// is outermost.
func (r *recorder) wrapped(next eval.Value, list []Middleware, form MiddlewareForm) eval.Value {
	for _, mw := range slices.Backward(list) {
		// Middleware that the program installs only under some setting is applied too. Trying with and without each one
		// would double the work, so only the faults that remain with all of them are found.
		if mw.Form == form {
			next = r.m.Call(r.m.Thaw(mw.Function), next)
		}
	}
	return next
}

// callThroughMethodHandlers calls a handler inside go-sdk's middleware, which sees the request and the result as
// interfaces.
func (r *recorder) callThroughMethodHandlers(list []Middleware, parameters []eval.Value, callHandler func(...eval.Value) eval.Value) eval.Value {
	m, resultType, isTyped := r.m, r.Signature.Results[0], len(r.Signature.Results) == 3
	typedResults := m.New(eval.Zero{})
	next := builtinFunc(func(c *eval.Call) eval.Value {
		if request, isKnown := c.Resolve(c.Arg(2)).(*eval.Interface); !isKnown || !r.sources.holdsWhole(c.MarksOf(request)) && r.Input.Keys != nil {
			r.loseArguments("middleware that replaces the request")
		}
		results := callHandler(append([]eval.Value{c.Arg(0)}, parameters[1:]...)...)
		// A typed handler returns three results, from which the SDK builds the one that middleware sees. Middleware
		// cannot change that in a way that matters here, so give it an unknown one, and keep the handler's own.
		if isTyped {
			c.Store(typedResults, results)
			return eval.Tuple{c.Box(resultType, r.unknownNonZero()), eval.Zero{}}
		}
		return c.Map(results, func(results eval.Value) eval.Value {
			return eval.Tuple{c.Box(resultType, c.Extract(results, 0)), c.Extract(results, 1)}
		})
	})
	request := m.Box(r.Signature.Params[1], parameters[1])
	results := m.Call(r.wrapped(next, list, ForAllMethods), parameters[0], eval.String(methodOf[r.Entry.Kind]), request)
	if !isTyped {
		return eval.Tuple{m.Map(m.Extract(results, 0), func(v eval.Value) eval.Value { return Unboxed(m, v) }), m.Extract(results, 1)}
	}
	return m.Map(m.Load(typedResults), func(own eval.Value) eval.Value {
		if isRefused := own == (eval.Zero{}); isRefused {
			return eval.Tuple{eval.Zero{}, eval.Zero{}, r.unknownNonZero()}
		}
		return own
	})
}

// ContextKeysSetFor returns the keys that the server's middleware for one kind of entry puts into the context.
func (h *Handler) ContextKeysSetFor(kind kinds.Kind) []string {
	r := newRecorder(h, nil, Options{})
	r.program.Observe(r, false, bounds.Handler, func(m *eval.Machine) {
		r.m, r.isInMiddleware = m, true
		r.makeArguments()
		isForKind := func(mw Middleware) bool { return methodOf[mw.Kind] == methodOf[kind] }
		list := slices.DeleteFunc(slices.Clone(h.Server.Middleware), func(mw Middleware) bool { return !isForKind(mw) })
		m.Call(r.wrapped(builtinFunc(func(c *eval.Call) eval.Value { return c.Result() }), list, Wrapper), r.unknownNonZero(), r.unknownNonZero())
	})
	return r.record.ContextKeys
}

// contextMakers are the options by which a transport puts values into the context of every request.
var contextMakers = []string{
	mcpGoServer + ".WithStdioContextFunc", mcpGoServer + ".WithSSEContextFunc", mcpGoServer + ".WithHTTPContextFunc",
	mcpGoServer + ".StdioServer.SetContextFunc",
}

// HasContextMaker reports whether the program mentions one of [contextMakers], and so may put values into a request's
// context other than by middleware.
func (h *Handler) HasContextMaker() bool {
	return slices.ContainsFunc(contextMakers, func(id string) bool { return h.program.Users(id) != nil })
}
