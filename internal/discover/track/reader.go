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

// This file turns a value of the evaluator's into an entry. Env.read fills in the name and the position, and the Read
// function of the library's Form fills in the rest, with the methods of Reader:
//
//	r.Description = r.ReadText("description", r.Machine.Field(v, "Description"))
//	r.ReadInput(r.EncodeField(v, "Parameters"))
//
// A parameter named key is the entry's key in the document, such as "description" or "input_schema". If a value is not
// known, the method lists that key as unresolved, and adds a gap that says why.

// A Form says how to read an entry from the struct in which one library describes a tool, an agent or another kind of
// entry. The models in package framework make the forms.
type Form struct {
	// Kind is the kind of the entries.
	Kind kinds.Kind
	// Library is the name of the framework in the entries' source, such as "go-sdk".
	Library string
	// Read fills in all of the entry but its name and position, from the struct v.
	Read func(r *Reader, v eval.Value)
	// NameOf returns the name of the struct v, or its URI or template. If NameOf is nil, the field Name is used.
	NameOf func(m *eval.Machine, v eval.Value) eval.Value
	// Type is the struct's type. Unless the model sets it, it is nil until [Env.FormOf] meets a literal.
	Type *ir.Type
	// ServedFrom names the method, if any, by which the library asks a type of the program's for its definition, such
	// as Info in eino. A struct that is made during a call of that method counts as served, without a registration.
	ServedFrom string
}

// NameIn returns the name, URI or template of v, which is a struct of this form.
func (f *Form) NameIn(m *eval.Machine, v eval.Value) eval.Value {
	if f.NameOf != nil {
		return f.NameOf(m, v)
	}
	return m.Field(v, "Name")
}

// A Reader fills in an entry from a value, as that is at one moment.
type Reader struct {
	*entry.Entry

	// Env and Machine are those of the evaluation in progress, and Form is the form of the value.
	Env     *Env
	Machine *eval.Machine
	Form    *Form
	// IsServed says that the value has reached its library. It is false for a sighting.
	IsServed bool
}

// read returns the entry for the struct v, under the given name. The entry is placed where its name is written if that
// is known. Otherwise it is placed at the registration, or for a sighting at the literal.
//
// It returns nil for a sighted struct with an empty name, such as the zero value that a function returns beside an
// error, and for a struct that has no position in any source.
func (env *Env) read(m *eval.Machine, f *Form, v, name eval.Value, served bool) *entry.Entry {
	defer func(was bool) { env.suppressSightings = was }(env.suppressSightings)
	env.suppressSightings = true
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
	r.CallChain = via(stack, anchor)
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

// owns reports whether a site is in the package under analysis.
func (env *Env) owns(site eval.Site) bool { return site.Func != nil && site.Func.Unit.Is(env.Package) }

// nearest returns a position in the package under analysis at which to report something: the first of the sites that is
// in the package, or else the innermost call on the stack that is. It returns [token.NoPos] if there is none.
func (env *Env) nearest(stack *eval.Stack, sites ...eval.Site) token.Pos {
	for ; stack != nil; stack = stack.Caller {
		sites = append(sites, stack.Call)
	}
	if i := slices.IndexFunc(sites, env.owns); i >= 0 {
		return sites[i].Pos
	}
	return token.NoPos
}

// via returns one place for each of the user's packages on a call stack: the innermost site in that package. The list
// starts with the innermost package. See [entry.Entry.CallChain].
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

// locate returns the place of a site, with the nearest position in the package under analysis.
func (env *Env) locate(site eval.Site, stack *eval.Stack) entry.Spot {
	return entry.Spot{Place: place(site), Pos: env.nearest(stack, site)}
}

func (env *Env) newGap(key string, why *eval.Why) entry.Gap {
	return entry.Gap{Key: key, Cause: why.What, Place: place(why.Site), Open: why.Parameter, FromPackageVariable: why.Shared, Pos: env.nearest(nil, why.Site)}
}

func (r *Reader) gap(key string, why *eval.Why) { r.Gaps = append(r.Gaps, r.Env.newGap(key, why)) }

// LeaveUnresolved lists a key of the entry as unresolved, and adds a gap with the cause why, unless the key is
// unresolved already. It also records the environment variables whose values are a part of the unknown text.
func (r *Reader) LeaveUnresolved(key string, why *eval.Why) {
	for _, variable := range why.Quotes {
		if quote := (entry.EnvReference{Variable: variable, Key: key}); !slices.Contains(r.ExposedVariables, quote) {
			r.ExposedVariables = append(r.ExposedVariables, quote)
		}
	}
	if r.Known(key) {
		r.Unresolved = append(r.Unresolved, key)
		r.gap(key, why)
	}
}

// defaulted notes that the value of a key is only a default, which the program may replace at run time.
func (r *Reader) defaulted(key string) {
	if !slices.Contains(r.Defaulted, key) {
		r.Defaulted = append(r.Defaulted, key)
	}
}

// ReadText returns the string v. If that is not known, it leaves the key unresolved and returns "".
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

// ReadFlag returns the boolean that v is or points to, with false for nil. If that is not known, it leaves the key
// unresolved and returns false.
func (r *Reader) ReadFlag(key string, v eval.Value) bool {
	v = r.Machine.Resolve(Deref(r.Machine, r.Machine.Resolve(v)))
	if eval.AsConst(v) == nil {
		r.LeaveUnresolved(key, r.Machine.Cause(v))
		return false
	}
	return !eval.IsZero(v)
}

// ReadJSON returns the tree of e, or nil if that is null. If any part of e is not known or cannot be encoded, it leaves
// the key unresolved and returns nil.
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

// EncodeField returns the JSON of a field of the struct v. It takes the field's type from [Form.Type], and encodes the
// field as a value of type any if it is not found there.
func (r *Reader) EncodeField(v eval.Value, field string) *library.Encoded {
	t := ir.AnyType
	if r.Form.Type != nil && r.Form.Type.Field(field) != nil {
		t = r.Form.Type.Field(field).Type
	}
	return r.Env.Encode(r.Machine, t, r.Machine.Field(v, field))
}

// SchemaKeys holds the document's key for the schema of each [schema.Direction].
var SchemaKeys = [...]string{schema.Input: "input_schema", schema.Output: "output_schema"}

// schema reads an input or output schema from its JSON, and records any failure to encode it. It returns:
//
//   - the schema's text, which may be only the part that is known;
//   - the fields and problems of the Go type that the schema was derived from, or nil;
//   - whether the schema was derived from a type, as opposed to written by hand.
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

// ReadInput sets the entry's input schema from its JSON, and notes whether the schema is partial or handwritten. For a
// handwritten schema, it also records where each property is written.
func (r *Reader) ReadInput(e *library.Encoded) {
	var isDerived bool
	r.InputSchema, r.Input, isDerived = r.schema(schema.Input, e)
	r.Partial = !e.Complete() && (r.Input == nil || !r.Input.Unresolved)
	if r.Partial {
		r.UnknownKeywords = lacking(e)
	}
	r.Handwritten = !isDerived && (e.Complete() || r.InputSchema != nil)
	if !r.Handwritten {
		return
	}
	r.PropertySpots = make(map[string]entry.Spot)
	e.Tree.Walk(func(path string, at jsontree.Child) {
		if at.Keyword == "properties" {
			r.PropertySpots[path] = r.Env.locate(r.Env.Sites[at.Schema], nil)
		}
	})
}

// lacking returns the keywords of a schema that are not known, by the path of the subschema that has them. The keyword
// "" means that any keyword of that subschema may be missing.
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

// ReadOutput sets the entry's output schema from its JSON.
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

// annotations sets the entry's annotations from their JSON. It keeps the hints that are known, even if others are not.
func (r *Reader) annotations(hints *library.Encoded) {
	r.ReadJSON("annotations", hints)
	var a manifest.Annotations
	if hints.Tree != nil && json.Unmarshal(hints.Tree.Raw(), &a) == nil && a != (manifest.Annotations{}) {
		r.Annotations = &a
	}
}

// Plain returns a struct that stands for a definition which a library takes as the arguments of one call, as in
// NewTool(name, description, handler). [ReadPlain] reads it. input and output are values that encode as the schemas,
// such as those of [Env.AsValue], or [None].
func Plain(name, description, input, output eval.Value) *eval.Struct {
	return &eval.Struct{Names: []string{"Name", "Description", "Input", "Output"}, Fields: []eval.Value{name, description, input, output}}
}

// None is the evaluator's zero value: nil, false, 0 or "". Being of type [eval.Value], it can be compared with any
// value.
var None eval.Value = eval.Zero{}

// ReadPlain is the Read function of a [Form] for the structs that [Plain] makes. It also reads the field Strict, which
// a model may add.
func ReadPlain(r *Reader, v eval.Value) {
	r.Description = r.ReadText("description", r.Machine.Field(v, "Description"))
	r.ReadInput(r.EncodeField(v, "Input"))
	r.ReadOutput(r.EncodeField(v, "Output"))
	r.Strict = r.ReadFlag("strict", r.Machine.Field(v, "Strict"))
}

// PlainForm returns a form for the structs that [Plain] makes.
func PlainForm(kind kinds.Kind, library string) *Form {
	return &Form{Kind: kind, Library: library, Read: ReadPlain}
}

// RivalFields is the error of encoding a schema struct in which two fields that exclude each other are both set. Its
// text names them, as in "Type and Types".
type RivalFields string

// Error says which two fields are both set.
func (r RivalFields) Error() string { return string(r) + " are both set" }
