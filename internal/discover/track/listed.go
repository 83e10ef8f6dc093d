package track

import (
	"encoding/json"

	"github.com/yosida95/uritemplate/v3"

	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/library"
	"github.com/toolvet/toolvet/internal/support/uri"
)

// This file reads the entries other than tools that go-sdk and mcp-go both have: prompts, resources, resource
// templates, a server's instructions, and its handlers of completions. It also has the model of yosida95/uritemplate,
// the library of URI templates.

// A ListedKind is a kind of entry that a server lists, with the names that both SDKs use for it.
type ListedKind struct {
	Kind kinds.Kind
	// TypeName is the name of the entry's struct type. The SDKs build other names from it, such as AddPrompt and
	// ListPromptsResult.
	TypeName string
	// keyField is the field of that struct which identifies an entry on its server.
	keyField string
}

// ListedKinds holds the kinds of entry that a server lists besides tools.
var ListedKinds = []ListedKind{{kinds.Prompt, "Prompt", "Name"}, {kinds.Resource, "Resource", "URI"}, {kinds.Template, "ResourceTemplate", "URITemplate"}}

// TrackListed is [Env.Track] for the struct type of one listed kind in the package pkg. sdk is the framework's name,
// and encode returns the JSON that the SDK lists for a struct.
func (env *Env) TrackListed(pkg, sdk string, k ListedKind, encode func(r *Reader, v eval.Value) *library.Encoded) *Form {
	env.EvalModel.PassiveGoals = append(env.EvalModel.PassiveGoals, pkg+"."+k.TypeName)
	return env.Track(pkg+"."+k.TypeName, &Form{
		Kind: k.Kind, Library: sdk,
		NameOf: func(m *eval.Machine, v eval.Value) eval.Value { return m.Field(v, k.keyField) },
		Read:   func(r *Reader, v eval.Value) { r.mcpItem(encode(r, v)) },
	})
}

// mcpItem reads a prompt, a resource or a template from the JSON that a server lists for it.
func (r *Reader) mcpItem(item *library.Encoded) {
	r.Concurrent = true
	r.Title = r.ReadJSON("title", item.Part("title")).Str()
	r.Description = r.ReadJSON("description", item.Part("description")).Str()
	r.Meta = r.ReadJSON("_meta", item.Part("_meta")).Raw()
	r.Icons = r.ReadJSON("icons", item.Part("icons")).Raw()
	if r.Kind == kinds.Prompt {
		_ = json.Unmarshal(r.ReadJSON("arguments", item.Part("arguments")).Raw(), &r.Arguments) // if there are none, there is no JSON
		return
	}
	r.Name = r.ReadJSON("name", item.Part("name")).Str()
	r.MIMEType = r.ReadJSON("mime_type", item.Part("mimeType")).Str()
	_ = json.Unmarshal(r.ReadJSON("size", item.Part("size")).Raw(), &r.Size)
	r.annotations(item.Part("annotations"))
}

// RegisterInstructions registers a server's instructions to the language model, as an entry that has the server's name.
// It does nothing if they are certainly empty.
func (env *Env) RegisterInstructions(m *eval.Machine, sdk string, s *Server, name, instructions eval.Value) {
	if eval.IsZero(m.Resolve(instructions)) {
		return
	}
	f := &Form{Kind: kinds.Server, Library: sdk, Read: func(r *Reader, v eval.Value) {
		r.Instructions, r.NoDescriptionField = r.ReadText("instructions", r.Machine.Field(v, "Instructions")), true
	}}
	env.Register(m, f, new(eval.Struct).With("Name", name).With("Instructions", instructions), s, None)
}

// RegisterCompletions registers a server's handler of completion requests, unless that is nil or its code is not known.
// purpose becomes the entry's name, and tells apart the handlers of one server: mcp-go has one for prompts and one for
// templates.
func (env *Env) RegisterCompletions(m *eval.Machine, sdk string, s *Server, purpose string, handler eval.Value) {
	f := &Form{Kind: kinds.Completion, Library: sdk, Read: func(r *Reader, _ eval.Value) { r.NoDescriptionField, r.Concurrent = true, true }}
	m.Each(handler, func(handler eval.Value) eval.Value {
		if m.Code(handler) != nil {
			env.Register(m, f, new(eval.Struct).With("Name", eval.String(purpose)), s, handler)
		}
		return nil
	})
}

// A TemplateOrder is the order in which a server tries its resource templates. It decides which one serves a URI that
// several match.
type TemplateOrder uint8

// The orders in which a server may try its templates.
const (
	// unknownOrder is the order of a server whose model has set none.
	unknownOrder TemplateOrder = iota
	// SortedOrder tries the templates in the lexical order of their text.
	SortedOrder
	// RegisteredOrder tries them in the order in which they were registered.
	RegisteredOrder
	// ChanceOrder tries them in an order that may differ from one request to the next.
	ChanceOrder
)

// noteRivals sets [entry.Entry.ShadowedBy] for each of a server's templates: the other templates that the server certainly
// has whenever it has this one, and may try first. The templates must be in the order of their registration.
func (s *Server) noteRivals(m *eval.Machine, templates []*Registration) {
	if s.Order == unknownOrder || s.standsForMany || len(templates) < 2 {
		return
	}
	for i, reg := range templates {
		own := reg.entry
		own.ShadowedBy, own.RivalsByChance = nil, s.Order == ChanceOrder
		m.If(m.Load(reg.Alive), func() eval.Value {
			for j, other := range templates {
				text := other.entry.URITemplate
				var isFirst bool
				switch s.Order {
				case RegisteredOrder:
					isFirst = j < i
				case SortedOrder:
					isFirst = text < own.URITemplate
				default: // by chance, any may be
					isFirst = true
				}
				if isFirst && text != own.URITemplate && text != "" && !m.May(m.Load(other.Alive), false) {
					own.ShadowedBy = append(own.ShadowedBy, text)
				}
			}
			return nil
		}, func() eval.Value { return nil })
	}
}

// A parsedTemplate stands for a *uritemplate.Template, which never changes. text is the string that it was parsed from.
type parsedTemplate struct{ text eval.Value }

// installURITemplates installs the model of yosida95/uritemplate. A template that does not parse is kept all the same,
// so that the resource check can report it.
func (env *Env) installURITemplates() {
	parse := func(c *eval.Call) eval.Value {
		return c.Each(c.Arg(0), func(text eval.Value) eval.Value { return &eval.Native{Data: parsedTemplate{text}} })
	}
	reads := func(c *eval.Call) eval.Value { return c.Result() }
	const pkg = "github.com/yosida95/uritemplate/v3"
	env.EvalModel.Immutable = append(env.EvalModel.Immutable, pkg+".Template")
	share := env.EvalModel.Share
	// A snapshot holds a real parsed template, so that a handler can match URIs against it.
	env.EvalModel.Share = func(data any) (any, bool) {
		parsed, isTemplate := data.(parsedTemplate)
		if !isTemplate {
			return share(data)
		}
		text, isKnown := eval.Text(parsed.text)
		template, err := uritemplate.New(text)
		return template, isKnown && err == nil
	}
	env.Define(pkg, map[string]eval.Builtin{
		"MustNew": parse,
		"New": func(c *eval.Call) eval.Value {
			if text, known := eval.Text(c.Resolve(c.Arg(0))); !known || uri.Check(text) != nil {
				return eval.Tuple{parse(c), c.Result()}
			}
			return library.OK(parse(c))
		},
		"Template.Match": reads, "Template.Regexp": reads, "Template.Expand": reads, "Template.Varnames": reads,
		"Template.Raw": func(c *eval.Call) eval.Value { return TemplateText(c.Machine, c.Arg(0)) },
	})
}

// TemplateText returns the text that a *uritemplate.Template was parsed from. It returns [None] for nil, and an unknown
// value for a template that is not known.
func TemplateText(m *eval.Machine, parsed eval.Value) eval.Value {
	return m.Map(parsed, func(v eval.Value) eval.Value {
		if t, ok := library.Data[parsedTemplate](v); ok {
			return t.text
		}
		if v == None {
			return None
		}
		return m.Computed(v)
	})
}
