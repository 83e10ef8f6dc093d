package track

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
	"github.com/toolvet/toolvet/internal/schema"
	"github.com/toolvet/toolvet/internal/support/jsontree"
	"github.com/toolvet/toolvet/manifest"
)

// A Form is one way in which a library describes a tool, an agent or a graph.
type Form struct {
	Kind    kinds.Kind
	Library string
	// Read fills in all but the name, from a struct.
	Read func(r *Reader, v eval.Value)
	// NameOf returns the name, or the URI or template. If it is nil, that is the field Name.
	NameOf func(m *eval.Machine, v eval.Value) eval.Value
	// Type is the struct's type, once that has been met.
	Type *ir.Type
	// ServedFrom names the method whose result the library takes as it is, if there is one.
	ServedFrom string
}

func (f *Form) NameIn(m *eval.Machine, v eval.Value) eval.Value {
	if f.NameOf != nil {
		return f.NameOf(m, v)
	}
	return m.Field(v, "Name")
}

// A Reader fills in an entry from a value, as that is at one moment.
type Reader struct {
	*entry.Entry

	Env     *Env
	Machine *eval.Machine
	Form    *Form
	// IsServed says that the value has reached its library.
	IsServed bool
}

// read returns the entry for a struct with the given name. It returns nil for a zero value, as is returned beside an error.
func (env *Env) read(m *eval.Machine, f *Form, v, name eval.Value, served bool) *entry.Entry {
	defer func(was bool) { env.reading = was }(env.reading)
	env.reading = true
	r := &Reader{Entry: &entry.Entry{Kind: f.Kind}, Env: env, Machine: m, Form: f, IsServed: served}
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
	} else if r.Name = r.ReadText("name", name); c.Site.Func != nil {
		site = c.Site
	}
	if site.Func == nil {
		return nil
	}
	r.Source = manifest.Source{Package: site.Func.Unit.Path, Function: site.Func.Name, File: site.Func.File, Framework: f.Library}
	r.Line, r.Col = site.Func.Position(site.Pos)
	r.Key, r.Foreign, r.Pos = place(site).String()+" "+r.Name, !site.Func.Unit.Local, env.nearest(stack, site, anchor)
	r.Via = via(stack, anchor)
	switch f.Kind {
	case kinds.Resource:
		r.URI, r.Name = r.Name, ""
	case kinds.Template:
		r.URITemplate, r.Name = r.Name, ""
	}
	if _, unknown := v.(*eval.Unknown); !unknown {
		f.Read(r, v)
	}
	for i := range r.Gaps {
		r.Gaps[i].Pos, r.Gaps[i].Place = cmp.Or(r.Gaps[i].Pos, r.Pos), cmp.Or(r.Gaps[i].Place, place(site))
	}
	slices.Sort(r.Unresolved)
	slices.Sort(r.Defaulted)
	return r.Entry
}

func place(site eval.Site) entry.Place { return handling.PlaceOf(site) }

func (env *Env) owns(site eval.Site) bool { return site.Func != nil && site.Func.Unit.Is(env.Package) }

// nearest returns the first of some sites that is in the package under analysis, or else the innermost call from it.
func (env *Env) nearest(stack *eval.Stack, sites ...eval.Site) token.Pos {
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

func (env *Env) locate(site eval.Site, stack *eval.Stack) entry.Spot {
	return entry.Spot{Place: place(site), Pos: env.nearest(stack, site)}
}

func (env *Env) newGap(key string, why *eval.Why) entry.Gap {
	return entry.Gap{Key: key, Cause: why.What, Place: place(why.Site), Open: why.Parameter, Shared: why.Shared, Pos: env.nearest(nil, why.Site)}
}

func (r *Reader) gap(key string, why *eval.Why) { r.Gaps = append(r.Gaps, r.Env.newGap(key, why)) }

func (r *Reader) LeaveUnresolved(key string, why *eval.Why) {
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

func (r *Reader) defaulted(key string) {
	if !slices.Contains(r.Defaulted, key) {
		r.Defaulted = append(r.Defaulted, key)
	}
}

func (r *Reader) ReadText(key string, v eval.Value) string {
	c := eval.AsConst(r.Machine.Resolve(v))
	switch {
	case c == nil:
		r.LeaveUnresolved(key, r.Machine.Cause(v))
		return ""
	case c.Defaulted:
		r.defaulted(key)
	}
	return c.Text
}

// ReadFlag reads a boolean, or a pointer to one.
func (r *Reader) ReadFlag(key string, v eval.Value) bool {
	v = r.Machine.Resolve(Deref(r.Machine, r.Machine.Resolve(v)))
	if eval.AsConst(v) == nil {
		r.LeaveUnresolved(key, r.Machine.Cause(v))
		return false
	}
	return !eval.IsZero(v)
}

// ReadJSON returns some JSON if it is wholly known, and notes what else is to be said of it.
func (r *Reader) ReadJSON(key string, e *library.Encoded) *jsontree.Value {
	for _, remark := range e.Remarks {
		switch {
		case remark.Why != nil:
			r.LeaveUnresolved(key, remark.Why)
		case remark.Fault != nil:
			r.LeaveUnresolved(key, r.Machine.Unknown("a value that cannot be encoded").Why)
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

// EncodeField returns the JSON of a field, or nothing if that is nil.
func (r *Reader) EncodeField(v eval.Value, field string) *library.Encoded {
	t := ir.AnyType
	if r.Form.Type != nil && r.Form.Type.Field(field) != nil {
		t = r.Form.Type.Field(field).Type
	}
	return r.Env.Encode(r.Machine, t, r.Machine.Field(v, field))
}

var SchemaKeys = [...]string{schema.Input: "input_schema", schema.Output: "output_schema"}

// schema reads a schema. It returns its text, what is known of the type that it was derived from, and whether it was.
func (r *Reader) schema(direction schema.Direction, e *library.Encoded) (json.RawMessage, *schema.Result, bool) {
	tree := r.ReadJSON(SchemaKeys[direction], e)
	for _, remark := range e.Remarks {
		if rivals, ok := errors.AsType[RivalFields](remark.Fault); ok {
			r.Failures = append(r.Failures, entry.Failure{Code: entry.RivalFields, Direction: direction, Detail: string(rivals)})
		} else if remark.Fault != nil {
			r.Failures = append(r.Failures, entry.Failure{Code: entry.InvalidRawJSON, Direction: direction, Detail: remark.Fault.Error()})
		}
	}
	if tree == nil && len(e.Tree.Get("properties").Pairs()) > 0 && r.Failures == nil {
		tree = e.Tree // the part that is known
	}
	d, isDerived := r.Env.Notes[e.Tree].(*Derived)
	if !isDerived && direction == schema.Input {
		d = r.Env.copiedFrom(tree)
	}
	if d == nil {
		return tree.Raw(), nil, false
	}
	result := d.Results[direction]
	if result != nil && result.Schema == nil && !result.Unresolved { // the library refuses the type, which a check reports
		r.Gaps = slices.DeleteFunc(r.Gaps, func(g entry.Gap) bool { return g.Key == SchemaKeys[direction] })
	}
	switch intact := d.Tree != nil && jsontree.Equal(d.Tree, e.Tree); {
	case intact && (e.Complete() || d.Unresolved):
		tree = d.Tree
	case result != nil && d.Tree != nil:
		result = afterEdits(result, d.Tree, tree)
	}
	if !d.ours && r.Foreign {
		result = nil
	}
	return tree.Raw(), result, true
}

func (r *Reader) ReadInput(e *library.Encoded) {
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
			r.Properties[path] = r.Env.locate(r.Env.Sites[at.Schema], nil)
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

func (r *Reader) ReadOutput(e *library.Encoded) {
	r.OutputSchema, r.Output, _ = r.schema(schema.Output, e)
}

// ReadMCPTool reads a tool from the JSON that an MCP server lists for it.
func (r *Reader) ReadMCPTool(tool *library.Encoded) {
	r.MCP = true
	r.Title = r.ReadJSON("title", tool.Part("title")).Str()
	r.Description = r.ReadJSON("description", tool.Part("description")).Str()
	r.ReadInput(tool.Part("inputSchema"))
	r.ReadOutput(tool.Part("outputSchema"))
	r.Meta = r.ReadJSON("_meta", tool.Part("_meta")).Raw()
	r.Icons = r.ReadJSON("icons", tool.Part("icons")).Raw()
	r.Execution = r.ReadJSON("execution", tool.Part("execution")).Raw()
	r.DeferLoading = r.ReadJSON("defer_loading", tool.Part("defer_loading")).IsTrue()

	r.annotations(tool.Part("annotations"))
}

// annotations keeps the hints that are known, even if others are not.
func (r *Reader) annotations(hints *library.Encoded) {
	r.ReadJSON("annotations", hints)
	var a manifest.Annotations
	if hints.Tree != nil && json.Unmarshal(hints.Tree.Raw(), &a) == nil && a != (manifest.Annotations{}) {
		r.Annotations = &a
	}
}

// Plain returns a definition that one call makes whole, for [ReadPlain].
func Plain(name, description, input, output eval.Value) *eval.Struct {
	return &eval.Struct{Names: []string{"Name", "Description", "Input", "Output"}, Fields: []eval.Value{name, description, input, output}}
}

var None eval.Value = eval.Zero{}

func ReadPlain(r *Reader, v eval.Value) {
	r.Description = r.ReadText("description", r.Machine.Field(v, "Description"))
	r.ReadInput(r.EncodeField(v, "Input"))
	r.ReadOutput(r.EncodeField(v, "Output"))
	r.Strict = r.ReadFlag("strict", r.Machine.Field(v, "Strict"))
}

func PlainForm(kind kinds.Kind, library string) *Form {
	return &Form{Kind: kind, Library: library, Read: ReadPlain}
}

// RivalFields is the error that two fields of a schema are set, which may not both be.
type RivalFields string

func (r RivalFields) Error() string { return string(r) + " are both set" }
