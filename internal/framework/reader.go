package framework

import (
	"encoding/json"
	"go/token"
	"go/types"
	"slices"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/jsontree"
	"github.com/toolvet/toolvet/internal/schema"
	"github.com/toolvet/toolvet/manifest"
)

// A reader fills in an entry from a frozen value.
type reader struct {
	*entry.Entry

	event *eval.Event
	pkg   *types.Package
}

// Read returns the entry that an event stands for, or nil if it stands for none.
func (env *Env) Read(event *eval.Event) *entry.Entry {
	fn := event.Site.Func
	r := &reader{Entry: &entry.Entry{Pos: event.Pos, Key: event.Key, Replaces: event.Replaces, Handler: event.Handler}, event: event, pkg: env.options.Package}
	r.Source = manifest.Source{Package: fn.Package, Function: fn.Name, File: fn.File}
	r.Line, r.Col = event.Site.LineCol()
	r.Foreign = !event.Site.Pos(env.options.Package).IsValid()
	if event.Exhausted {
		r.Kind, r.Reason = entry.Tool, "the function is recursive, or takes too many steps, and was not followed to its end"
		return r.Entry
	}
	env.readers[event.Type](r, event.Value)
	switch {
	case r.Kind == "":
	case r.Name == "" && r.Reason == "" && !event.Registered:
		return nil // a zero value, as returned beside an error
	case r.Foreign && r.Reason == "" && !fn.Local:
		return nil // another module's tool counts only if its package is named
	}
	r.noteEdits()
	slices.Sort(r.Unresolved)
	slices.Sort(r.Defaulted)
	return r.Entry
}

// keyOf gives the key of the document that each field of a framework's tool ends up in.
var keyOf = [][2]string{
	{"Name", "name"}, {"Title", "title"}, {"Description", "description"}, {"Annotations", "annotations"},
	{"InputSchema", "input_schema"}, {"RawInputSchema", "input_schema"}, {"OutputSchema", "output_schema"}, {"RawOutputSchema", "output_schema"},
}

// noteEdits connects code that edits and registers tools that are not known with the tools that are known but not seen to be registered.
func (r *reader) noteEdits() {
	for _, pair := range keyOf {
		condition := r.Source.Framework + " edits " + pair[0]
		if slices.Contains(r.event.Edited, pair[0]) {
			r.Raises = append(r.Raises, condition)
		}
		if !r.event.Registered && r.MCP {
			r.Doubts = append(r.Doubts, entry.Doubt{If: condition, Key: pair[1]})
		}
	}
}

// start reads the name.
func (r *reader) start(kind entry.Kind, library string, v eval.Value) {
	r.Kind, r.Source.Framework = kind, library
	name := eval.Field(v, "Name")
	if _, known := eval.Text(name); known {
		r.Name = r.text("name", name)
		return
	}
	r.Reason = "the name is computed at run time"
	if u, ok := name.(*eval.Unknown); ok && u.Param {
		r.Reason = "the name comes from a caller that cannot be followed"
	}
}

func (r *reader) unresolved(key string) {
	if !slices.Contains(r.Unresolved, key) {
		r.Unresolved = append(r.Unresolved, key)
	}
}

func (r *reader) defaulted(key string) {
	if !slices.Contains(r.Defaulted, key) {
		r.Defaulted = append(r.Defaulted, key)
	}
}

func (r *reader) text(key string, v eval.Value) string {
	text, known := eval.Text(v)
	if !known {
		r.unresolved(key)
	} else if c, ok := v.(*eval.Const); ok && c.Defaulted {
		r.defaulted(key)
	}
	return text
}

// schema reads a schema that is derived, written as a literal, or given as raw JSON.
func (r *reader) schema(key string, v eval.Value) (json.RawMessage, *schema.Result) {
	if derived, ok := v.(*eval.Schema); ok {
		if derived.Unresolved {
			r.unresolved(key)
		}
		return derived.Tree.Raw(), derived.Result
	}
	if v == nil {
		return nil, nil
	}
	e := encoder{sites: make(map[*jsontree.Value]eval.Site)}
	tree := e.encode(v)
	direction := schema.Input
	if key == "output_schema" {
		direction = schema.Output
	}
	if e.invalid != nil {
		r.Failures = append(r.Failures, entry.Failure{Code: entry.InvalidRawJSON, Direction: direction, Detail: e.invalid.Error()})
	}
	if e.rivals != "" {
		r.Failures = append(r.Failures, entry.Failure{Code: entry.RivalFields, Direction: direction, Detail: e.rivals})
	}
	if e.unknown {
		r.unresolved(key)
		return nil, nil
	}
	if e.defaulted {
		r.defaulted(key)
	}
	if key == "input_schema" {
		r.PropertyPos = make(map[string]token.Pos)
		tree.Walk(func(path string, at jsontree.Child) {
			if at.Keyword == "properties" {
				r.PropertyPos[path] = e.sites[at.Schema].Pos(r.pkg)
			}
		})
	}
	return tree.Raw(), nil
}

func (r *reader) input(v eval.Value) {
	r.InputSchema, r.Input = r.schema("input_schema", v)
	_, derived := v.(*eval.Schema)
	r.Handwritten = !derived
}

func (r *reader) output(v eval.Value) {
	r.OutputSchema, r.Output = r.schema("output_schema", v)
	if derived, ok := v.(*eval.Schema); ok && derived.AsOutput != nil {
		r.Output = derived.AsOutput
	}
}

// annotations reads a struct with MCP's hints. The hints named as always written are false when absent.
func (r *reader) annotations(v eval.Value, alwaysWritten ...string) {
	const key = "annotations"
	if v == nil {
		return
	}
	hint := func(field string) *bool {
		switch c := eval.Field(v, field).(type) {
		case *eval.Const:
			return new(c.Text == "true")
		case nil:
			if slices.Contains(alwaysWritten, field) {
				return new(false)
			}
		default:
			r.unresolved(key)
		}
		return nil
	}
	a := manifest.Annotations{
		Title: r.text(key, eval.Field(v, "Title")), ReadOnlyHint: hint("ReadOnlyHint"), DestructiveHint: hint("DestructiveHint"),
		IdempotentHint: hint("IdempotentHint"), OpenWorldHint: hint("OpenWorldHint"),
	}
	if a != (manifest.Annotations{}) {
		r.Annotations = &a
	}
}

func isAny(t types.Type) bool { return types.Identical(t, types.NewInterfaceType(nil, nil)) }

// fixed returns a schema that a library has ready.
func fixed(text string) *eval.Schema { return &eval.Schema{Tree: jsontree.FromRaw([]byte(text))} }
