// Package format writes a document in the forms that providers and people take.
package format

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/output/provider"
	"github.com/toolvet/toolvet/internal/support/jsontree"
	"github.com/toolvet/toolvet/internal/support/spell"
	"github.com/toolvet/toolvet/manifest"
)

// Options say how to write a document.
type Options struct {
	Format string
	Strict bool
	// WherePossible, with Strict, writes a tool that cannot be strict as it would be without.
	WherePossible bool
	// OutputSchemas, InputExamples and DeferLoading add what only some providers and models take.
	OutputSchemas, InputExamples, DeferLoading bool
	Indent                                     int
	Card                                       Card
	// IndexOnly, for markdown, writes only the table of tools.
	IndexOnly bool
	// WriteCode writes the formats that are code. The command sets it, so that the registry need not link that.
	WriteCode func(doc *manifest.Document, format string, out *Output) error
}

// An Output is a document in some format.
type Output struct {
	Data []byte
	// Warnings say what the format leaves out, or the provider may refuse.
	Warnings []string
	// Refusals say what the format cannot express. If there are any, there is no data.
	Refusals []string
}

// A format turns a document into text, or into a list of tools for a provider.
type format struct {
	name          string
	text          func(*manifest.Document, Options, *Output) error
	rules, strict *provider.Rules
	tools         func([]*provider.Tool, Options) *jsontree.Value
}

var formats = []format{
	{name: "json", text: document},
	{name: "mcp", rules: provider.MCP, tools: mcp},
	{name: "mcp-prompts", text: mcpList(kinds.Prompt)},
	{name: "mcp-resources", text: mcpList(kinds.Resource)},
	{name: "mcp-resource-templates", text: mcpList(kinds.Template)},
	{name: "openai", rules: provider.OpenAI, strict: provider.OpenAIStrict, tools: openAI},
	{name: "openai-responses", rules: provider.OpenAI, strict: provider.OpenAIStrict, tools: openAIResponses},
	{name: "anthropic", rules: provider.Anthropic, strict: provider.AnthropicStrict, tools: anthropic},
	{name: "gemini", rules: provider.Gemini, tools: gemini},
	{name: "bedrock", rules: provider.Bedrock, strict: provider.BedrockStrict, tools: bedrock},
	{name: "conversimple", rules: provider.Conversimple, tools: conversimple},
	{name: "a2a", text: agentCard},
	{name: "markdown", text: markdown},
	{name: "mermaid", text: mermaid},
	{name: "go", text: code},
	{name: "typescript", text: code},
}

// Names lists the formats.
func Names() []string {
	var names []string
	for _, f := range formats {
		names = append(names, f.name)
	}
	return names
}

// Check fails if the options do not go together.
func (opts Options) Check() error {
	i := slices.Index(Names(), opts.Format)
	switch {
	case i < 0:
		return fmt.Errorf("unknown format %q%s", opts.Format, spell.Hint(opts.Format, Names(), "; use one of "+strings.Join(Names(), ", ")))
	case opts.Strict && formats[i].strict == nil:
		return fmt.Errorf("the %s format has no strict mode; -strict goes with openai, openai-responses, anthropic and bedrock", opts.Format)
	case opts.OutputSchemas && opts.Format != "openai-responses" && opts.Format != "gemini":
		return errors.New("-output-schemas goes with the formats openai-responses and gemini")
	case opts.InputExamples && opts.Format != "anthropic":
		return errors.New("-input-examples goes with the format anthropic")
	case opts.DeferLoading && opts.Format != "anthropic" && opts.Format != "openai-responses":
		return errors.New("-defer-loading goes with the formats anthropic and openai-responses")
	case opts.IndexOnly && opts.Format != "markdown":
		return errors.New("-into goes with the format markdown")
	case opts.Indent < 0 || opts.Indent > 16:
		return fmt.Errorf("-indent is %d; use 0 to 16", opts.Indent)
	}
	return opts.Card.check(opts.Format == "a2a")
}

// Write returns the document in a format.
func Write(doc *manifest.Document, opts Options) (*Output, error) {
	if err := opts.Check(); err != nil {
		return nil, err
	}
	f, out := formats[slices.Index(Names(), opts.Format)], new(Output)
	if f.text != nil {
		return out, f.text(doc, opts, out)
	}
	rules := f.rules
	var lenient *provider.Rules
	if opts.Strict {
		rules = f.strict
	}
	if opts.WherePossible {
		lenient = f.rules
	}
	tools := out.adapt(doc, rules, lenient)
	if out.Refusals != nil {
		return out, nil
	}
	var err error
	out.Data, err = jsontree.Encode(f.tools(tools, opts), opts.Indent)
	return out, err
}

func document(doc *manifest.Document, opts Options, out *Output) (err error) {
	out.Data, err = doc.Marshal(opts.Indent)
	return err
}

func code(doc *manifest.Document, opts Options, out *Output) error {
	if opts.WriteCode == nil {
		return fmt.Errorf("only toolvet export writes the format %s", opts.Format)
	}
	return opts.WriteCode(doc, opts.Format, out)
}

// Warn adds a warning.
func (out *Output) Warn(format string, args ...any) {
	out.Warnings = append(out.Warnings, fmt.Sprintf(format, args...))
}

// Refuse adds a refusal.
func (out *Output) Refuse(format string, args ...any) {
	out.Refusals = append(out.Refusals, fmt.Sprintf(format, args...))
}

// adapt returns the document's tools as a provider takes them, and notes all that is lost on the way.
// If lenient is not nil, it has the rules for a tool that cannot be strict.
func (out *Output) adapt(doc *manifest.Document, rules, lenient *provider.Rules) []*provider.Tool {
	var tools, strictTools []*provider.Tool
	for _, e := range doc.AllTools() {
		if slices.Contains(e.Unresolved, "input_schema") && e.InputSchema == nil {
			out.Refuse("tool %q has an input_schema that is not known from source; see toolvet show %[1]s, or leave its package out", e.Name)
			continue
		}
		t := rules.Adapt(e)
		if lenient != nil {
			if obstacle := whyNotStrict(t, strictTools, rules); obstacle != "" {
				out.Warn("tool %q is not strict: it %s", e.Name, obstacle)
				t = lenient.Adapt(e)
			} else {
				strictTools = append(strictTools, t)
			}
		}
		refusals := len(out.Refusals)
		for _, v := range t.Violations {
			switch v.Severity {
			case provider.Refused, provider.Invalid:
				out.Refuse("tool %q %s", e.Name, v)
			case provider.Advisory:
				out.Warn("tool %q %s", e.Name, v)
			}
		}
		switch {
		case t.Strict && slices.Contains(e.Unresolved, "input_schema") && len(out.Refusals) == refusals:
			out.Refuse("tool %q has an input_schema that is not wholly known from source, so %s cannot enforce it; state it with //toolvet:schema", e.Name, rules.Name)
		case e.Unresolved != nil:
			out.Warn("tool %q is exported without what is not known from source: %s", e.Name, strings.Join(e.Unresolved, ", "))
		}
		out.WarnOfVariants(kinds.Tool, e)
		tools = append(tools, t)
	}
	for _, v := range cmp.Or(lenient, rules).CheckSet(tools) {
		if v.Severity == provider.Advisory {
			out.Warn("there are %s", v.Text)
		} else {
			out.Refuse("there are %s", v.Text)
		}
	}
	out.WarnOfUnnamed(doc, kinds.Kind.IsCallable)
	if n := len(doc.Agents) + len(doc.Graphs); n > 0 {
		out.Warn("the format has only tools; agents and graphs (%d) are left out", n)
	}
	return tools
}

// whyNotStrict says what keeps a tool from being strict beside some that are, or returns "".
func whyNotStrict(t *provider.Tool, others []*provider.Tool, rules *provider.Rules) string {
	if i := slices.IndexFunc(t.Violations, func(v provider.Violation) bool { return v.Severity == provider.Refused }); i >= 0 {
		return t.Violations[i].String()
	}
	if slices.Contains(t.Unresolved, "input_schema") {
		return "has an input_schema that is not wholly known from source"
	}
	if excess := rules.CheckSet(append(slices.Clip(others), t)); excess != nil {
		return "would make " + excess[0].Text
	}
	return ""
}

// WarnOfVariants warns if an entry has variants, of which a format holds only the first.
func (out *Output) WarnOfVariants(kind kinds.Kind, e *manifest.Entry) {
	if e.Variants != nil {
		out.Warn("%s %q is registered %d times; the first is exported", kind, kinds.Key(e), len(e.Variants)+1)
	}
}

// WarnOfUnnamed warns of each registration of some kinds whose name is not known.
func (out *Output) WarnOfUnnamed(doc *manifest.Document, belongs func(kinds.Kind) bool) {
	for _, u := range doc.Unresolved {
		if belongs(kinds.Kind(u.Kind)) {
			out.Warn("a %s in %s.%s is left out: %s", u.Kind, u.Source.Package, u.Source.Function, u.Reason)
		}
	}
}
