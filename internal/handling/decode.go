package handling

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/eval/library"
)

// This file follows the arguments through the libraries that encode and decode them.

// passesText has the functions whose result is their argument's JSON in another form.
var passesText = []string{
	"bytes.TrimSpace", "strings.TrimSpace", "bytes.NewReader", "bytes.NewBuffer", "strings.NewReader", "encoding/json.NewDecoder",
}

// unmarshals matches encoding/json's Unmarshal, and that of the libraries which take its place.
var unmarshals = newPattern(`(json|jsoniter|json-iterator/go|sonic)(/v2)?\.Unmarshal$`)

// decode makes a call that encodes or decodes the arguments. It returns nil for any other.
func (r *run) decode(c *eval.Call) eval.Value {
	name := ir.LastName(c.ID)
	switch {
	case len(c.Args) == 0:
		return nil
	case name == "BindArguments" && strings.HasSuffix(c.ID, "/mcp.CallToolRequest.BindArguments"):
		if r.isAllArguments(c.Field(c.Arg(0), "Params", "Arguments")) {
			return r.unmarshal(c, c.Arg(1), r.decoded)
		}
		return nil
	case c.ID == "encoding/json.Unmarshal" && r.noArguments && eval.IsZero(c.Resolve(c.Arg(0))):
		return library.Something(c)
	case !r.isAllArguments(c.Arg(0)):
		return nil
	case c.ID == "encoding/json.Marshal":
		return library.OK(r.raw)
	case slices.Contains(passesText, c.ID):
		return r.raw
	case c.ID == "bytes.Equal":
		return c.Result()
	case c.ID == "encoding/json.Decoder.Decode" || name == "Unmarshal" && unmarshals.MatchString(c.ID):
		at := here(r.m)
		r.unpacking = &at
		return r.unmarshal(c, c.Arg(1), r.decoded)
	case strings.HasPrefix(c.ID, "encoding/json.Decoder.") && c.Signature != nil && c.Signature.Detail().Results == nil:
		return eval.Zero{} // it sets an option
	case strings.Contains(c.ID, "/mapstructure") && (name == "Decode" || name == "WeakDecode") && len(c.Args) == 2:
		return r.unmarshal(c, c.Arg(1), r.mapped)
	}
	return nil
}

func (r *run) isAllArguments(v eval.Value) bool {
	v = Unboxed(r.m, v)
	mp, isMap := v.(*eval.Map)
	return v == r.raw || isMap && mp.Watcher != nil
}

// Unboxed returns what an interface holds, or any other value as it is on the current path.
func Unboxed(m *eval.Machine, v eval.Value) eval.Value {
	if boxed, ok := m.Resolve(v).(*eval.Interface); ok {
		v = boxed.Value
	}
	return m.Resolve(v)
}

// unmarshal decodes the arguments into what target points to, and returns the error.
func (r *run) unmarshal(c *eval.Call, target eval.Value, decoded func(t *ir.Type, old eval.Value) eval.Value) eval.Value {
	boxed, ok := c.Resolve(target).(*eval.Interface)
	if !ok || boxed.Type.Kind != ir.Pointer {
		r.lose("the decoding of the arguments into a value whose type is not known")
		return c.Unfollowed()
	}
	c.Store(boxed.Value, decoded(boxed.Type.Elem(), c.Load(boxed.Value)))
	if r.isGeneral || r.given == mistyped {
		return c.Result()
	}
	return eval.Zero{}
}

// decoded returns the arguments as a value of the given type, which was old before encoding/json decoded them into it.
func (r *run) decoded(t *ir.Type, old eval.Value) eval.Value {
	switch {
	case t.IsBytes():
		return r.raw
	case t.Kind == ir.Pointer && eval.IsZero(old):
		return r.m.New(r.decoded(t.Elem(), old))
	case t.Kind != ir.Interface && ir.PointerTo(t).Method("UnmarshalJSON") != nil:
		variable := r.m.New(old)
		r.m.Invoke(r.m.Box(ir.PointerTo(t), variable), "UnmarshalJSON", r.raw)
		return r.m.Load(variable)
	case t.Kind == ir.Interface && len(t.Methods()) == 0:
		return &eval.Interface{Type: ir.ObjectType, Value: r.arguments}
	case t.Kind == ir.Map && t.Elem().Kind == ir.Interface:
		return r.arguments
	case t.Kind == ir.Map:
		return r.newArgumentMap(t.Elem())
	case t.Kind == ir.Struct:
		return r.bind(t, old, "", library.Members(t))
	}
	r.lose("the decoding of the arguments into a value of type " + spell(t))
	return r.m.Computed(r.raw)
}

// mapped is like [run.decoded], for package mapstructure. That goes by the names of fields, unless they have its own tag.
func (r *run) mapped(t *ir.Type, old eval.Value) eval.Value {
	var members []library.Member
	for _, f := range t.Detail().Fields {
		key, options, _ := strings.Cut(reflect.StructTag(f.Tag).Get("mapstructure"), ",")
		if f.Embedded || f.Type.Deref().Kind == ir.Struct || strings.Contains(options, "remain") {
			members = nil
			break
		}
		if f.Exported && key != "-" {
			// It converts numbers as it sees fit, which the option stands for.
			members = append(members, library.Member{Key: cmp.Or(key, f.Name), Path: []ir.Field{f}, Options: []string{"string"}})
		}
	}
	if members == nil {
		r.lose("the decoding of the arguments by package mapstructure")
		return r.m.Computed(r.raw)
	}
	return r.bind(t, old, "", members)
}
