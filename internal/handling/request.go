package handling

import (
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
)

// This file makes what a framework passes to a handler.

// requestParams has the names of the types of go-sdk's parameters, by the name that its request has in both SDKs.
var requestParams = map[string]string{
	"CallToolRequest": "CallToolParamsRaw", "GetPromptRequest": "GetPromptParams",
	"ReadResourceRequest": "ReadResourceParams", "CompleteRequest": "CompleteParams",
}

// requestName returns the name of the kind of request that a type is, or "".
func requestName(t *ir.Type) string {
	t = t.Deref()
	if t.Kind != ir.Struct {
		return ""
	}
	for name, params := range requestParams {
		isAliased := t.Name == "ServerRequest" && len(t.Args) == 1 && t.Args[0].Deref().Name == params
		if t.Name == name || isAliased {
			return name
		}
	}
	return ""
}

func isRequest(t *ir.Type) bool { return requestName(t) != "" }
func isResult(t *ir.Type) bool  { return t.Deref().Name == "CallToolResult" }
func isContext(t *ir.Type) bool { return strings.HasSuffix(t.Deref().Name, "Context") }

// IsHandler reports whether a type is that of an MCP server's handler of any tool.
func IsHandler(t *ir.Type) bool {
	d := t.Detail()
	return t.Kind == ir.Signature && len(d.Params) == 2 && isRequest(d.Params[1]) && len(d.Results) == 2 && isResult(d.Results[0])
}

// GivesHandler reports whether a type is that of a function which returns such a handler.
func GivesHandler(t *ir.Type) bool {
	return len(t.Detail().Results) == 1 && IsHandler(t.Detail().Results[0])
}

// parameters returns the values of the handler's parameters.
func (r *run) parameters() []eval.Value {
	if r.tool.Marked() && r.tool.Binding.Params != nil {
		return r.separateArguments()
	}
	// The first that is neither a context nor a request holds the arguments.
	isDecoded := false
	list := make([]eval.Value, len(r.signature.Params))
	for i, t := range r.signature.Params {
		switch {
		case isRequest(t):
			list[i] = r.request(t)
		case t.Name == "CompleteContext":
			list[i] = r.request(t)
		case !isDecoded && !isContext(t) && r.tool.Kind != kinds.Completion:
			r.exactCase = r.tool.ExactCase
			list[i], isDecoded = r.decoded(t, eval.Zero{}), true
			r.exactCase = false
		default:
			list[i] = r.something()
		}
	}
	if !isDecoded && len(r.carriers) == 0 {
		r.readWhole("") // it has no way to read any
	}
	return list
}

// separateArguments returns the parameters of a marked function that takes its arguments one by one.
// Those that it never names are found from its syntax.
func (r *run) separateArguments() []eval.Value {
	keys := r.tool.Binding.Params
	isSupplied := func(t *ir.Type) bool { return isContext(t) || isRequest(t) }
	if len(slices.DeleteFunc(slices.Clone(r.signature.Params), isSupplied)) != len(keys) {
		keys = nil
	}
	r.readWhole("")
	list := make([]eval.Value, len(r.signature.Params))
	for i, t := range r.signature.Params {
		if isSupplied(t) || keys == nil {
			list[i] = r.something()
			continue
		}
		u := r.m.Unknown("an argument")
		u.Why.Outcome, u.Marks = true, r.ownMarks(r.argument(keys[0]), t)
		list[i], keys = u, keys[1:]
	}
	return list
}

// request returns a request of either MCP library, or a part of one.
func (r *run) request(t *ir.Type) eval.Value {
	if t.Kind == ir.Pointer {
		return r.m.New(r.request(t.Elem()))
	}
	s := r.carrier(t, "")
	for _, f := range t.Detail().Fields {
		s.Names, s.Fields = append(s.Names, f.Name), append(s.Fields, r.requestField(f))
	}
	return s
}

func (r *run) requestField(f ir.Field) eval.Value {
	switch {
	case f.Name == "Params":
		return r.request(f.Type)
	case f.Name == "Name":
		return eval.String(r.tool.Name)
	case f.Name == "URI":
		return r.requestURI()
	case f.Name == "RawArguments": // mcp-go's own methods do as well without the raw text
		return eval.Zero{}
	case f.Name == "Arguments" && r.noArguments, isOptionalPart(f) && r.bare:
		return eval.Zero{}
	case f.Name == "Arguments":
		return r.decoded(f.Type, eval.Zero{})
	case f.Type.Deref().Name == "CompleteContext":
		return r.request(f.Type)
	}
	return r.m.Computed(r.raw)
}

func isOptionalPart(f ir.Field) bool {
	return f.Type.Kind == ir.Pointer && (f.Name == "Meta" || f.Name == "Context")
}

// noteRequestField is told of the selection of a field, which may be one of a request.
func (r *run) noteRequestField(owner *ir.Type, name string) {
	switch {
	case r.inLibrary():
	case name == "RawArguments" && strings.HasSuffix(owner.Package, "mcp-go/mcp"), name == "Input" && owner.Name == "ToolCall":
		// mcp-go and fantasy hand a handler the raw text beside the decoded arguments.
		r.lose("a read of the raw text of the arguments")
	case strings.HasSuffix(owner.Name, "Params") || strings.HasSuffix(owner.Name, "ParamsRaw") || owner.Name == "":
		if f := owner.Field(name); f != nil && isOptionalPart(*f) {
			r.optionalPart = name
		}
	}
}

// callAccessor makes a call of one of the methods of go-sdk's requests and their parameters. It returns nil for any other.
func (r *run) callAccessor(c *eval.Call) eval.Value {
	const sdk = "github.com/modelcontextprotocol/go-sdk/mcp."
	if !strings.HasPrefix(c.ID, sdk) || len(c.Args) == 0 {
		return nil
	}
	pointer, isPointer := c.Resolve(c.Arg(0)).(*eval.Pointer)
	if !isPointer {
		return nil
	}
	receiver, isStruct := c.Load(pointer).(*eval.Struct)
	if !isStruct || !r.isCarrier(receiver) || !strings.HasPrefix(c.ID, receiver.Origin.Type.QualifiedName()+".") {
		return nil
	}
	if params := receiver.Origin.Type.Field("Params"); params != nil && ir.LastName(c.ID) == "GetParams" {
		return c.Box(params.Type, receiver.Get("Params"))
	}
	return c.Result()
}

// checkOptionalParts finds a handler that follows a part of the request which a client may leave out.
func (s *subject) checkOptionalParts() {
	if s.general.optionalPart == "" {
		return
	}
	for _, at := range s.call(scenario{bare: true}).panics {
		if !s.general.panicsAt(at) && !s.control().panicsAt(at) {
			s.report(s.problem(entry.FollowsNil, s.general.optionalPart, at))
			return
		}
	}
}
