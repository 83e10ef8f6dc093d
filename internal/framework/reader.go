package framework

import (
	"cmp"
	"encoding/json"
	"errors"
	"go/token"
	"slices"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/eval/library"
	"github.com/toolvet/toolvet/internal/handling"
	"github.com/toolvet/toolvet/internal/jsontree"
	"github.com/toolvet/toolvet/internal/schema"
	"github.com/toolvet/toolvet/manifest"
)

// A form is one way in which a library describes a tool, an agent or a graph.
type form struct {
	kind    kinds.Kind
	library string
	// read fills in all but the name, from a struct.
	read func(r *reader, v eval.Value)
	// name returns the name, or the URI or template. If it is nil, that is the field Name.
	name func(m *eval.Machine, v eval.Value) eval.Value
	// typ is the struct's type, once that has been met.
	typ *ir.Type
	// servedFrom names the method whose result the library takes as it is, if there is one.
	servedFrom string
}

func (f *form) nameOf(m *eval.Machine, v eval.Value) eval.Value {
	if f.name != nil {
		return f.name(m, v)
	}
	return m.Field(v, "Name")
}

// A reader fills in an entry from a value, as that is at one moment.
type reader struct {
	*entry.Entry

	env  *env
	m    *eval.Machine
	form *form
	// served says that the value has reached its library.
	served bool
}

// read returns the entry for a struct with the given name. It returns nil for a zero value, as is returned beside an error.
func (env *env) read(m *eval.Machine, f *form, v, name eval.Value, served bool) *entry.Entry {
	defer func(was bool) { env.reading = was }(env.reading)
	env.reading = true
	r := &reader{Entry: &entry.Entry{Kind: f.kind}, env: env, m: m, form: f, served: served}
	site, stack := m.Site(), m.Stack()
	s, isStruct := v.(*eval.Struct)
	if isStruct && s.Origin != nil && s.Origin.Site.Func != nil && !served {
		site, stack = s.Origin.Site, s.Origin.Stack
	}
	anchor := site
	if c := eval.AsConst(name); c == nil {
		why := m.Cause(name)
		r.Reason = "the name comes from " + why.What
		if why.Parameter {
			r.Reason = "the name comes from a caller that cannot be followed"
		}
		r.gap("name", why)
	} else if c.Text == "" && !served {
		return nil
	} else if r.Name = r.text("name", name); c.Site.Func != nil {
		site = c.Site
	}
	if site.Func == nil {
		return nil
	}
	r.Source = manifest.Source{Package: site.Func.Unit.Path, Function: site.Func.Name, File: site.Func.File, Framework: f.library}
	r.Line, r.Col = site.Func.Position(site.Pos)
	r.Key, r.Foreign, r.Pos = place(site).String()+" "+r.Name, !site.Func.Unit.Local, env.nearest(stack, site, anchor)
	r.Via = via(stack, anchor)
	switch f.kind {
	case kinds.Resource:
		r.URI, r.Name = r.Name, ""
	case kinds.Template:
		r.URITemplate, r.Name = r.Name, ""
	}
	if _, unknown := v.(*eval.Unknown); !unknown {
		f.read(r, v)
	}
	for i := range r.Gaps {
		r.Gaps[i].Pos, r.Gaps[i].Place = cmp.Or(r.Gaps[i].Pos, r.Pos), cmp.Or(r.Gaps[i].Place, place(site))
	}
	slices.Sort(r.Unresolved)
	slices.Sort(r.Defaulted)
	return r.Entry
}

func place(site eval.Site) entry.Place { return handling.PlaceOf(site) }

func (env *env) owns(site eval.Site) bool { return site.Func != nil && site.Func.Unit.Is(env.Package) }

// nearest returns the first of some sites that is in the package under analysis, or else the innermost call from it.
func (env *env) nearest(stack *eval.Stack, sites ...eval.Site) token.Pos {
	for ; stack != nil; stack = stack.Caller {
		sites = append(sites, stack.Call)
	}
	if i := slices.IndexFunc(sites, env.owns); i >= 0 {
		return sites[i].Pos
	}
	return token.NoPos
}

// via returns the place at which each package on a stack calls on, innermost first.
func via(stack *eval.Stack, innermost eval.Site) (places []entry.Place) {
	for site := innermost; ; site, stack = stack.Call, stack.Caller {
		isKnown := func(p entry.Place) bool { return p.Package == site.Func.Unit.Path }
		if site.Func != nil && site.Func.Unit.Local && !slices.ContainsFunc(places, isKnown) {
			places = append(places, place(site))
		}
		if stack == nil {
			return places
		}
	}
}

func (env *env) locate(site eval.Site, stack *eval.Stack) entry.Spot {
	return entry.Spot{Place: place(site), Pos: env.nearest(stack, site)}
}

func (env *env) newGap(key string, why *eval.Why) entry.Gap {
	return entry.Gap{Key: key, Cause: why.What, Place: place(why.Site), Open: why.Parameter, Shared: why.Shared, Pos: env.nearest(nil, why.Site)}
}

func (r *reader) gap(key string, why *eval.Why) { r.Gaps = append(r.Gaps, r.env.newGap(key, why)) }

func (r *reader) unresolved(key string, why *eval.Why) {
	for _, variable := range why.Quotes {
		if quote := (entry.Quote{Variable: variable, Key: key}); !slices.Contains(r.Quoted, quote) {
			r.Quoted = append(r.Quoted, quote)
		}
	}
	if r.Known(key) {
		r.Unresolved = append(r.Unresolved, key)
		r.gap(key, why)
	}
}

func (r *reader) defaulted(key string) {
	if !slices.Contains(r.Defaulted, key) {
		r.Defaulted = append(r.Defaulted, key)
	}
}

func (r *reader) text(key string, v eval.Value) string {
	c := eval.AsConst(r.m.Resolve(v))
	switch {
	case c == nil:
		r.unresolved(key, r.m.Cause(v))
		return ""
	case c.Defaulted:
		r.defaulted(key)
	}
	return c.Text
}

// flag reads a boolean, or a pointer to one.
func (r *reader) flag(key string, v eval.Value) bool {
	v = r.m.Resolve(deref(r.m, r.m.Resolve(v)))
	if eval.AsConst(v) == nil {
		r.unresolved(key, r.m.Cause(v))
		return false
	}
	return !eval.IsZero(v)
}

// tree returns some JSON if it is wholly known, and notes what else is to be said of it.
func (r *reader) tree(key string, e *library.Encoded) *jsontree.Value {
	for _, remark := range e.Remarks {
		switch {
		case remark.Why != nil:
			r.unresolved(key, remark.Why)
		case remark.Fault != nil:
			r.unresolved(key, r.m.Unknown("a value that cannot be encoded").Why)
		}
	}
	if !e.Complete() || e.Tree.Is(jsontree.KindNull) {
		return nil
	}
	if e.Defaulted() {
		r.defaulted(key)
	}
	return e.Tree
}

// encode returns the JSON of a field, or nothing if that is nil.
func (r *reader) encode(v eval.Value, field string) *library.Encoded {
	t := ir.AnyType
	if r.form.typ != nil && r.form.typ.Field(field) != nil {
		t = r.form.typ.Field(field).Type
	}
	return r.env.Encode(r.m, t, r.m.Field(v, field))
}

var schemaKeys = [...]string{schema.Input: "input_schema", schema.Output: "output_schema"}

// schema reads a schema. It returns its text, what is known of the type that it was derived from, and whether it was.
func (r *reader) schema(direction schema.Direction, e *library.Encoded) (json.RawMessage, *schema.Result, bool) {
	tree := r.tree(schemaKeys[direction], e)
	for _, remark := range e.Remarks {
		if rivals, ok := errors.AsType[rivalFields](remark.Fault); ok {
			r.Failures = append(r.Failures, entry.Failure{Code: entry.RivalFields, Direction: direction, Detail: string(rivals)})
		} else if remark.Fault != nil {
			r.Failures = append(r.Failures, entry.Failure{Code: entry.InvalidRawJSON, Direction: direction, Detail: remark.Fault.Error()})
		}
	}
	if tree == nil && len(e.Tree.Get("properties").Pairs()) > 0 && r.Failures == nil {
		tree = e.Tree // the part that is known
	}
	d, isDerived := r.env.Notes[e.Tree].(*derived)
	if !isDerived && direction == schema.Input {
		d = r.env.copiedFrom(tree)
	}
	if d == nil {
		return tree.Raw(), nil, false
	}
	result := d.results[direction]
	if result != nil && result.Schema == nil && !result.Unresolved { // the library refuses the type, which a check reports
		r.Gaps = slices.DeleteFunc(r.Gaps, func(g entry.Gap) bool { return g.Key == schemaKeys[direction] })
	}
	switch intact := d.tree != nil && jsontree.Equal(d.tree, e.Tree); {
	case intact && (e.Complete() || d.unresolved):
		tree = d.tree
	case result != nil && d.tree != nil:
		result = afterEdits(result, d.tree, tree)
	}
	if !d.ours && r.Foreign {
		result = nil
	}
	return tree.Raw(), result, true
}

func (r *reader) input(e *library.Encoded) {
	var isDerived bool
	r.InputSchema, r.Input, isDerived = r.schema(schema.Input, e)
	r.Partial = !e.Complete() && (r.Input == nil || !r.Input.Unresolved)
	if r.Partial {
		r.Lacking = lacking(e)
	}
	r.Handwritten = !isDerived && (e.Complete() || r.InputSchema != nil)
	if !r.Handwritten {
		return
	}
	r.Properties = make(map[string]entry.Spot)
	e.Tree.Walk(func(path string, at jsontree.Child) {
		if at.Keyword == "properties" {
			r.Properties[path] = r.env.locate(r.env.Sites[at.Schema], nil)
		}
	})
}

// lacking returns, by path, the keywords of a schema that are not known.
func lacking(e *library.Encoded) map[string][]string {
	paths, keywords := make(map[*jsontree.Value]string), make(map[string][]string)
	e.Tree.Walk(func(path string, at jsontree.Child) { paths[at.Schema] = path })
	for _, remark := range e.Remarks {
		if remark.Why == nil && remark.Fault == nil {
			continue
		}
		path, keyword, node := "", "", e.Tree
		for _, key := range remark.Path {
			keyword, node = cmp.Or(keyword, key), node.Get(key)
			if inner, isSchema := paths[node]; isSchema && node != nil {
				path, keyword = inner, ""
			}
		}
		keywords[path] = append(keywords[path], keyword)
	}
	return keywords
}

func (r *reader) output(e *library.Encoded) { r.OutputSchema, r.Output, _ = r.schema(schema.Output, e) }

// mcpTool reads a tool from the JSON that an MCP server lists for it.
func (r *reader) mcpTool(tool *library.Encoded) {
	r.MCP = true
	r.Title = r.tree("title", tool.Part("title")).Str()
	r.Description = r.tree("description", tool.Part("description")).Str()
	r.input(tool.Part("inputSchema"))
	r.output(tool.Part("outputSchema"))
	r.Meta = r.tree("_meta", tool.Part("_meta")).Raw()
	r.Icons = r.tree("icons", tool.Part("icons")).Raw()
	r.Execution = r.tree("execution", tool.Part("execution")).Raw()
	r.DeferLoading = r.tree("defer_loading", tool.Part("defer_loading")).IsTrue()

	r.annotations(tool.Part("annotations"))
}

// annotations keeps the hints that are known, even if others are not.
func (r *reader) annotations(hints *library.Encoded) {
	r.tree("annotations", hints)
	var a manifest.Annotations
	if hints.Tree != nil && json.Unmarshal(hints.Tree.Raw(), &a) == nil && a != (manifest.Annotations{}) {
		r.Annotations = &a
	}
}

// plain returns a definition that one call makes whole, for [readPlain].
func plain(name, description, input, output eval.Value) *eval.Struct {
	return &eval.Struct{Names: []string{"Name", "Description", "Input", "Output"}, Fields: []eval.Value{name, description, input, output}}
}

var none eval.Value = eval.Zero{}

func readPlain(r *reader, v eval.Value) {
	r.Description = r.text("description", r.m.Field(v, "Description"))
	r.input(r.encode(v, "Input"))
	r.output(r.encode(v, "Output"))
	r.Strict = r.flag("strict", r.m.Field(v, "Strict"))
}

func plainForm(kind kinds.Kind, library string) *form {
	return &form{kind: kind, library: library, read: readPlain}
}
