package marker

import (
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"mime"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/discover/marker/directive"
	"github.com/toolvet/toolvet/internal/gosrc/doctext"
	"github.com/toolvet/toolvet/internal/gosrc/tags"
	"github.com/toolvet/toolvet/internal/support/jsontree"
	"github.com/toolvet/toolvet/internal/support/spell"
	"github.com/toolvet/toolvet/internal/support/uri"
	"github.com/toolvet/toolvet/manifest"
)

// A Marker is a function with a tool, agent, graph, prompt or resource directive.
type Marker struct {
	// Entry has all that the directives and the doc comment say.
	entry.Entry

	File *ast.File
	Decl *ast.FuncDecl
	Doc  doctext.Function

	InputType, OutputType, StateType types.Type // nil unless stated
	Params                           []*Param
	URIPos                           token.Pos
}

// A Param is what param directives say of one parameter.
type Param struct {
	Name, JSONName, Description string
	Pos                         token.Pos
	Optional                    bool
	Keywords                    []tags.Keyword
}

var (
	toolFlags = []string{"async", "readonly", "destructive", "idempotent", "openworld"}
	keys      = keysOf(kinds.Tool, kinds.Agent, kinds.Graph, kinds.Prompt, kinds.Resource)
	paramKeys = slices.Concat([]string{"name", "description", "optional"}, tags.Constraints)
)

// keysOf returns the keys of the directives that mark a function as each of some kinds.
func keysOf(marked ...kinds.Kind) map[kinds.Kind][]string {
	keys := make(map[kinds.Kind][]string)
	for _, kind := range marked {
		usage, _ := directive.UsageOf(string(kind))
		for _, key := range usage.Keys {
			keys[kind] = append(keys[kind], strings.TrimSuffix(key, "="))
		}
	}
	return keys
}

// A builder gathers the directives of one function.
type builder struct {
	*scanner
	*Marker

	given map[string]bool // the keys so far, each after the name of its directive
}

func (s *scanner) scanFunction(file *ast.File, decl *ast.FuncDecl, list []directive.Directive) {
	fn, ok := s.pass.TypesInfo.Defs[decl.Name].(*types.Func)
	if !ok {
		return
	}
	b := &builder{scanner: s, Marker: &Marker{File: file, Decl: decl}, given: make(map[string]bool)}
	b.Func, b.Name, b.Pos = fn, fn.Name(), decl.Name.Pos()
	if registers := named(list, "register"); len(registers) > 0 {
		b.register(registers)
	}
	for _, d := range list {
		switch kind := kinds.Kind(d.Name); {
		case keys[kind] == nil:
		case b.Kind != "" && b.Kind != kind:
			s.errorf(d.Pos, "%s is marked as both %s and %s; keep one, and give the other a function of its own", fn.Name(), b.Kind, kind)
		case b.Kind != "" && d.Text == "":
			s.errorf(d.Pos, "%s%s is repeated; remove one", directive.Prefix, d.Name)
		default:
			b.Kind = kind
			b.declare(d)
		}
	}
	for _, d := range list {
		b.refine(d, list)
	}
	if b.Kind == "" {
		return
	}
	b.Doc = doctext.ParseFunction(decl.Doc.Text())
	if !b.given[string(b.Kind)+" description"] {
		b.Description = b.Doc.Description
	}
	if b.Kind == kinds.Resource {
		b.checkURI()
	}
	b.Deprecated = doctext.IsDeprecated(decl.Doc.Text())
	if slices.Contains(b.Aliases, b.Name) {
		s.errorf(b.Pos, "%s has its own name, %q, as an alias; remove that", fn.Name(), b.Name)
	}
	s.Markers = append(s.Markers, b.Marker)
}

// args returns a directive's arguments, or reports why it cannot.
func (b *builder) args(d directive.Directive) ([]directive.Arg, bool) {
	args, err := d.Args()
	if err != nil {
		b.errorf(d.Pos, "%s%s is malformed: %v", directive.Prefix, d.Name, err)
	}
	return args, err == nil
}

// key returns the key that an argument sets: its own, "description" for a string, or the word itself for a flag.
// It reports whether the key is known, is given once, and has a value if it needs one.
func (b *builder) key(arg directive.Arg, scope string, known, flags []string) (string, bool) {
	key := arg.Key
	if key == "" && arg.Quoted {
		key = "description"
	} else if key == "" {
		key = arg.Value
	}
	name, _, _ := strings.Cut(scope, " ")
	repeatable := key == "tools" || key == "alias" || key == "enum" || key == "example"
	switch {
	case !slices.Contains(known, key) && arg.Key == "" && spell.Nearest(key, flags) == "":
		b.errorf(arg.Pos, "%s%s has the stray word %q; put a description in double quotes, and write anything else as key=value", directive.Prefix, name, key)
	case !slices.Contains(known, key):
		if arg.Key == "" {
			known = flags
		}
		b.misspelled(arg.Pos, key, known, "%s%s has the unknown key %q", directive.Prefix, name, key)
	case arg.Key == "" && !arg.Quoted && !slices.Contains(flags, key):
		b.errorf(arg.Pos, "%s%s has %s with no value; write %[3]s=value", directive.Prefix, name, key)
	case b.given[scope+" "+key] && !repeatable:
		b.errorf(arg.Pos, "%s%s gives %s twice; remove one", directive.Prefix, name, key)
	default:
		b.given[scope+" "+key] = true
		return key, true
	}
	return "", false
}

// declare reads the directive that marks a function.
func (b *builder) declare(d directive.Directive) {
	args, _ := b.args(d)
	for _, arg := range args {
		key, ok := b.key(arg, d.Name, keys[b.Kind], toolFlags)
		switch {
		case !ok:
		case key == "name":
			b.Name = arg.Value
			if b.Name == "" {
				b.errorf(arg.Pos, "%s%s has an empty name; give one, or remove name=", directive.Prefix, d.Name)
			}
		case key == "uri":
			b.URI, b.URIPos = arg.Value, arg.Pos
		case key == "mime":
			if _, _, err := mime.ParseMediaType(arg.Value); err != nil || !strings.Contains(arg.Value, "/") {
				b.errorf(arg.Pos, "mime=%s is no media type; write one such as text/markdown", arg.Value)
			}
			b.MIMEType = arg.Value
		case key == "title":
			b.Title = arg.Value
		case key == "description":
			b.Description = arg.Value
		case key == "input":
			b.InputType = b.evalType(arg)
		case key == "output":
			b.OutputType = b.evalType(arg)
		case key == "state":
			b.StateType = b.evalType(arg)
		case key == "tools":
			b.addTools(arg)
		case key == "alias":
			for alias := range strings.SplitSeq(arg.Value, ",") {
				alias = strings.TrimSpace(alias)
				if alias != "" && !slices.Contains(b.Aliases, alias) {
					b.Aliases = append(b.Aliases, alias)
				}
			}
		case key == "async":
			b.Async = b.flag(arg)
		default:
			b.annotate(key, b.flag(arg))
		}
	}
}

// checkURI judges the URI of a resource, and makes it a template if it has variables.
func (b *builder) checkURI() {
	var err error
	if uri.IsTemplate(b.URI) {
		b.Kind, b.URITemplate, b.URI = kinds.Template, b.URI, ""
		err = uri.Check(b.URITemplate)
	} else if _, err = url.Parse(b.URI); err != nil {
		err = errors.Unwrap(err)
	}
	switch {
	case b.URI+b.URITemplate == "":
		b.errorf(b.Pos, "%sresource has no URI; add one, as in uri=docs://pages/{name}", directive.Prefix)
	case err != nil:
		b.errorf(b.URIPos, "uri=%s does not parse (%v); correct it", b.ID(), err)
	}
}

func (b *builder) flag(arg directive.Arg) bool {
	if arg.Key != "" && arg.Value != "true" && arg.Value != "false" {
		b.errorf(arg.Pos, "%s is a flag, but has the value %q; write %[1]s or %[1]s=false", arg.Key, arg.Value)
	}
	return arg.Value != "false"
}

func (b *builder) annotate(flag string, value bool) {
	if b.Annotations == nil {
		b.Annotations = new(manifest.Annotations)
	}
	a := b.Annotations
	hints := map[string]**bool{
		"readonly": &a.ReadOnlyHint, "destructive": &a.DestructiveHint, "idempotent": &a.IdempotentHint, "openworld": &a.OpenWorldHint,
	}
	*hints[flag] = &value
}

func (b *builder) addTools(arg directive.Arg) {
	pos := arg.Pos + token.Pos(len("tools="))
	if arg.Quoted {
		pos++
	}
	for piece := range strings.SplitSeq(arg.Value, ",") {
		if name := strings.TrimSpace(piece); name != "" && !slices.Contains(b.Tools, name) {
			b.Tools, b.ToolsPos = append(b.Tools, name), append(b.ToolsPos, pos+token.Pos(strings.Index(piece, name)))
		}
		pos += token.Pos(len(piece) + len(","))
	}
}

func (b *builder) evalType(arg directive.Arg) types.Type {
	// In a slice type, anything but a complete type is an error: a value, or a generic type with no arguments.
	tv, err := types.Eval(b.pass.Fset, b.pass.Pkg, arg.Pos, "[]"+arg.Value)
	if slice, ok := tv.Type.(*types.Slice); err == nil && ok && tv.IsType() {
		return slice.Elem()
	}
	cause := "it is not a type"
	if typeErr, ok := err.(types.Error); ok { //nolint:errorlint // Eval does not wrap
		cause = typeErr.Msg
	}
	b.errorf(arg.Pos, "%s=%s is not a type in this file (%s); correct it", arg.Key, arg.Value, cause)
	return nil
}

// refine reads a directive that adds to that one.
func (b *builder) refine(d directive.Directive, list []directive.Directive) {
	needs := map[string]string{"meta": "tool, agent, graph, prompt or resource", "param": "tool, agent, prompt or resource", "edge": "graph"}[d.Name]
	if needs == "" {
		return
	}
	if b.Kind == "" || !strings.Contains(needs, string(b.Kind)) {
		// If the directive that it needs is misspelled, that has been reported.
		if b.Kind != "" || len(list) == len(directive.In(b.Decl.Doc))-len(named(directive.In(b.Decl.Doc), "ignore")) {
			b.errorf(d.Pos, "%s%s is on a function that is not marked as a %s, so it does nothing; mark it, or remove this", directive.Prefix, d.Name, needs)
		}
		return
	}
	args, ok := b.args(d)
	switch {
	case !ok:
	case d.Name == "meta":
		b.meta(d, args)
	case d.Name == "param":
		b.param(d, args)
	default:
		b.edge(d, args)
	}
}

func (b *builder) meta(d directive.Directive, args []directive.Arg) {
	if len(args) == 0 || slices.ContainsFunc(args, func(arg directive.Arg) bool { return arg.Key == "" }) {
		b.errorf(d.Pos, "%smeta takes key=value pairs; put a value with spaces in double quotes", directive.Prefix)
		return
	}
	if b.Metadata == nil {
		b.Metadata = make(map[string]json.RawMessage)
	}
	for _, arg := range args {
		value, err := jsontree.Parse([]byte(arg.Value))
		if err != nil || arg.Raw[0] == '"' {
			value = jsontree.String(arg.Value)
		}
		if b.Metadata[arg.Key] != nil {
			b.errorf(arg.Pos, "%smeta gives %s twice; remove one", directive.Prefix, arg.Key)
		}
		b.Metadata[arg.Key] = value.Raw()
	}
}

func (b *builder) param(d directive.Directive, args []directive.Arg) {
	if len(args) == 0 || args[0].Key != "" || args[0].Quoted {
		b.errorf(d.Pos, "%sparam does not start with the name of a parameter; add it", directive.Prefix)
		return
	}
	i := slices.IndexFunc(b.Params, func(p *Param) bool { return p.Name == args[0].Value })
	if i < 0 {
		i, b.Params = len(b.Params), append(b.Params, &Param{Name: args[0].Value, Pos: args[0].Pos})
	}
	p := b.Params[i]
	for _, arg := range args[1:] {
		key, ok := b.key(arg, "param "+p.Name, paramKeys, []string{"optional", "uniqueItems", "readOnly", "writeOnly", "deprecated"})
		switch {
		case !ok:
		case key == "name":
			p.JSONName = arg.Value
		case key == "description":
			p.Description = arg.Value
		case key == "optional":
			p.Optional = b.flag(arg)
		case key == "enum":
			for value := range strings.SplitSeq(arg.Value, ",") {
				p.Keywords = append(p.Keywords, tags.Keyword{Key: key, Value: strings.TrimSpace(value)})
			}
		case arg.Key == "":
			p.Keywords = append(p.Keywords, tags.Keyword{Key: key, Flag: true})
		default:
			p.Keywords = append(p.Keywords, tags.Keyword{Key: key, Value: arg.Value})
		}
	}
}

func (b *builder) edge(d directive.Directive, args []directive.Arg) {
	if len(args) < 2 || len(args) > 3 || args[0].Key+args[1].Key != "" || len(args) == 3 && args[2].Key != "when" {
		b.errorf(d.Pos, `%sedge is malformed; write FROM TO, and then when="label" if it is conditional`, directive.Prefix)
		return
	}
	edge := manifest.Edge{Source: args[0].Value, Target: args[1].Value}
	if len(args) == 3 {
		edge.Conditional, edge.Label = true, args[2].Value
	}
	if b.given[fmt.Sprintf("edge %#v", edge)] {
		b.errorf(d.Pos, "the edge from %s to %s is repeated; remove one", strconv.Quote(edge.Source), strconv.Quote(edge.Target))
		return
	}
	b.given[fmt.Sprintf("edge %#v", edge)] = true
	b.Edges, b.EdgesPos = append(b.Edges, edge), append(b.EdgesPos, d.Pos)
}
