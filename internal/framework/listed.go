package framework

import (
	"encoding/json"

	"github.com/yosida95/uritemplate/v3"

	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/library"
	"github.com/toolvet/toolvet/internal/uri"
)

// This file has what the two MCP SDKs have in common besides tools: prompts, resources, templates, instructions and completions.

// A listedKind is a kind of entry that a server lists, with the names that both SDKs have for it.
type listedKind struct {
	kind kinds.Kind
	// typeName is that of its struct. The SDKs make the names of their functions from it, as in AddPrompt and ListPromptsResult.
	typeName string
	// keyField is the field that it goes by.
	keyField string
}

var listedKinds = []listedKind{{kinds.Prompt, "Prompt", "Name"}, {kinds.Resource, "Resource", "URI"}, {kinds.Template, "ResourceTemplate", "URITemplate"}}

// trackListed follows the literals of one such kind in an SDK's package.
func (env *env) trackListed(pkg, sdk string, k listedKind, encode func(r *reader, v eval.Value) *library.Encoded) *form {
	env.model.Data = append(env.model.Data, pkg+"."+k.typeName)
	return env.track(pkg+"."+k.typeName, &form{
		kind: k.kind, library: sdk,
		name: func(m *eval.Machine, v eval.Value) eval.Value { return m.Field(v, k.keyField) },
		read: func(r *reader, v eval.Value) { r.mcpItem(encode(r, v)) },
	})
}

// mcpItem reads a prompt, a resource or a template from the JSON that a server lists for it.
func (r *reader) mcpItem(item *library.Encoded) {
	r.Concurrent = true
	r.Title = r.tree("title", item.Part("title")).Str()
	r.Description = r.tree("description", item.Part("description")).Str()
	r.Meta = r.tree("_meta", item.Part("_meta")).Raw()
	r.Icons = r.tree("icons", item.Part("icons")).Raw()
	if r.Kind == kinds.Prompt {
		_ = json.Unmarshal(r.tree("arguments", item.Part("arguments")).Raw(), &r.Arguments) // if there are none, there is no JSON
		return
	}
	r.Name = r.tree("name", item.Part("name")).Str()
	r.MIMEType = r.tree("mime_type", item.Part("mimeType")).Str()
	_ = json.Unmarshal(r.tree("size", item.Part("size")).Raw(), &r.Size)
	r.annotations(item.Part("annotations"))
}

// registerInstructions notes what a server tells a model of itself.
func (env *env) registerInstructions(m *eval.Machine, sdk string, s *server, name, instructions eval.Value) {
	if eval.IsZero(m.Resolve(instructions)) {
		return
	}
	f := &form{kind: kinds.Server, library: sdk, read: func(r *reader, v eval.Value) {
		r.Instructions, r.Indescribable = r.text("instructions", r.m.Field(v, "Instructions")), true
	}}
	env.register(m, f, new(eval.Struct).With("Name", name).With("Instructions", instructions), s, none)
}

// registerCompletions notes a handler of completions, which may be nil. Its purpose tells it from the server's other one.
func (env *env) registerCompletions(m *eval.Machine, sdk string, s *server, purpose string, handler eval.Value) {
	f := &form{kind: kinds.Completion, library: sdk, read: func(r *reader, _ eval.Value) { r.Indescribable, r.Concurrent = true, true }}
	m.Each(handler, func(handler eval.Value) eval.Value {
		if m.Code(handler) != nil {
			env.register(m, f, new(eval.Struct).With("Name", eval.String(purpose)), s, handler)
		}
		return nil
	})
}

// A templateOrder says which of the templates that take a URI is chosen.
type templateOrder uint8

const (
	unknownOrder templateOrder = iota
	sortedOrder
	registeredOrder
	chanceOrder
)

// noteRivals tells each of a server's templates, which are in the order of their registration, of those that may take its URIs first.
func (s *server) noteRivals(m *eval.Machine, templates []*registration) {
	if s.order == unknownOrder || s.several || len(templates) < 2 {
		return
	}
	for i, reg := range templates {
		own := reg.entry
		own.Rivals, own.RivalsByChance = nil, s.order == chanceOrder
		m.If(m.Load(reg.alive), func() eval.Value {
			for j, other := range templates {
				text := other.entry.URITemplate
				var isFirst bool
				switch s.order {
				case registeredOrder:
					isFirst = j < i
				case sortedOrder:
					isFirst = text < own.URITemplate
				default: // by chance, any may be
					isFirst = true
				}
				if isFirst && text != own.URITemplate && text != "" && !m.May(m.Load(other.alive), false) {
					own.Rivals = append(own.Rivals, text)
				}
			}
			return nil
		}, func() eval.Value { return nil })
	}
}

// A parsedTemplate is a template of yosida95/uritemplate, which never changes.
type parsedTemplate struct{ text eval.Value }

// installURITemplates describes that library. One that does not parse is kept all the same, for the resource check to report.
func (env *env) installURITemplates() {
	parse := func(c *eval.Call) eval.Value {
		return c.Each(c.Arg(0), func(text eval.Value) eval.Value { return &eval.Native{Data: parsedTemplate{text}} })
	}
	reads := func(c *eval.Call) eval.Value { return c.Result() }
	const pkg = "github.com/yosida95/uritemplate/v3"
	env.model.Immutable = append(env.model.Immutable, pkg+".Template")
	share := env.model.Share
	env.model.Share = func(data any) (any, bool) { // a handler matches URIs against the real one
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
		"Template.Raw": func(c *eval.Call) eval.Value { return templateText(c.Machine, c.Arg(0)) },
	})
}

func templateText(m *eval.Machine, parsed eval.Value) eval.Value {
	return m.Map(parsed, func(v eval.Value) eval.Value {
		if t, ok := library.Data[parsedTemplate](v); ok {
			return t.text
		}
		if v == none {
			return none
		}
		return m.Computed(v)
	})
}
