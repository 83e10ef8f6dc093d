package typed

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	gofmt "go/format"
	"go/token"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/gosrc/doctext"
	"github.com/toolvet/toolvet/internal/output/format"
	"github.com/toolvet/toolvet/internal/output/provider"
	"github.com/toolvet/toolvet/internal/schema/lint"
	"github.com/toolvet/toolvet/internal/support/jsontree"
	"github.com/toolvet/toolvet/internal/support/uri"
	"github.com/toolvet/toolvet/manifest"
)

// This file writes a Go package that serves a document with the official SDK.

// An sdkKind has the SDK's names for a kind of entry other than a tool.
type sdkKind struct {
	kind kinds.Kind
	// typeName is that of its struct, and call is the start of the names of its request and result.
	typeName, call string
}

var sdkKinds = []sdkKind{{kinds.Prompt, "Prompt", "GetPrompt"}, {kinds.Resource, "Resource", "ReadResource"}, {kinds.Template, "ResourceTemplate", "ReadResource"}}

// A goPackage gathers the three parts of the file that each entry adds to. The file itself has the declarations.
type goPackage struct {
	goFile

	handlers, register goFile
	methods            scope
}

func (opts Options) writeGo(doc *manifest.Document, out *format.Output) error {
	name := cmp.Or(opts.Package, "tools")
	if !token.IsIdentifier(name) || name == "_" {
		return fmt.Errorf("-package is %q, which is no name in Go", name)
	}
	refuseWhatSDKCannotServe(doc, out)
	if out.Refusals != nil {
		return nil
	}
	p := &goPackage{methods: newScope("Handlers")} // a method of that name could not be promoted from the embedded interface
	var tools []*tool
	for _, e := range doc.AllTools() {
		listed := provider.AsListed(e)
		ident := p.methods.take(cmp.Or(exported(e.Name), "Tool"))
		tools = append(tools, opts.newTool(e, ident, listed.Get("inputSchema"), listed.Get("outputSchema"), e.Stream || provider.NestsResult(e)))
	}
	p.declarations = newDeclarations(rootsOf(tools), newScope("Handlers", "Register", "Instructions"))
	for _, server := range kinds.Server.Section().Sorted(doc) {
		constant := "Instructions"
		if len(doc.Servers) > 1 {
			constant = p.take(exported(server.Name) + constant)
		}
		p.line("\n// %s are for mcp.ServerOptions.\nconst %[1]s = %s", constant, goString(server.Instructions))
	}
	for _, t := range tools {
		p.addTool(t)
	}
	for _, k := range sdkKinds {
		for _, e := range k.kind.Section().Sorted(doc) {
			p.addListed(k, e)
		}
	}
	if slices.ContainsFunc(tools, hasPointerHint) { // new(true) needs a later Go than the SDK does
		p.line("\nfunc pointer(hint bool) *bool { return &hint }")
	}
	var file printer
	file.line("// Package %s defines what an MCP server lists, for the official Go SDK.\npackage %[1]s\n\nimport (", name)
	if p.handlers.Len() > 0 {
		file.line(`"context"`)
	}
	if len(tools) > 0 || strings.Contains(p.String(), "json.Number(") {
		file.line(`"encoding/json"`)
	}
	file.line("\n%q\n)", "github.com/modelcontextprotocol/go-sdk/mcp")
	file.line("\n// Handlers has a method for each thing that the server offers.\ntype Handlers interface {\n%s}", &p.handlers)
	file.line("\n// Register adds them all to a server.\nfunc Register(server *mcp.Server, h Handlers) {\n%s}\n%s", &p.register, p)
	var err error
	out.Data, err = gofmt.Source([]byte(file.String()))
	return err
}

func hasPointerHint(t *tool) bool {
	return t.Annotations != nil && cmp.Or(t.Annotations.DestructiveHint, t.Annotations.OpenWorldHint) != nil
}

// refuseWhatSDKCannotServe notes each entry that is not known, or that the SDK would panic on.
func refuseWhatSDKCannotServe(doc *manifest.Document, out *format.Output) {
	const remedy = "read it from the running server with -from-mcp"
	for _, u := range doc.Unresolved {
		out.Refuse("a %s in %s.%s has no known name; %s", u.Kind, u.Source.Package, u.Source.Function, remedy)
	}
	for _, section := range kinds.Sections {
		if !section.Kind.IsServed() {
			continue
		}
		for _, e := range section.Sorted(doc) {
			label := entry.Label(section.Kind, kinds.Key(e))
			if e.Unresolved != nil {
				out.Refuse("%s has its %s from what is not known from source; %s", label, strings.Join(e.Unresolved, " and "), remedy)
			} else if err := sdkPanic(section.Kind, e); err != nil {
				out.Refuse("%s would make go-sdk panic: %v; correct it, or leave it out with -exclude", label, err)
			}
			item, zero := provider.Item(section.Kind, e), zeros["number"]
			if jsontree.Equal(item.Get("size"), zero) || jsontree.Equal(item.Get("annotations").Get("priority"), zero) {
				out.Warn("%s loses its size or priority of 0, which go-sdk leaves out of a literal", label)
			}
			if e.Execution != nil || e.DeferLoading {
				out.Warn("%s loses its execution or defer_loading, for which go-sdk has no field", label)
			}
		}
	}
}

// sdkPanic makes the tests that the SDK makes of an entry when it is added.
func sdkPanic(kind kinds.Kind, e *manifest.Entry) (err error) {
	switch kind {
	case kinds.Resource:
		_, err = url.Parse(e.URI)
	case kinds.Template:
		err = uri.Check(e.URITemplate)
	case kinds.Tool:
		listed := provider.AsListed(e)
		if listed.Get("inputSchema").Get("type").Str() != "object" {
			return errors.New(`its input does not have the type "object"`)
		}
		if faults := lint.Headers(listed.Get("inputSchema")); len(faults) > 0 {
			return fmt.Errorf("the x-mcp-header of %s %s", faults[0].Path, faults[0].Code.Reason())
		}
		for _, key := range []string{"inputSchema", "outputSchema"} {
			if schema := new(jsonschema.Schema); listed.Get(key) != nil && err == nil {
				err = json.Unmarshal(listed.Get(key).Raw(), schema)
				if err == nil {
					_, err = schema.Resolve(&jsonschema.ResolveOptions{ValidateDefaults: true})
				}
			}
		}
	}
	return err
}

func (p *goPackage) addTool(t *tool) {
	input, output := p.root(t.input, t.ident+"Input"), "any"
	if t.output != nil {
		output = p.root(t.output, t.ident+"Output")
	}
	p.addMethod(t.ident, fmt.Sprintf("handles the tool %q.", t.Name), t.Entry,
		fmt.Sprintf("(ctx context.Context, req *mcp.CallToolRequest, in %s) (*mcp.CallToolResult, %s, error)", input, output))
	p.register.line("mcp.AddTool(server, %s, h.%s)", p.addVariable(t.ident, "Tool", provider.AsListed(t.Entry)), t.ident)
}

func (p *goPackage) addListed(k sdkKind, e *manifest.Entry) {
	ident := cmp.Or(exported(e.Name), "Unnamed")
	method := "Read" + ident
	if k.kind == kinds.Prompt {
		method = ident + "Prompt"
	}
	method = p.methods.take(method)
	p.addMethod(method, fmt.Sprintf("handles the %s %q.", k.kind, kinds.Key(e)), e, fmt.Sprintf("(ctx context.Context, req *mcp.%sRequest) (*mcp.%[1]sResult, error)", k.call))
	p.register.line("server.Add%s(%s, h.%s)", k.typeName, p.addVariable(ident, k.typeName, provider.Item(k.kind, e)), method)
}

func (p *goPackage) addMethod(name, what string, e *manifest.Entry, signature string) {
	p.handlers.comment(name, name+" "+what+"\n"+doctext.FirstSentence(e.Description))
	p.handlers.line("%s%s", name, signature)
}

// addVariable declares an item of a list as one of the SDK's structs, and returns the variable's name.
func (p *goPackage) addVariable(ident, typeName string, item *jsontree.Value) string {
	name := p.take(unexported(ident) + typeName)
	p.line("\nvar %s = &mcp.%s{\n%s,\n}", name, typeName, strings.Join(sdkFields(item, typeName), ",\n"))
	return name
}

// sdkNames has the SDK's fields whose names are not those of their keys.
var sdkNames = map[string]string{"mimeType": "MIMEType", "src": "Source"}

// sdkFields returns the members of an object as the fields of a literal.
func sdkFields(item *jsontree.Value, typeName string) (fields []string) {
	each := func(list *jsontree.Value, spell func(*jsontree.Value) string) (text string) {
		for _, item := range list.Items {
			text += spell(item) + ",\n"
		}
		return "{\n" + text + "}"
	}
	asStruct := func(v *jsontree.Value) string { return "{" + strings.Join(sdkFields(v, typeName), ", ") + "}" }
	for _, m := range item.Members {
		value := m.Value.Text
		switch {
		case m.Key == "execution" || m.Key == "defer_loading":
			continue
		case m.Key == "destructiveHint" || m.Key == "openWorldHint":
			value = "pointer(" + value + ")"
		case m.Key == "inputSchema" || m.Key == "outputSchema":
			value = rawJSON + "(" + jsonLiteral(m.Value) + ")"
		case m.Key == "_meta":
			value = "mcp.Meta" + strings.TrimPrefix(goValue(m.Value), "map[string]any")
		case m.Key == "annotations":
			value = "&mcp." + map[bool]string{true: "Tool"}[typeName == "Tool"] + "Annotations" + asStruct(m.Value)
		case m.Key == "icons":
			value = "[]mcp.Icon" + each(m.Value, asStruct)
		case m.Key == "arguments":
			value = "[]*mcp.PromptArgument" + each(m.Value, asStruct)
		case m.Key == "sizes" || m.Key == "audience":
			value = map[string]string{"sizes": "[]string", "audience": "[]mcp.Role"}[m.Key] + strings.TrimPrefix(goValue(m.Value), "[]any")
		case m.Value.Is(jsontree.KindString):
			value = goString(value)
		}
		if value != "false" {
			fields = append(fields, cmp.Or(sdkNames[m.Key], joinWords(m.Key))+": "+value)
		}
	}
	return fields
}

// goString quotes a text, with a line of code for each of its lines.
func goString(text string) string {
	var lines []string
	for line := range strings.Lines(text) {
		lines = append(lines, strconv.Quote(line))
	}
	return cmp.Or(strings.Join(lines, " +\n"), `""`)
}

// jsonLiteral returns a schema in a raw string, with a line for each of its keywords, and for each property and definition.
func jsonLiteral(schema *jsontree.Value) string {
	var block func(v *jsontree.Value, indent string) string
	block = func(v *jsontree.Value, indent string) string {
		var lines []string
		for _, m := range v.Members {
			value := oneLine(m.Value)
			if isRoot := v == schema; isRoot && len(m.Value.Members) > 0 && slices.Contains([]string{"properties", "$defs", "definitions"}, m.Key) {
				value = block(m.Value, indent+"\t")
			}
			lines = append(lines, "\n"+indent+"\t"+oneLine(jsontree.String(m.Key))+": "+value)
		}
		return "{" + strings.Join(lines, ",") + "\n" + indent + "}"
	}
	text := oneLine(schema)
	if len(schema.Members) > 0 {
		text = block(schema, "\t")
	}
	return "`" + strings.NewReplacer("`", `\u0060`, "\ufeff", `\ufeff`).Replace(text) + "`"
}

// goValue returns a literal that encodes as a JSON value.
func goValue(v *jsontree.Value) string {
	var parts []string
	for _, item := range v.Items {
		parts = append(parts, goValue(item))
	}
	for _, m := range v.Members {
		parts = append(parts, strconv.Quote(m.Key)+": "+goValue(m.Value))
	}
	switch _, err := strconv.ParseInt(v.Text, 10, 32); {
	case v.Is(jsontree.KindObject):
		return "map[string]any{" + strings.Join(parts, ", ") + "}"
	case v.Is(jsontree.KindArray):
		return "[]any{" + strings.Join(parts, ", ") + "}"
	case v.Is(jsontree.KindString):
		return strconv.Quote(v.Text)
	case v.Is(jsontree.KindNull):
		return "nil"
	case v.Is(jsontree.KindNumber) && err != nil:
		return "json.Number(" + strconv.Quote(v.Text) + ")"
	}
	return v.Text
}
