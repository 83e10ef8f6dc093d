package framework

import (
	"go/types"
	"slices"

	"github.com/toolvet/toolvet/internal/discover/track"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/eval/library"
	"github.com/toolvet/toolvet/internal/schema"
	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// This file is the model of google/jsonschema-go, which go-sdk, mcp-go and the ADK use, and which programs call too:
//
//	s, _ := jsonschema.For[Query](nil)
//	s.Properties["limit"].Maximum = jsonschema.Ptr(100.0)
//
// For derives the schema as JSON, and decodeGoogle turns that into a Schema struct in the machine, which the program
// can edit. encodeGoogle turns the struct back into JSON when the tool is read.

// The module path of google/jsonschema-go, its package, and the qualified name of its schema type.
const (
	googleModule  = "github.com/google/jsonschema-go"
	googlePackage = googleModule + "/jsonschema"
	googleSchema  = googlePackage + ".Schema"
)

var googleLibrary = framework{module: googleModule, packages: []string{googlePackage}, install: installGoogle}

// googleDialect returns the dialect of the release of google/jsonschema-go that is in use. library and failure are for the
// wording of findings: who derives the schema, and what it does with a type that it refuses.
func (env *env) googleDialect(library, failure string) schema.Google {
	return schema.Google{
		Library: library, Failure: failure,
		Bounds: env.AtLeast(googleModule, "v0.4.0"), TextKeys: env.AtLeast(googleModule, "v0.4.3"),
	}
}

func installGoogle(env *env) {
	env.Encoders[googleSchema], env.Decoders[googleSchema] = encodeGoogle, decodeGoogle
	reads := func(c *eval.Call) eval.Value { return c.Result() }
	env.Define(googlePackage, map[string]eval.Builtin{
		"Ptr": func(c *eval.Call) eval.Value { return c.New(c.Arg(0)) },
		"For": func(c *eval.Call) eval.Value { return env.googleFor(c, c.Type(0), c.Arg(0)) },
		"ForType": func(c *eval.Call) eval.Value {
			return c.Each(c.Arg(0), func(v eval.Value) eval.Value {
				if t, known := library.Data[*ir.Type](v); known {
					return env.googleFor(c, t, c.Arg(1))
				}
				return c.Computed(v)
			})
		},
		"Schema.CloneSchemas": func(c *eval.Call) eval.Value {
			t := library.ResultType(c, 0)
			return c.Each(c.Arg(0), func(v eval.Value) eval.Value { return env.Decode(c.Machine, t, env.Encode(c.Machine, t, v)) })
		},
		"Schema.MarshalJSON": func(c *eval.Call) eval.Value {
			if s, ok := track.Deref(c.Machine, c.Arg(0)).(*eval.Struct); ok && s.Origin != nil {
				return library.OK(env.Bytes(c.Machine, env.Encode(c.Machine, s.Origin.Type, s)))
			}
			return c.Result()
		},
		"Schema.Resolve": reads, "Schema.String": reads, "Resolved.Validate": reads,
	})
}

// googleFor stands in for For and ForType. It returns the schema of t, as a *Schema that the program can go on to edit,
// and a nil error. Where the real function would fail, this one goes on, so that the tool is seen and the cause is
// reported. If the options are not known, neither result is.
func (env *env) googleFor(c *eval.Call, t *ir.Type, options eval.Value) eval.Value {
	dialect := env.googleDialect("google/jsonschema-go", "returns an error")
	var key any = "For"
	var lost eval.Value
	if options != track.None {
		key, options = nil, c.Load(options)
		skip := c.Field(options, "IgnoreInvalidTypes")
		dialect.SkipInvalid = c.May(skip, true)
		if dialect.SkipInvalid && c.May(skip, false) {
			lost = skip
		}
		dialect.Overrides = new([]schema.Override)
		for _, pair := range c.Pairs(c.Field(options, "TypeSchemas")) {
			overridden, known := library.Data[*ir.Type](pair.Key)
			with := env.Encode(c.Machine, library.ResultType(c, 0), pair.Value)
			if !known || pair.Maybe || !with.Complete() {
				lost = c.Computed(pair.Key, pair.Value)
				break
			}
			*dialect.Overrides = append(*dialect.Overrides, schema.Override{Type: env.Rebuilder.Type(overridden), Schema: with.Tree})
		}
	}
	if lost != nil {
		return eval.Tuple{c.Computed(lost), c.Result()}
	}
	e := env.Derive(c.Machine, t, key, func(t types.Type) *track.Derived {
		// The program may use the result as an input or as an output. The schema is the same, but its problems differ.
		d := env.Infer(t, dialect, schema.Input)
		d.Results[schema.Output] = env.Infer(t, dialect, schema.Output).Results[schema.Output]
		return d
	})
	return library.OK(env.Decode(c.Machine, library.ResultType(c, 0), e))
}

// googleKeys gives the JSON keys of the fields of Schema that its MarshalJSON method writes, whatever their tags say.
var googleKeys = map[string]string{
	"Type": "type", "Types": "type", "Items": "items", "ItemsArray": "items", "Properties": "properties",
	"DependencySchemas": "dependencies", "DependencyStrings": "dependencies",
}

// encodeGoogle stands in for Schema.MarshalJSON. It writes the empty schema as true, and {"not": true} as false.
func encodeGoogle(e *library.Encoder, t *ir.Type, v eval.Value) *jsontree.Value {
	isSet := func(field string) bool { return !e.May(e.IsZeroValue(e.Field(v, field)), true) }
	for _, pair := range [][2]string{{"Type", "Types"}, {"Items", "ItemsArray"}, {"Defs", "Definitions"}} {
		if isSet(pair[0]) && isSet(pair[1]) {
			return e.Fail(track.RivalFields(pair[0] + " and " + pair[1]))
		}
	}
	if isSet("DependencySchemas") && isSet("DependencyStrings") {
		return e.Lose(e.Unknown("a schema with both kinds of dependencies"))
	}
	object := withExtras(e, e.Fields(t, v, googleKeys), e.Field(v, "Extra"))
	if t.Field("PropertyOrder") == nil && len(object.Get("properties").Pairs()) == 0 { // early releases omit an empty map
		object.Delete("properties")
	}
	switch {
	case e.Lacks():
	case len(object.Members) == 0:
		return jsontree.Bool(true)
	case len(object.Members) == 1 && object.Get("not").IsTrue():
		return jsontree.Bool(false)
	}
	return object
}

// withExtras adds the entries of the map extras to a JSON object, and returns the object.
func withExtras(e *library.Encoder, object *jsontree.Value, extras eval.Value) *jsontree.Value {
	for _, member := range e.Entries(ir.StringType, ir.AnyType, extras).Members {
		object.Set(member.Key, member.Value)
	}
	return object
}

// decodeGoogle stands in for Schema.UnmarshalJSON. It gives up on a schema with the keyword "dependencies".
func decodeGoogle(d *library.Decoder, t *ir.Type, tree *jsontree.Value) eval.Value {
	s := d.NewStruct(t, nil, nil)
	switch {
	case tree.IsTrue():
		return s
	case tree.IsFalse():
		return s.With("Not", d.New(d.NewStruct(t, nil, nil)))
	case !tree.Is(jsontree.KindObject) || tree.Get("dependencies") != nil:
		d.Failed = true
		return s
	}
	for _, member := range tree.Members {
		field := map[string]string{"type": "Type", "items": "Items"}[member.Key]
		if member.Value.Is(jsontree.KindArray) {
			field = map[string]string{"type": "Types", "items": "ItemsArray"}[member.Key]
		}
		switch {
		case member.Key == "const":
			s = s.With("Const", d.New(d.Value(ir.AnyType, member.Value, track.None)))
		case field != "" && t.Field(field) != nil:
			s = s.With(field, d.Value(t.Field(field).Type, member.Value, track.None))
		default:
			s = decodeKeyword(d, t, s, member, "Extra")
		}
	}
	return s
}

// decodeKeyword returns the struct s with one member of a schema decoded into its field. A member that has no field
// goes into the map in the field that extras names.
func decodeKeyword(d *library.Decoder, t *ir.Type, s *eval.Struct, member jsontree.Member, extras string) *eval.Struct {
	s, rest := d.Fields(t, jsontree.Object().Set(member.Key, member.Value), s)
	if rest == nil {
		return s
	}
	return s.With(extras, d.Value(ir.ObjectType, jsontree.Object().Set(member.Key, member.Value), s.Get(extras)))
}

// sharesSchema reports whether the same *jsonschema.Schema certainly occurs twice within the schema root. go-sdk's
// generic AddTool fails on such a schema.
func sharesSchema(m *eval.Machine, root eval.Value) bool {
	var seen []eval.Value
	var visit func(v eval.Value) bool
	visit = func(v eval.Value) bool {
		switch v := m.Resolve(v).(type) {
		case *eval.Slice:
			return slices.ContainsFunc(m.Items(v).List, func(item eval.Item) bool { return !item.Maybe && visit(item.Value) })
		case *eval.Map:
			return slices.ContainsFunc(m.Pairs(v), func(pair eval.Pair) bool { return !pair.Maybe && visit(pair.Value) })
		case *eval.Pointer: // the library follows a schema's own maps and lists, and looks into no interface
			s, ok := m.Load(v).(*eval.Struct)
			if !ok || s.Origin == nil || s.Origin.Type.QualifiedName() != googleSchema {
				return false
			}
			if slices.ContainsFunc(seen, func(other eval.Value) bool { return eval.Same(v, other) }) {
				return true
			}
			seen = append(seen, v)
			return slices.ContainsFunc(s.Fields, visit)
		}
		return false
	}
	if boxed, ok := root.(*eval.Interface); ok {
		root = boxed.Value
	}
	_, isPointer := root.(*eval.Pointer)
	return isPointer && visit(root)
}
