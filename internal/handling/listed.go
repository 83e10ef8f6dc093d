package handling

import (
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/jsontree"
	"github.com/toolvet/toolvet/internal/uri"
)

// This file is about the handlers of prompts, resources and completions. Their arguments are judged as a tool's are.

// Judges reports whether entries of a kind have a handler to call.
func Judges(kind kinds.Kind) bool {
	return kind == kinds.Tool || kind == kinds.Prompt || kind == kinds.Completion || kind.HasURI()
}

// asTool returns a copy of an entry with the input schema that says what its handler is given.
func asTool(e *entry.Entry) *entry.Entry {
	if e.Kind == kinds.Tool || e.Marked() {
		return e
	}
	properties, required := jsontree.Object(), jsontree.Array()
	add := func(name string, isRequired bool, schema *jsontree.Value) {
		if isRequired {
			required.Items = append(required.Items, jsontree.String(name))
		}
		properties.Set(name, schema.SetText("type", "string"))
	}
	for _, a := range e.Arguments {
		add(a.Name, a.Required, jsontree.Object().SetText("description", a.Description))
	}
	for _, v := range uri.Variables(e.URITemplate) {
		add(v.Name, !v.InQuery(), jsontree.Object())
	}
	tool := *e
	tool.InputSchema = jsontree.Object().SetText("type", "object").Set("properties", properties).Set("required", required).Raw()
	tool.Validated = e.Validated || e.Kind != kinds.Prompt
	if !e.Known("arguments") || e.Kind == kinds.Template && uri.Check(e.URITemplate) != nil {
		tool.Unresolved = append(slices.Clip(e.Unresolved), "input_schema")
	}
	return &tool
}

// variableTypes has the one type that mcp-go gives the value of a template's variable.
var variableTypes = []*ir.Type{ir.SliceOf(ir.StringType)}

// uriKey is the key of the argument that stands for the URI which is read. No variable can have it.
const uriKey = "(the URI)"

// uriUses says how a handler takes the URI of its request.
type uriUses struct {
	// selections has the expressions that select it, and echoes those of them that only put it in the answer.
	selections, echoes []*ir.Node
}

// requestURI returns the URI of a request to read.
func (r *run) requestURI() eval.Value {
	if r.tool.Kind == kinds.Resource {
		return eval.String(r.tool.URI)
	}
	u := r.something()
	u.Marks = r.ownMarks(r.argument(uriKey), ir.StringType)
	return u
}

// noteURI is told of the selection of a field, and of a struct literal.
func (r *run) noteURI(n *ir.Node, t *ir.Type) {
	switch {
	case r.tool.Kind != kinds.Template:
	case n.Op == ir.OpField && n.Text == "URI" && !strings.Contains(t.Name, "Contents"):
		r.selections = append(r.selections, n)
	case n.Op == ir.OpStruct && strings.Contains(t.Name, "Contents") && slices.Contains(n.Keys, "URI"):
		r.echoes = append(r.echoes, n.Args[slices.Index(n.Keys, "URI")])
	}
}

// readsURI reports whether the handler does more with the URI than send it back, and so may take any variable from it.
func (r *run) readsURI() bool {
	return slices.ContainsFunc(r.selections, func(n *ir.Node) bool { return !slices.Contains(r.echoes, n) })
}

func (r *run) isFromURI(values ...eval.Value) bool {
	return r.tool.Kind == kinds.Template && slices.ContainsFunc(r.m.MarksOf(values...), func(k eval.Mark) bool {
		return k.IsDirect() && r.labels[k.Label()].key == uriKey
	})
}

// mayReadQuery reports whether a call is given the URI, or its parsed form.
func (r *run) mayReadQuery(c *eval.Call, code *ir.Func) bool {
	if !r.isFromURI(c.Args...) {
		return false
	}
	isURI := func(l label) bool { return l.key == uriKey }
	isParsed := func(t *ir.Type) bool { return t.Deref().Package == "net/url" }
	return slices.ContainsFunc(r.labelsIn(ownText, c.Args...), isURI) || slices.ContainsFunc(code.Code().Signature.Detail().Params, isParsed)
}

// noteQuery is told of a look-up in a url.Values.
func (r *run) noteQuery(values, key eval.Value) {
	name, known := eval.Text(r.m.Resolve(key))
	if !known || !r.isFromURI(values) || r.speculating {
		return
	}
	if !slices.ContainsFunc(r.found.Queries, func(q entry.Query) bool { return q.Key == name }) {
		r.found.Queries = append(r.found.Queries, entry.Query{Key: name, Spot: r.locate(r.m.Site(), r.m.Stack())})
	}
}

// checkEnforced finds the required arguments of a prompt that neither its server nor its handler looks for.
func (s *subject) checkEnforced() {
	if s.tool.Kind != kinds.Prompt || s.tool.Validated || s.general.lost {
		return
	}
	for _, name := range s.input.names {
		a := s.general.values[name]
		if !s.input.properties[name].required || a.reads == nil || a.branched || s.isBlamed(name) || s.middleware.keys[name] {
			continue
		}
		if s.call(scenario{required: present, key: name, given: absent}).succeeds {
			s.report(s.problem(entry.Unenforced, name, a.reads[0]))
		}
	}
}

// judgeMessages is told of what a prompt's handler returns when it succeeds.
func (r *run) judgeMessages(result eval.Value) {
	r.m.Reachable(func(v eval.Value) {
		if c, ok := v.(*eval.Const); ok && r.tool.Marked() {
			r.mention(c)
		}
		s, ok := v.(*eval.Struct)
		if !ok || s.Origin == nil {
			return
		}
		r.mention(r.m.Field(s, "Text"))
		isOwn := s.Origin.Type.QualifiedName() == "github.com/toolvet/toolvet/registry.Message"
		if s.Origin.Type.Name != "PromptMessage" && !isOwn {
			return
		}
		for _, role := range r.m.Alternatives(r.m.Field(s, "Role")) {
			name, known := eval.Text(role)
			isDefault := isOwn && name == ""
			if known && name != "user" && name != "assistant" && !isDefault {
				r.note(entry.WrongRole, name, outsideLibrary(spot{s.Origin.Site, s.Origin.Stack}), name, "")
			}
		}
	}, result)
	r.mention(result)
}

func (r *run) mention(text eval.Value) {
	for _, name := range entry.ToolsNamedIn(r.shapeOf(text)) {
		if !slices.Contains(r.mentions, name) {
			r.mentions = append(r.mentions, name)
		}
	}
}

// outsideLibrary returns the call of the user's that leads to a spot.
func outsideLibrary(at spot) spot {
	for at.stack != nil && at.stack.Func.Unit.Library {
		at = spot{at.stack.Call, at.stack.Caller}
	}
	return at
}

// noteContents is told of each return statement, which may be that of a read that certainly succeeds with nothing.
func (r *run) noteContents(signature *ir.Detail, results []eval.Value) {
	isRead := len(signature.Params) == 2 && requestName(signature.Params[1]) == "ReadResourceRequest" && len(results) == 2
	if !isRead || !r.isGeneral || r.m.May(r.m.IsZeroValue(results[1]), false) {
		return
	}
	contents := r.m.Resolve(results[0])
	if eval.IsZero(contents) && !r.assignedNil {
		return // a variable that a path has left nil may stand for what never comes
	}
	if _, isResult := contents.(*eval.Pointer); isResult {
		if r.m.Load(r.m.Address(contents, "InputRequests")) != (eval.Zero{}) {
			return
		}
		contents = r.m.Load(r.m.Address(contents, "Contents"))
	}
	if len(r.m.Items(contents).List) == 0 {
		r.note(entry.NoContents, "", here(r.m), "", "")
	}
}

// isMessage reports whether a type is a prompt's result, or one or more of its messages.
func isMessage(t *ir.Type) bool {
	if t.Kind == ir.Slice {
		t = t.Elem()
	}
	return t.Deref().Name == "GetPromptResult" || t.Deref().Name == "PromptMessage"
}
