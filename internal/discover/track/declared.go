package track

import (
	"maps"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/discover/marker"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
)

// This file reads the tools of a type that has a register directive. The directive names the fields or methods that
// hold a tool's name, description and schemas. owntypes.go finds the values of the type, and registerDeclared registers
// each.

// WrapperLibrary is the framework name of the entries that a register directive defines.
const WrapperLibrary = "register"

// declaredTypes returns a conversion for each type with a register directive. Such a conversion has no function, since
// the directive says how to read a value.
func (env *Env) declaredTypes() (list []Conversion) {
	for _, id := range slices.Sorted(maps.Keys(env.Wrappers)) {
		if dot := strings.LastIndexByte(id, '.'); env.Wrappers[id].Members != nil {
			list = append(list, Conversion{Step: Step{Package: id[:dot], Name: id[dot+1:]}})
		}
	}
	return list
}

// registerDeclared registers v, a struct of type t, as the directive w describes. The directive is on t, or on an
// interface that t implements.
func (env *Env) registerDeclared(m *eval.Machine, w *marker.Wrapper, t *ir.Type, v eval.Value) {
	pointer := ir.PointerTo(t)
	// member returns the value and the type of a field, or of the first result of a method.
	member := func(name string) (eval.Value, *ir.Type) {
		if field := t.Field(name); field != nil {
			return m.Field(v, name), field.Type
		}
		if name == "" {
			return None, ir.AnyType
		}
		method, ok := m.Method(m.Box(pointer, m.New(v)), nil, name).(*eval.Func)
		if !ok || m.Program().Func(method.ID) == nil {
			return m.Unknown("the method " + name), ir.AnyType
		}
		result, types := m.Call(method), m.Program().Func(method.ID).Code().Signature.Detail().Results
		if len(types) > 1 {
			result = m.Extract(result, 0)
		}
		return result, types[0]
	}
	// schemaIn returns a member as a schema. A string or a slice of bytes is taken to hold the schema's JSON text.
	schemaIn := func(name string) eval.Value {
		v, t := member(name)
		if t.Kind == ir.String {
			v, t = m.Convert(v, t, ir.SliceOf(ir.ByteType)), ir.SliceOf(ir.ByteType)
		}
		if t.IsBytes() && !eval.IsZero(v) {
			return env.Partial(m, env.Parse(m, v))
		}
		return m.Box(t, v)
	}
	name, _ := member(w.Members.Name)
	description, _ := member(w.Members.Description)
	env.Register(m, PlainForm(kinds.Kind(w.Kind), WrapperLibrary), Plain(name, description, schemaIn(w.Members.Input), schemaIn(w.Members.Output)), nil, None)
}
