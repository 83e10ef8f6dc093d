package handling

import (
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/effect"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/eval/library"
)

// This file finds what a handler sends that MCP does not allow, or that a client does not show its model.

type answers struct {
	// failures has the statements that return an error beside a CallToolResult, and empties those that return neither.
	failures []failure
	empties  []spot
	// assignedNil says that the latest assignment, which a return statement starts with, has a literal nil first.
	// A wrapper that only hands on a nil allows for what may never come.
	assignedNil bool
	// encoded says how many times each text has been through base64.
	encoded map[eval.Value]int

	// questions has the requests that the handler sends to the client, and refused is set on the paths where one has failed.
	questions []spot
	refused   *eval.Pointer
	// goesOn says that it does some work on such a path.
	goesOn bool
}

type failure struct {
	spot
	inHandler bool
	// errors has what it has returned.
	errors []eval.Value
}

// noteReturn is told of each return statement, with the function's results.
func (r *run) noteReturn(results []eval.Value) {
	signature := r.m.Stack().Func.Code().Signature
	types := signature.Detail().Results
	r.noteContents(signature.Detail(), results)
	if r.inLibrary() || r.speculating || len(types) != 2 || len(results) != 2 || !isResult(types[0]) || types[1].Name != "error" {
		return
	}
	at, inHandler := here(r.m), IsHandler(signature)
	switch noError := r.m.IsZeroValue(results[1]); {
	case !r.m.May(noError, true) && !isMeantForProtocol(r.m.Resolve(results[1])) && !r.lacksRequired():
		if !inHandler {
			at = r.inHandler(at)
		}
		i := slices.IndexFunc(r.failures, func(f failure) bool { return f.is(at) })
		if i < 0 {
			i, r.failures = len(r.failures), append(r.failures, failure{spot: at, inHandler: inHandler})
		}
		r.failures[i].errors = append(r.failures[i].errors, r.m.Alternatives(results[1])...)
	case inHandler && !r.m.May(noError, false) && eval.IsZero(r.m.Resolve(results[0])) && r.assignedNil:
		r.empties = append(r.empties, at)
	}
}

// lacksRequired reports whether only a call without a required argument takes the current path. Such a request is itself malformed.
func (r *run) lacksRequired() bool {
	return slices.ContainsFunc(r.input.names, func(name string) bool {
		return r.input.properties[name].required && r.m.Resolve(r.values[name].held) == eval.Absent()
	})
}

// isMeantForProtocol reports whether an error is of one of the SDKs' own types, or says that the call was cancelled.
func isMeantForProtocol(err eval.Value) bool {
	switch err := err.(type) {
	case *eval.Interface:
		pkg := err.Type.Deref().Package
		return strings.HasPrefix(pkg, "github.com/modelcontextprotocol/go-sdk/") || strings.HasPrefix(pkg, "github.com/mark3labs/mcp-go/")
	case *eval.Unknown:
		return strings.HasSuffix(err.Why.What, "Context.Err") || strings.Contains(err.Why.What, "URLElicitationRequired")
	}
	return false
}

// answersDirectly reports whether the SDK sends on what the handler returns, as it is.
func (s *subject) answersDirectly() bool {
	return s.tool.MCP && !s.tool.Marked() && len(s.signature.Results) == 2 && isResult(s.signature.Results[0])
}

// noteRawErrors is told of the error that the handler may return. A wrapper may have made results of some of its failures.
func (r *run) noteRawErrors(err eval.Value) {
	if !r.isGeneral || r.failures == nil || !r.answersDirectly() || r.mayHaveErrorsConverted() {
		return
	}
	returned := r.m.Alternatives(err)
	for _, f := range r.failures {
		isSeenToLeave := slices.ContainsFunc(f.errors, func(v eval.Value) bool { return slices.Contains(returned, v) })
		if isSeenToLeave || !r.mayBeConverted(f.spot) {
			r.found.RawErrors = append(r.found.RawErrors, entry.RawError{Spot: r.locate(f.site, f.stack), InHandler: f.inHandler})
		}
	}
}

// mayBeConverted reports whether a failure is that of a handler inside a wrapper which makes results that are errors.
func (r *run) mayBeConverted(failure spot) bool {
	owner, isOutside := r.ownerOf(failure), false
	for stack := failure.stack; stack != nil; stack = stack.Caller {
		if isOutside && makesAnyErrorResult(stack.Func) {
			return true
		}
		isOutside = isOutside || stack.Func == owner
	}
	return false
}

func makesAnyErrorResult(fn *ir.Func) bool {
	for n := range fn.Code().Body.Preorder() {
		if makesErrorResultAt(n) {
			return true
		}
	}
	return false
}

func makesErrorResultAt(n *ir.Node) bool {
	if n.Op == ir.OpFunc {
		name := ir.LastName(n.Text)
		return strings.HasPrefix(name, "NewToolResultError") || name == "SetError"
	}
	return n.Op == ir.OpStruct && slices.Contains(n.Keys, "IsError")
}

// noteNoResult is told that the handler may return nil twice. Only a statement that certainly does is blamed.
func (r *run) noteNoResult() {
	if r.empties != nil && r.answersDirectly() {
		r.note(entry.NoResult, "", r.empties[0], "", "")
	}
}

func (r *run) encodings(v eval.Value) int {
	if u, ok := r.m.Resolve(v).(*eval.Unknown); ok {
		return r.encoded[u]
	}
	return 0
}

// encodeBase64 makes a call that encodes bytes as base64. It returns nil for any other.
func (r *run) encodeBase64(c *eval.Call) eval.Value {
	if c.ID != "encoding/base64.Encoding.EncodeToString" || !r.isGeneral {
		return nil
	}
	text := c.Result()
	text.Marks = r.relabel(r.m.MarksOf(c.Args...), label.derived)
	if r.encoded == nil {
		r.encoded = make(map[eval.Value]int)
	}
	r.encoded[text] = r.encodings(c.Arg(1)) + 1
	return text
}

// noteContentField is told of a value that is put in a field, which may hold the bytes of some content.
// go-sdk's fields are bytes, which it encodes. mcp-go's are strings, which are encoded already.
func (r *run) noteContentField(owner *ir.Type, name string, v eval.Value) {
	isContent := strings.HasSuffix(owner.Package, "/mcp") && strings.Contains(owner.Name, "Content") && (name == "Data" || name == "Blob")
	if !isContent || r.encoded == nil {
		return
	}
	count := r.encodings(v)
	if owner.Field(name).Type.IsBytes() {
		count++
	}
	if count > 1 {
		r.note(entry.EncodedTwice, "", here(r.m), owner.Name+"."+name, "")
	}
}

// elicitations are the functions by which a handler asks the user.
var elicitations = []string{
	"github.com/modelcontextprotocol/go-sdk/mcp.ServerSession.Elicit", "github.com/mark3labs/mcp-go/server.MCPServer.RequestElicitation",
}

// elicit makes a call that asks the user. It returns nil for any other.
func (r *run) elicit(c *eval.Call) eval.Value {
	if !slices.Contains(elicitations, c.ID) {
		return nil
	}
	r.use(c.Args...)
	r.questions = append(r.questions, here(r.m))
	if !r.cannotAsk {
		return c.Result()
	}
	r.m.Store(r.refused, eval.True)
	return eval.Tuple{eval.Zero{}, library.Something(c)}
}

// noteWork is told of a call that may act on the world.
func (r *run) noteWork(c *eval.Call) {
	if !r.cannotAsk {
		return
	}
	_, acts := effect.Of(c.ID)
	if pkg := packageOf(c.ID); acts || c.ID == "" || r.program.Has(pkg) || !isStandard(pkg) {
		r.goesOn = r.goesOn || r.m.May(r.m.Load(r.refused), true)
	}
}

// checkElicitation notes a request to the client, and whether the handler does its work when that fails.
func (s *subject) checkElicitation() {
	if s.general.questions == nil {
		return
	}
	conflict := entry.Conflict{Effect: s.effectAt(s.general.questions[0], "asks the user"), Kind: entry.Elicits, Entry: s.tool.Label()}
	if r := s.call(scenario{required: present, deep: true, cannotAsk: true}); r.goesOn && r.succeeds {
		conflict.Kind = entry.ElicitsAndGoesOn
	}
	s.found.Conflicts = append(s.found.Conflicts, conflict)
}
