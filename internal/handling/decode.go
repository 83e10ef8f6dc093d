package handling

import (
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/eval/library"
)

// This file follows the arguments through encoding/json.

// passesText has the functions whose result is their argument's JSON in another form.
var passesText = []string{
	"bytes.TrimSpace", "strings.TrimSpace", "bytes.NewReader", "bytes.NewBuffer", "strings.NewReader", "encoding/json.NewDecoder",
}

// decode makes a call that encodes or decodes the arguments. It returns nil for any other.
func (r *run) decode(c *eval.Call) eval.Value {
	switch {
	case c.ID == "encoding/json.Marshal" && r.isAllArguments(c.Arg(0)):
		return library.OK(r.raw)
	case slices.Contains(passesText, c.ID) && Unboxed(r.m, c.Arg(0)) == r.raw:
		return r.raw
	case strings.HasPrefix(c.ID, "encoding/json.Decoder.") && c.Signature != nil && c.Signature.Detail().Results == nil && r.isAllArguments(c.Arg(0)):
		return eval.Zero{} // it sets an option
	case c.ID == "bytes.Equal" && r.isAllArguments(c.Arg(0)):
		return c.Result()
	case (c.ID == "encoding/json.Unmarshal" || c.ID == "encoding/json.Decoder.Decode") && r.isAllArguments(c.Arg(0)):
		at := here(r.m)
		r.unpacking = &at
		return r.unmarshal(c, c.Arg(1))
	case c.ID == "encoding/json.Unmarshal" && r.noArguments && eval.IsZero(c.Resolve(c.Arg(0))):
		return library.Something(c)
	case strings.HasSuffix(c.ID, "/mcp.CallToolRequest.BindArguments") && r.isAllArguments(c.Field(c.Arg(0), "Params", "Arguments")):
		return r.unmarshal(c, c.Arg(1))
	}
	return nil
}

func (r *run) isAllArguments(v eval.Value) bool {
	v = Unboxed(r.m, v)
	return v == r.raw || v == r.arguments
}

// Unboxed returns what an interface holds, or any other value as it is on the current path.
func Unboxed(m *eval.Machine, v eval.Value) eval.Value {
	if boxed, ok := m.Resolve(v).(*eval.Interface); ok {
		v = boxed.Value
	}
	return m.Resolve(v)
}

// unmarshal decodes the arguments into what target points to, and returns the error.
func (r *run) unmarshal(c *eval.Call, target eval.Value) eval.Value {
	boxed, ok := c.Resolve(target).(*eval.Interface)
	if !ok || boxed.Type.Kind != ir.Pointer {
		return c.Unfollowed()
	}
	c.Store(boxed.Value, r.decoded(boxed.Type.Elem(), c.Load(boxed.Value)))
	if r.scenario.general || r.given == mistyped {
		return c.Result()
	}
	return eval.Zero{}
}

// decoded returns the arguments as a value of the given type, which was old before they were decoded into it.
func (r *run) decoded(t *ir.Type, old eval.Value) eval.Value {
	switch {
	case t.IsBytes():
		return r.raw
	case hasOwnForm(t):
	case t.Kind == ir.Interface && len(t.Methods()) == 0:
		return &eval.Interface{Type: ir.ObjectType, Value: r.arguments}
	case t.Kind == ir.Map && t.Elem().Kind == ir.Interface:
		return r.arguments
	case t.Kind == ir.Pointer && eval.IsZero(old):
		return r.m.New(r.decoded(t.Elem(), old))
	case t.Kind == ir.Struct:
		return r.bind(t, old)
	}
	r.lost = true
	return r.m.Computed(r.raw)
}

// bind returns a struct whose fields hold the arguments.
func (r *run) bind(t *ir.Type, old eval.Value) eval.Value {
	s := r.carrier(t)
	for _, f := range t.Detail().Fields {
		s.Names, s.Fields = append(s.Names, f.Name), append(s.Fields, r.m.Field(old, f.Name))
	}
	for _, member := range library.Members(t) {
		key := r.input.nameFor(member.Key)
		s = r.bindField(s, member.Path, r.argument(key))
		// A schema that is derived from the struct is for the sdkschema check to judge.
		if p := r.input.properties[key]; p != nil && r.scenario.general && r.tool.Handwritten && !slices.Contains(member.Options, "string") {
			if d := disagree(member.Field().Type, p.schema, key, false); d != nil {
				r.note(entry.WrongFieldType, d.path, here(r.m), d.have, d.want)
			}
		}
	}
	return s
}

// bindField returns a struct in which the field at the end of a path, through embedded structs, holds an argument.
func (r *run) bindField(s *eval.Struct, path []ir.Field, a *argument) *eval.Struct {
	f := path[0]
	v := s.Get(f.Name)
	if len(path) == 1 {
		r.fields[fieldID{s.Origin.Type.ID(), f.Name}] = a.key
		switch a.presence {
		case absent:
			return s
		case perhaps:
			return s.With(f.Name, r.m.Join(r.valueOf(a, f.Type), v))
		default:
			return s.With(f.Name, r.valueOf(a, f.Type))
		}
	}
	if _, made := v.(*eval.Pointer); made {
		v = r.m.Load(v)
	}
	inner, ok := v.(*eval.Struct)
	if !ok || !r.carriers[inner.Origin] {
		fresh := r.carrier(f.Type.Deref())
		if ok {
			fresh.Names, fresh.Fields = inner.Names, inner.Fields
		}
		inner = fresh
	}
	if v = r.bindField(inner, path[1:], a); f.Type.Kind == ir.Pointer {
		v = r.m.New(v)
	}
	return s.With(f.Name, v)
}

// note adds a problem that the general call shows at once, unless it has one of the kind for the key.
func (r *run) note(code entry.HandlerCode, key string, at spot, have, want string) {
	p := r.problem(code, key, at)
	p.Have, p.Want = have, want
	repeated := slices.ContainsFunc(r.problems, func(q entry.HandlerProblem) bool { return q.Code == code && q.Key == key })
	if !repeated {
		r.problems = append(r.problems, p)
	}
}
