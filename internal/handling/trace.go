package handling

import (
	"go/token"
	"slices"

	"github.com/toolvet/toolvet/internal/bounds"
	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/jsontree"
)

// A Tracer calls the handlers of one program.
type Tracer struct {
	program *eval.Program
	// locate gives a site its place and its nearest position.
	locate func(eval.Site, *eval.Stack) entry.Spot

	// printing and mutating have the functions that may lead to each kind of effect.
	printing, mutating map[string]bool
	middlewareWords    map[string]bool
	// guarded has the bare assertions that a test in their own function has been seen to protect. Many tools share a helper.
	guarded map[codePlace]bool
}

// NewTracer returns a tracer for a program.
func NewTracer(program *eval.Program, locate func(eval.Site, *eval.Stack) entry.Spot) *Tracer {
	return &Tracer{
		program: program, locate: locate, middlewareWords: middlewareWords(program), guarded: make(map[codePlace]bool),
		printing: program.Reaching(append(slices.Clip(plainPrints), StdoutID)), mutating: program.Reaching(mutationIDs),
	}
}

// A subject is one tool with its handler.
type subject struct {
	*Tracer

	m       *eval.Machine
	tool    *entry.Entry
	handler eval.Value
	// indirect says that the function is not the handler, but returns it.
	indirect  bool
	signature *ir.Detail
	input     *input
	output    *jsontree.Value

	general *run
	found   *entry.Handling
}

// Trace returns what a handler does, and where it may write to standard output. It returns nil if the handler's code is not known.
func (t *Tracer) Trace(m *eval.Machine, tool *entry.Entry, handler eval.Value) (*entry.Handling, []entry.Effect) {
	handler = Unboxed(m, handler)
	if m.Code(handler) == nil {
		return nil, nil
	}
	s := &subject{Tracer: t, m: m, tool: tool, handler: handler, signature: m.Signature(handler).Detail(), input: readInput(tool), found: new(entry.Handling)}
	if len(s.input.names) > bounds.Properties.Limit {
		s.giveUp(s.start(), bounds.Properties.String())
		return s.found, nil
	}
	if GivesHandler(m.Signature(handler)) {
		s.indirect, s.signature = true, s.signature.Results[0].Detail()
	}
	if tool.Known("output_schema") {
		s.output = jsontree.FromRaw(tool.OutputSchema)
	}
	s.general = s.call(scenario{general: true})
	s.found.Succeeds = !s.general.cannotSucceed()
	s.checkArguments()
	s.found.Problems = append(s.found.Problems, s.general.problems...)
	return s.found, s.traceEffects()
}

// A spot is a site, with the calls that led to it.
type spot struct {
	site  eval.Site
	stack *eval.Stack
}

func here(m *eval.Machine) spot { return spot{m.Site(), m.Stack()} }

type codePlace struct {
	fn  *ir.Func
	pos token.Pos
}

func (at spot) place() codePlace { return codePlace{at.site.Func, at.site.Pos} }

func (at spot) is(other spot) bool { return at.place() == other.place() }

func (s *subject) problem(code entry.HandlerCode, key string, at spot) entry.HandlerProblem {
	return entry.HandlerProblem{Code: code, Key: key, Spot: s.locate(at.site, at.stack)}
}

// giveUp notes the first reason why the handler is not read to its end.
func (s *subject) giveUp(at spot, cause string) {
	if where := s.locate(at.site, at.stack); s.found.Gap == nil {
		s.found.Gap = &entry.Gap{Key: entry.Handler, Cause: cause, Place: where.Place, Pos: where.Pos}
	}
}

func (s *subject) report(p entry.HandlerProblem) { s.found.Problems = append(s.found.Problems, p) }

func (s *subject) has(codes ...entry.HandlerCode) bool {
	return slices.ContainsFunc(s.found.Problems, func(p entry.HandlerProblem) bool { return slices.Contains(codes, p.Code) })
}

func isRequest(t *ir.Type) bool {
	t = t.Deref()
	isAliased := t.Name == "ServerRequest" && len(t.Args) == 1 && t.Args[0].Deref().Name == "CallToolParamsRaw"
	return t.Kind == ir.Struct && (t.Name == "CallToolRequest" || isAliased)
}

func isResult(t *ir.Type) bool { return t.Deref().Name == "CallToolResult" }

// IsHandler reports whether a type is that of an MCP server's handler of any tool.
func IsHandler(t *ir.Type) bool {
	d := t.Detail()
	return t.Kind == ir.Signature && len(d.Params) == 2 && isRequest(d.Params[1]) && len(d.Results) == 2 && isResult(d.Results[0])
}

// GivesHandler reports whether a type is that of a function which returns such a handler.
func GivesHandler(t *ir.Type) bool {
	return len(t.Detail().Results) == 1 && IsHandler(t.Detail().Results[0])
}
