package handling

import (
	"go/token"
	"regexp"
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
	locate     func(eval.Site, *eval.Stack) entry.Spot
	middleware *middleware
	reaches    map[*ir.Func]*reach
	small      map[*ir.Func]bool
	branches   map[*ir.Node]branchKind
	// guarded has the bare assertions that a test in their own function has been seen to protect. Many tools share a helper.
	guarded map[codePlace]bool
}

// NewTracer returns a tracer for a program. The last function reports whether some file of
// the module that is no part of the program has text that matches both patterns.
func NewTracer(program *eval.Program, locate func(eval.Site, *eval.Stack) entry.Spot, writtenElsewhere func(rare, other *regexp.Regexp) bool) *Tracer {
	return &Tracer{
		program: program, locate: locate, middleware: readMiddleware(program, writtenElsewhere), guarded: make(map[codePlace]bool),
		reaches: make(map[*ir.Func]*reach), small: make(map[*ir.Func]bool), branches: make(map[*ir.Node]branchKind),
	}
}

// A subject is one entry with its handler.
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
	// complete is the result of [subject.control], once that is needed.
	complete *run
	// followed has the helpers that the general call has followed, though they are not given the arguments as a whole.
	followed map[*ir.Func]bool
	found    *entry.Handling
}

// Trace returns what a handler does. Its code must be known.
func (t *Tracer) Trace(m *eval.Machine, tool *entry.Entry, handler eval.Value) *entry.Handling {
	handler, tool = Unboxed(m, handler), asTool(tool)
	s := &subject{
		Tracer: t, m: m, tool: tool, handler: handler, signature: m.Signature(handler).Detail(), input: readInput(tool),
		followed: make(map[*ir.Func]bool), found: new(entry.Handling),
	}
	if len(s.input.properties) > bounds.Properties.Limit {
		s.giveUp(s.start(), bounds.Properties.String())
		return s.found
	}
	if GivesHandler(m.Signature(handler)) {
		s.indirect, s.signature = true, s.signature.Results[0].Detail()
	}
	if tool.Known("output_schema") {
		s.output = jsontree.FromRaw(tool.OutputSchema)
	}
	s.general = s.call(scenario{isGeneral: true})
	s.found.Succeeds = !s.general.cannotSucceed()
	s.checkArguments()
	s.checkEnforced()
	s.checkOptionalParts()
	s.checkMutation()
	s.checkElicitation()
	s.found.Problems = append(s.found.Problems, s.general.problems...)
	s.found.Footprint = s.general.footprint()
	return s.found
}

// A spot is a site, with the calls that led to it.
type spot struct {
	site  eval.Site
	stack *eval.Stack
}

func here(m *eval.Machine) spot { return spot{m.Site(), m.Stack()} }

// start returns the spot of the handler itself.
func (s *subject) start() spot {
	code := s.m.Code(s.handler)
	return spot{site: eval.Site{Func: code, Pos: code.Pos}}
}

type codePlace struct {
	fn  *ir.Func
	pos token.Pos
}

func (at spot) place() codePlace   { return codePlace{at.site.Func, at.site.Pos} }
func (at spot) is(other spot) bool { return at.place() == other.place() }

// path returns the names of the user's functions that lead to a spot, outermost first.
func (at spot) path() (names []string) {
	for stack := at.stack; stack != nil; stack = stack.Caller {
		if !stack.Func.Unit.Library {
			names = append(names, stack.Func.Name)
		}
	}
	slices.Reverse(names)
	return slices.Compact(names)
}

func (s *subject) problem(code entry.HandlerCode, key string, at spot) entry.HandlerProblem {
	return entry.HandlerProblem{Code: code, Key: key, Spot: s.locate(at.site, at.stack)}
}

// giveUp notes the first reason why the handler is not read to its end.
func (s *subject) giveUp(at spot, cause string) {
	if s.found.Gap == nil {
		where := s.locate(at.site, at.stack)
		s.found.Gap = &entry.Gap{Key: entry.Handler, Cause: cause, Place: where.Place, Pos: where.Pos}
	}
}

func (s *subject) report(p entry.HandlerProblem) { s.found.Problems = append(s.found.Problems, p) }

func (s *subject) has(codes ...entry.HandlerCode) bool {
	return slices.ContainsFunc(s.found.Problems, func(p entry.HandlerProblem) bool { return slices.Contains(codes, p.Code) })
}

// isBlamed reports whether a problem with an argument has been reported.
func (s *subject) isBlamed(key string) bool {
	return slices.ContainsFunc(s.found.Problems, func(p entry.HandlerProblem) bool { return p.Key == key })
}
