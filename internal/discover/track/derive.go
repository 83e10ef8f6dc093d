package track

import (
	"fmt"
	"go/types"
	"slices"

	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/eval/library"
	"github.com/toolvet/toolvet/internal/gosrc/typeinfo"
	"github.com/toolvet/toolvet/internal/schema"
	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// This file derives a JSON schema from a Go type, for the builtins of libraries that do so by reflection:
//
//	mcp.AddTool(s, tool, func(ctx context.Context, req *mcp.CallToolRequest, in Query) (...))   // the schema of Query
//
// Package schema does the derivation, on a go/types type that is rebuilt from the evaluator's. The schema then travels
// through the program as JSON, with a Derived attached to it in Env.Notes. When the tool is read, Reader.schema finds
// that note, and so can relate the schema to the type's fields and their problems.

// A deriver is the part of an [Env] that derives schemas from the evaluator's types.
type deriver struct {
	// Rebuilder turns the evaluator's types into those of go/types.
	Rebuilder ir.Rebuilder
	// options holds the options that all derivations share. [Env.Infer] adds the dialect and the direction.
	options schema.Options
	// derived is the cache of [Env.Derive].
	derived map[string]*Derived
	// reflected holds, in order, the input schemas that start-up and the current root have derived with a nil key.
	// copiedFrom searches it.
	reflected []*Derived
}

// A Derived is a schema that a library makes from a Go type. [Env.Derive] attaches it to the schema's JSON as a note.
type Derived struct {
	// Tree is the schema, or nil if there is none.
	Tree *jsontree.Value
	// Unresolved says that the tree is not known, or not wholly.
	Unresolved bool
	// Results holds the fields and the problems that the derivation found, by [schema.Direction]. Either may be nil.
	Results [2]*schema.Result
	// ours says that the type was met in the source of the package under analysis. If not, another package has checked
	// it.
	ours bool
}

// initDeriver sets up the deriver. A type that is rebuilt is not in [Input.Index], so its notes are taken from the unit
// that declares it.
func (env *Env) initDeriver() {
	built := make(map[*types.TypeName]*typeinfo.Type)
	env.Rebuilder = ir.Rebuilder{Package: env.Package, Built: func(obj *types.TypeName, from *ir.Type) {
		built[obj] = nil
		if env.DeclaredType(from.Package, from.Name) != nil {
			built[obj] = env.DeclaredType(from.Package, from.Name).Notes
		}
	}}
	index := &typeinfo.Index{
		Describe: func(obj *types.TypeName) *typeinfo.Type {
			if notes, isBuilt := built[obj]; isBuilt {
				return notes
			}
			return env.Index.Type(obj)
		},
		OwnField: func(field *types.Var) (typeinfo.Field, bool) { return env.Index.OwnField(field) },
	}
	env.options, env.derived = schema.Options{Index: index, Package: env.Package, Module: env.Module}, make(map[string]*Derived)
}

// Infer derives the schema of t by the rules of a dialect. Models call it from the function that they give
// [Env.Derive].
func (env *Env) Infer(t types.Type, dialect schema.Dialect, direction schema.Direction) *Derived {
	opts := env.options
	opts.Dialect, opts.Direction = dialect, direction
	result := schema.Of(t, opts)
	d := &Derived{Tree: result.Schema, Unresolved: result.Unresolved || result.Schema == nil}
	d.Results[direction] = result
	return d
}

// Derive returns the JSON of the schema that build derives from t, with the [Derived] attached as a note. If t still
// has type parameters, the JSON is unknown, and a caller may know it.
//
// The result is cached by t and key, so key must tell apart all the ways in which a type may be derived. A nil key
// turns the cache off, for a reflector with options that the program sets.
func (env *Env) Derive(m *eval.Machine, t *ir.Type, key any, build func(types.Type) *Derived) *library.Encoded {
	if t.Generic() || env.Index == nil {
		return &library.Encoded{Remarks: []library.Remark{{Why: &eval.Why{Site: m.Site(), What: "a type that a caller gives", Parameter: true}}}}
	}
	id := fmt.Sprint(t.ID(), key, t.SeenIn(env.Package))
	d := env.derived[id]
	if d == nil || key == nil {
		d = build(env.Rebuilder.Type(t))
		d.ours, env.derived[id] = t.SeenIn(env.Package), d
	}
	// A program that calls a reflector itself may copy the properties into another schema. See copiedFrom.
	if d.Results[schema.Input] != nil && key == nil {
		env.reflected = append(env.reflected, d)
	}
	e := &library.Encoded{Tree: d.Tree, Remarks: []library.Remark{{Reordered: true}}}
	if d.Unresolved {
		e.Remarks = []library.Remark{{Why: m.Unknown("the type " + eval.ShortName(t.ID()) + ", whose schema the library cannot be seen to give").Why}}
		if e.Tree == nil {
			e.Tree = jsontree.Object() // the note needs a tree to be attached to
		}
	}
	if e.Tree != nil {
		env.Notes[e.Tree] = d
	}
	return e
}

// DeriveArg is [Env.Derive] for a call's i'th type argument, where the library serves just what the dialect gives.
func (env *Env) DeriveArg(c *eval.Call, i int, dialect schema.Dialect, direction schema.Direction) *library.Encoded {
	return env.Derive(c.Machine, c.Type(i), [2]any{dialect, direction}, func(t types.Type) *Derived { return env.Infer(t, dialect, direction) })
}

// AsValue returns a value of the evaluator's whose JSON is e, or [None] if e is known to hold no schema.
func (env *Env) AsValue(m *eval.Machine, e *library.Encoded) eval.Value {
	if e.Tree == nil && e.Complete() {
		return eval.Zero{}
	}
	return env.Partial(m, e)
}

// IsAny reports whether t is the empty interface.
func IsAny(t types.Type) bool { return types.Identical(t, types.NewInterfaceType(nil, nil)) }

// afterEdits returns the part of a derivation's result that still holds once the program has edited the schema, or may
// have. before is the schema as it was derived, and after is what is known of it now.
//
// A problem in a field's tag stays, whatever happens to the schema, and all the problems stay if the derivation gave no
// schema. Any other may have been mended by the edit, so it is kept only if the top-level property that holds its field
// is unchanged.
func afterEdits(result *schema.Result, before, after *jsontree.Value) *schema.Result {
	property := func(root *jsontree.Value, f *schema.Field) *jsontree.Value {
		for f.Parent != nil {
			f = f.Parent
		}
		return root.Get("properties").Get(f.Name)
	}
	unchanged := func(f *schema.Field) bool {
		now := property(after, f)
		return now != nil && jsontree.Equal(property(before, f), now) && before.Requires(f.Name) == after.Requires(f.Name)
	}
	edited := *result
	edited.Schema = after
	edited.Fields = slices.DeleteFunc(slices.Clone(result.Fields), func(f *schema.Field) bool { return !unchanged(f) })
	edited.Problems = slices.DeleteFunc(slices.Clone(result.Problems), func(p schema.Problem) bool {
		return result.Schema != nil && !p.InTag && (p.Field == nil || !unchanged(p.Field))
	})
	return &edited
}

// copiedFrom returns the derivation that a schema's properties were copied from, or nil. That is the latest one in
// env.reflected of which the schema has every property, at least one of them unchanged. It recognizes code such as:
//
//	s := reflector.Reflect(Query{})
//	input := anthropic.ToolInputSchemaParam{Properties: s.Properties}
func (env *Env) copiedFrom(tree *jsontree.Value) *Derived {
	properties := tree.Get("properties")
	for _, d := range slices.Backward(env.reflected) {
		own := d.Tree.Get("properties").Pairs()
		isMissing := func(p jsontree.Member) bool { return properties.Get(p.Key) == nil }
		isIntact := func(p jsontree.Member) bool { return jsontree.Equal(properties.Get(p.Key), p.Value) }
		if !slices.ContainsFunc(own, isMissing) && slices.ContainsFunc(own, isIntact) {
			return d
		}
	}
	return nil
}
