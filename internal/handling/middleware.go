package handling

import (
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
)

// interceptors are the functions and types by which code comes between a server and all its handlers.
var interceptors = []string{
	"github.com/mark3labs/mcp-go/server.WithToolHandlerMiddleware",
	"github.com/mark3labs/mcp-go/server.ToolHandlerMiddleware",
	"github.com/mark3labs/mcp-go/server.MCPServer.Use",
	"github.com/mark3labs/mcp-go/server.Hooks.AddBeforeCallTool",
	"github.com/mark3labs/mcp-go/server.Hooks.AddAfterCallTool",
	"github.com/modelcontextprotocol/go-sdk/mcp.Server.AddReceivingMiddleware",
	"github.com/modelcontextprotocol/go-sdk/mcp.Middleware",
	"github.com/modelcontextprotocol/go-sdk/mcp.MethodHandler",
}

// middleware is what a program's middleware may do for its handlers.
type middleware struct {
	// keys has the arguments that it may read or supply, so that a handler need not.
	keys map[string]bool
	// convertsErrors says that it makes results that are errors, and locks that it may run one call at a time.
	convertsErrors, locks bool
	// writtenElsewhere searches the files of the packages that may import this one, and add middleware of their own.
	writtenElsewhere func(rare, other *regexp.Regexp) bool
}

var (
	// declaresMiddleware matches, for each framework that has middleware, the source of some.
	// A pattern that starts with fixed text is searched for many times quicker, which is why mcp-go has two.
	declaresMiddleware = map[string][]*regexp.Regexp{
		"mcp-go": {regexp.MustCompile(`ToolHandler(Middleware|Func\) \w*\.?ToolHandlerFunc)`), regexp.MustCompile(`AddBeforeCallTool`)},
		"go-sdk": {regexp.MustCompile(`\bMethodHandler\b`)},
	}
	makesErrorResult = regexp.MustCompile(`NewToolResultError|IsError\b[:=] |\.SetError\(`)
	touchesArguments = newPattern(`^(Raw)?Arguments$|^(Get|Require|Bind)(Raw)?(Arguments|String|Int|Float|Bool)|^Parse(String|Int|Float|Bool|Argument)`)
)

// hasMiddlewareElsewhere reports whether a file outside the program has middleware for the tool's framework, and some text.
func (s *subject) hasMiddlewareElsewhere(text *regexp.Regexp) bool {
	return slices.ContainsFunc(declaresMiddleware[s.tool.Source.Framework], func(declares *regexp.Regexp) bool {
		return s.middleware.writtenElsewhere(declares, text)
	})
}

func (s *subject) mayBeReadElsewhere(key string) bool {
	return s.hasMiddlewareElsewhere(regexp.MustCompile(`"` + regexp.QuoteMeta(key) + `[",]`))
}

func (s *subject) mayHaveErrorsConverted() bool {
	return s.middleware.convertsErrors || s.hasMiddlewareElsewhere(makesErrorResult)
}

func readMiddleware(program *eval.Program, writtenElsewhere func(rare, other *regexp.Regexp) bool) *middleware {
	mw := &middleware{keys: make(map[string]bool), writtenElsewhere: writtenElsewhere}
	for _, id := range interceptors {
		for _, user := range program.Users(id) {
			// A function that only installs middleware may declare the tools too, whose words are not the middleware's.
			for _, part := range middlewareIn(program, user) {
				search := &middlewareSearch{middleware: mw, program: program, seen: make(map[*ir.Func]bool)}
				search.visit(part)
				for _, word := range search.words {
					mw.keys[word] = mw.keys[word] || search.touchesArguments
				}
			}
		}
	}
	return mw
}

// A middlewareSearch goes through one piece of middleware, and all that it calls.
type middlewareSearch struct {
	*middleware
	program *eval.Program
	seen    map[*ir.Func]bool
	// words has its strings and the JSON names in its structs, less the words of its messages.
	words            []string
	touchesArguments bool
}

func (s *middlewareSearch) visit(n *ir.Node) {
	if n == nil {
		return
	}
	s.convertsErrors = s.convertsErrors || makesErrorResultAt(n)
	switch n.Op {
	case ir.OpString:
		s.words = append(s.words, n.Text)
	case ir.OpField:
		s.touchesArguments = s.touchesArguments || touchesArguments.MatchString(n.Text)
		if field := n.Type.Field(n.Text); field != nil && s.isUserType(n.Type) {
			name, _, _ := strings.Cut(reflect.StructTag(field.Tag).Get("json"), ",")
			s.words = append(s.words, name)
		}
	case ir.OpClosure:
		s.visit(n.Func.Code().Body)
	case ir.OpCall:
		if id := n.Args[0].Text; isLog(id) || makesError.MatchString(id) {
			s.visitReads(n.Args[1:])
			return
		}
	case ir.OpFunc, ir.OpGlobal:
		s.visitMention(n.Text)
	case ir.OpUnknown:
		s.locks = s.locks || strings.Contains(n.Text, "channel")
	default:
	}
	for _, arg := range n.Args {
		s.visit(arg)
	}
}

// visitReads goes through the operands of a message. Its own words are no keys, but it may read an argument to show it.
func (s *middlewareSearch) visitReads(operands []*ir.Node) {
	for _, n := range operands {
		switch {
		case n == nil:
		case n.Op == ir.OpCall, n.Op == ir.OpLookup, n.Op == ir.OpField:
			s.visit(n)
		default:
			s.visitReads(n.Args)
		}
	}
}

func (s *middlewareSearch) visitMention(id string) {
	name := ir.LastName(id)
	s.touchesArguments = s.touchesArguments || touchesArguments.MatchString(name)
	s.locks = s.locks || locks.MatchString(id)
	if fn := s.program.Func(id); fn != nil && !fn.Unit.Library && !s.seen[fn] {
		s.seen[fn] = true
		s.visit(fn.Code().Body)
	}
}

func (s *middlewareSearch) isUserType(t *ir.Type) bool {
	return t.Name == "" || s.program.Has(t.Package) && !s.program.Unit(t.Package).Library
}

// middlewareIn returns the parts of a function that are middleware: all of it if it returns some, and else what it hands to an interceptor.
func middlewareIn(program *eval.Program, fn *ir.Func) (parts []*ir.Node) {
	if fn.Unit.Library {
		return nil
	}
	if signature := fn.Code().Signature; signature != nil {
		if slices.ContainsFunc(signature.Detail().Results, func(t *ir.Type) bool { return slices.Contains(interceptors, t.QualifiedName()) }) {
			return []*ir.Node{fn.Code().Body}
		}
	}
	for n := range fn.Code().Body.Preorder() {
		if n.Op == ir.OpCall && n.Args[0].Op == ir.OpFunc && slices.Contains(interceptors, n.Args[0].Text) {
			parts = append(parts, n.Args[1:]...)
		}
		// Middleware may reach the call by way of a variable.
		isLiteral := n.Op == ir.OpClosure && wrapsHandler(n.Func.Code().Signature)
		isDeclared := n.Op == ir.OpFunc && program.Func(n.Text) != nil && wrapsHandler(n.Type)
		if isLiteral || isDeclared {
			parts = append(parts, n)
		}
	}
	return parts
}

func wrapsHandler(t *ir.Type) bool {
	d := t.Detail()
	return len(d.Params) == 1 && len(d.Results) == 1 && d.Params[0].Kind == ir.Signature && d.Params[0].ID() == d.Results[0].ID()
}
