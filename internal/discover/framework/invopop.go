package framework

import (
	"go/types"
	"slices"
	"strings"

	"github.com/invopop/jsonschema"

	"github.com/toolvet/toolvet/internal/discover/track"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/eval/library"
	"github.com/toolvet/toolvet/internal/gosrc/typeref"
	"github.com/toolvet/toolvet/internal/schema"
	"github.com/toolvet/toolvet/internal/support/bounds"
	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// This file is the model of invopop/jsonschema and of eino's fork of it, for programs that call the reflector
// themselves:
//
//	r := jsonschema.Reflector{DoNotReference: true}
//	s := r.Reflect(Query{})
//
// Reflect derives the schema as JSON, and decodeInvopop turns that into a Schema struct in the machine, which the
// program can edit. encodeInvopop turns the struct back into JSON when the tool is read.

// The module paths of invopop/jsonschema and of eino's fork.
const (
	invopopModule  = "github.com/invopop/jsonschema"
	einoForkModule = "github.com/eino-contrib/jsonschema"
)

var (
	invopopLibrary = framework{module: invopopModule, install: func(env *env) { installInvopop(env, invopopModule) }}
	einoFork       = framework{module: einoForkModule, install: func(env *env) { installInvopop(env, einoForkModule) }}
)

func installInvopop(env *env, module string) {
	installOrderedMaps(env)
	env.Encoders[module+".Schema"], env.Decoders[module+".Schema"] = encodeInvopop, decodeInvopop
	reflectWith := func(c *eval.Call, options, typeValue eval.Value) eval.Value {
		return c.Each(typeValue, func(v eval.Value) eval.Value {
			t, known := library.Data[*ir.Type](v)
			if !known {
				return c.Computed(v)
			}
			return env.Decode(c.Machine, library.ResultType(c, 0), env.reflectInvopop(c, module, options, t))
		})
	}
	typeOf := func(c *eval.Call, v eval.Value) eval.Value {
		return c.Call(&eval.Func{ID: "reflect.TypeOf"}, v)
	}
	env.Define(module, map[string]eval.Builtin{
		"NewProperties":             newOrderedMap,
		"Reflect":                   func(c *eval.Call) eval.Value { return reflectWith(c, track.None, typeOf(c, c.Arg(0))) },
		"ReflectFromType":           func(c *eval.Call) eval.Value { return reflectWith(c, track.None, c.Arg(0)) },
		"Reflector.Reflect":         func(c *eval.Call) eval.Value { return reflectWith(c, c.Load(c.Arg(0)), typeOf(c, c.Arg(1))) },
		"Reflector.ReflectFromType": func(c *eval.Call) eval.Value { return reflectWith(c, c.Load(c.Arg(0)), c.Arg(1)) },
		"Version":                   func(*eval.Call) eval.Value { return eval.String(jsonschema.Version) },
		"TrueSchema":                func(c *eval.Call) eval.Value { return c.New(booleanSchema(c.Machine, true)) },
		"FalseSchema":               func(c *eval.Call) eval.Value { return c.New(booleanSchema(c.Machine, false)) },
		"Schema.MarshalJSON": func(c *eval.Call) eval.Value {
			if s, ok := track.Deref(c.Machine, c.Arg(0)).(*eval.Struct); ok && s.Origin != nil {
				return library.OK(env.Bytes(c.Machine, env.Encode(c.Machine, s.Origin.Type, s)))
			}
			return library.OK(env.Bytes(c.Machine, env.Encode(c.Machine, ir.AnyType, c.Arg(0))))
		},
	})
}

// reflectorFlags lists the boolean options of a Reflector that the model knows. It also knows Mapper. Setting any other
// option makes the schema unknown.
var reflectorFlags = []string{"Anonymous", "AllowAdditionalProperties", "RequiredFromJSONSchemaTags", "DoNotReference", "ExpandedStruct"}

// reflectInvopop derives a schema as a Reflector with the given options does.
func (env *env) reflectInvopop(c *eval.Call, module string, options eval.Value, t *ir.Type) *library.Encoded {
	lost := func(v eval.Value) *library.Encoded {
		return &library.Encoded{Remarks: []library.Remark{{Why: c.Cause(v)}}}
	}
	s, ok := options.(*eval.Struct)
	if options == track.None {
		s = new(eval.Struct)
	} else if !ok {
		return lost(options)
	}
	for i, name := range s.Names {
		isFlag := slices.Contains(reflectorFlags, name) && eval.AsConst(s.Fields[i]) != nil
		if !isFlag && name != "Mapper" && !eval.IsZero(s.Fields[i]) {
			return lost(c.Unknown("the option " + name + " of a Reflector"))
		}
	}
	set := func(flag string) bool { return !eval.IsZero(s.Get(flag)) }
	dialect := schema.Invopop{
		Library: "invopop/jsonschema", V014: module == invopopModule && env.AtLeast(module, "v0.14.0"),
		RequiredByTag: set("RequiredFromJSONSchemaTags"), Open: set("AllowAdditionalProperties"),
	}
	if set("Mapper") {
		overrides, unknown := env.mapTypes(c, s.Get("Mapper"), t)
		if unknown != nil {
			return lost(unknown)
		}
		dialect.Overrides = &overrides
	}
	// With references, the reflector moves each named struct, slice or map inside the root to $defs. The model does
	// that only for the root itself.
	references := !set("DoNotReference")
	if references && hasNamedParts(t.Deref()) {
		return lost(c.Unknown("a Reflector without DoNotReference, on a type that has named types inside it"))
	}
	return env.Derive(c.Machine, t, nil, func(goType types.Type) *track.Derived {
		d := env.Infer(goType, dialect, schema.Input)
		if !d.Tree.Is(jsontree.KindObject) {
			return &track.Derived{Unresolved: true, Results: d.Results}
		}
		root := jsontree.Object().SetText("$schema", jsonschema.Version)
		if !set("Anonymous") {
			d.Unresolved = !setInvopopID(root, goType) || d.Unresolved
		}
		if name := t.Deref().ShortName(); references && !set("ExpandedStruct") && name != "" {
			d.Tree = root.SetText("$ref", "#/$defs/"+name).Set("$defs", jsontree.Object().Set(name, d.Tree))
			d.Unresolved = d.Unresolved || len(t.Deref().Args) > 0
		} else {
			root.Members = append(root.Members, d.Tree.Members...)
			d.Tree = root
		}
		return d
	})
}

// setInvopopID sets the $id that a reflector makes from a type's package and name, if it makes one. It reports whether
// the result is certain, which it is not for a generic type.
func setInvopopID(root *jsontree.Value, t types.Type) bool {
	named, ok := types.Unalias(typeref.Deref(t)).(*types.Named)
	if !ok || named.Obj().Pkg() == nil || named.Obj().Pkg().Name() == "main" { // at run time, a command's path is "main"
		return true
	}
	id := jsonschema.ID("https://" + named.Obj().Pkg().Path())
	if id.Validate() != nil {
		return true
	}
	root.SetText("$id", id.Add(jsonschema.ToSnakeCase(named.Obj().Name())).String())
	return named.TypeArgs().Len() == 0 && !strings.Contains(named.Obj().Name(), "[") // the ID would spell type arguments as reflect does
}

// partsOf returns a type and the types of its elements and its exported or embedded fields, recursively, each once.
func partsOf(root *ir.Type) []*ir.Type {
	var parts []*ir.Type
	seen := make(map[string]bool)
	var visit func(t *ir.Type)
	visit = func(t *ir.Type) {
		if t == nil || seen[t.ID()] || len(parts) > bounds.Elements.Limit {
			return
		}
		seen[t.ID()], parts = true, append(parts, t)
		visit(t.Elem())
		for _, f := range t.Detail().Fields {
			if f.Exported || f.Embedded {
				visit(f.Type)
			}
		}
	}
	visit(root)
	return parts
}

// hasNamedParts reports whether a reflector that uses references may put anything but root itself in $defs. That is so
// if root is not a struct, or if its fields involve a named type other than time.Time or a basic type with no methods.
func hasNamedParts(root *ir.Type) bool {
	return slices.ContainsFunc(root.Detail().Fields, func(f ir.Field) bool {
		return slices.ContainsFunc(partsOf(f.Type), func(t *ir.Type) bool {
			return t.Package != "" && t.ID() != "time.Time" && (t.Basic == types.Invalid || len(t.Methods()) > 0)
		})
	}) || root.Kind != ir.Struct
}

// mapTypes calls a Reflector's Mapper for root and each type inside it, and returns the schemas that the Mapper gives.
// If one of them is not known, it returns an unknown value with the cause instead.
func (env *env) mapTypes(c *eval.Call, mapper eval.Value, root *ir.Type) (overrides []schema.Override, unknown eval.Value) {
	for _, t := range partsOf(root) {
		if t.Kind == ir.Pointer {
			continue
		}
		mapped := c.Call(mapper, env.TypeValue(c.Machine, t))
		e := env.Encode(c.Machine, library.ResultType(c, 0), mapped)
		if !e.Complete() {
			return nil, c.Computed(mapped)
		}
		if !e.Tree.Is(jsontree.KindNull) {
			overrides = append(overrides, schema.Override{Type: env.Rebuilder.Type(t), Schema: e.Tree})
		}
	}
	return overrides, nil
}

// booleanSchema returns the Schema struct that encodes as true or false.
func booleanSchema(m *eval.Machine, allows bool) *eval.Struct {
	return new(eval.Struct).With("boolean", m.New(eval.Bool(allows)))
}

// encodeInvopop stands in for Schema.MarshalJSON. It writes the empty schema as true.
func encodeInvopop(e *library.Encoder, t *ir.Type, v eval.Value) *jsontree.Value {
	if boolean := e.Field(v, "boolean"); boolean != track.None {
		return e.Value(ir.PointerTo(ir.BoolType), boolean)
	}
	object := withExtras(e, e.Fields(t, v, map[string]string{"TypeEnhanced": "type"}), e.Field(v, "Extras"))
	if len(object.Members) == 0 && !e.Lacks() {
		return jsontree.Bool(true)
	}
	return object
}

// decodeInvopop turns JSON into a Schema struct, both for Schema.UnmarshalJSON and for the result of the reflector.
func decodeInvopop(d *library.Decoder, t *ir.Type, tree *jsontree.Value) eval.Value {
	if tree.Is(jsontree.KindBool) {
		return booleanSchema(d.Machine, tree.IsTrue())
	}
	s := d.NewStruct(t, nil, nil)
	for _, member := range tree.Pairs() {
		if enhanced := t.Field("TypeEnhanced"); enhanced != nil && member.Key == "type" && member.Value.Is(jsontree.KindArray) {
			s = s.With(enhanced.Name, d.Value(enhanced.Type, member.Value, track.None))
		} else {
			s = decodeKeyword(d, t, s, member, "Extras")
		}
	}
	// Only the reflector fills in Extras. The real decoder drops the keywords that it has no field for.
	if !d.Derived {
		s = s.With("Extras", track.None)
	}
	d.Failed = d.Failed || !tree.Is(jsontree.KindObject)
	return s
}
