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

// A deriver makes schemas from the evaluator's types.
type deriver struct {
	Rebuilder ir.Rebuilder
	options   schema.Options
	derived   map[string]*Derived
	// reflected has the inputs that the current root has derived, in order.
	reflected []*Derived
}

// A Derived is a schema that a library makes from a type. It is the note on that schema's JSON.
type Derived struct {
	Tree *jsontree.Value // nil if there is none
	// Unresolved says that the tree is not known, or not wholly.
	Unresolved bool
	// Results has what was learned on the way, by direction. Either may be nil.
	Results [2]*schema.Result
	// ours says that the package under analysis names the type. If not, another has checked it.
	ours bool
	from *ir.Type
}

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

// Infer derives a schema as a dialect would.
func (env *Env) Infer(t types.Type, dialect schema.Dialect, direction schema.Direction) *Derived {
	opts := env.options
	opts.Dialect, opts.Direction = dialect, direction
	result := schema.Of(t, opts)
	d := &Derived{Tree: result.Schema, Unresolved: result.Unresolved || result.Schema == nil}
	d.Results[direction] = result
	return d
}

// Derive returns the schema that build gives for a type. Calls with one type and key share it, unless the key is nil.
func (env *Env) Derive(m *eval.Machine, t *ir.Type, key any, build func(types.Type) *Derived) *library.Encoded {
	if t.Generic() || env.Index == nil {
		return &library.Encoded{Remarks: []library.Remark{{Why: &eval.Why{Site: m.Site(), What: "a type that a caller gives", Parameter: true}}}}
	}
	id := fmt.Sprint(t.ID(), key, t.SeenIn(env.Package))
	d := env.derived[id]
	if d == nil || key == nil {
		d = build(env.Rebuilder.Type(t))
		d.ours, d.from, env.derived[id] = t.SeenIn(env.Package), t, d
	}
	if d.Results[schema.Input] != nil && key == nil { // only a reflector's result is the program's to take apart
		env.reflected = append(env.reflected, d)
	}
	e := &library.Encoded{Tree: d.Tree, Remarks: []library.Remark{{Reordered: true}}}
	if d.Unresolved {
		e.Remarks = []library.Remark{{Why: m.Unknown("the type " + eval.ShortName(t.ID()) + ", whose schema the library cannot be seen to give").Why}}
		if e.Tree == nil {
			e.Tree = jsontree.Object() // for the note
		}
	}
	if e.Tree != nil {
		env.Notes[e.Tree] = d
	}
	return e
}

// DeriveArg is [Env.Derive] for a call's i'th type argument, by a dialect's rules alone.
func (env *Env) DeriveArg(c *eval.Call, i int, dialect schema.Dialect, direction schema.Direction) *library.Encoded {
	return env.Derive(c.Machine, c.Type(i), [2]any{dialect, direction}, func(t types.Type) *Derived { return env.Infer(t, dialect, direction) })
}

// AsValue returns a value that encodes as a schema, or nil if there is none.
func (env *Env) AsValue(m *eval.Machine, e *library.Encoded) eval.Value {
	if e.Tree == nil && e.Complete() {
		return eval.Zero{}
	}
	return env.Partial(m, e)
}

func IsAny(t types.Type) bool { return types.Identical(t, types.NewInterfaceType(nil, nil)) }

// afterEdits returns what still holds of a derivation once code has edited the schema, or may have.
//
// What is wrong with a field's type or tag is wrong whatever happens later. What is wrong
// with its property may have been mended, and is kept only if that is seen to be unchanged.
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

// copiedFrom returns the latest derivation whose properties have all been copied into a schema, or nil.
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
