package framework

import (
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/gosrc/typeref"
	"github.com/toolvet/toolvet/internal/marker"
	"github.com/toolvet/toolvet/internal/schema"
)

// wrapperLibrary is the framework of what a register directive defines.
const wrapperLibrary = "register"

// installWrappers describes each function with a register directive as its directive does.
func (env *env) installWrappers() {
	for id, w := range env.Wrappers {
		f := plainForm(kinds.Kind(w.Kind), wrapperLibrary)
		dot := strings.LastIndexByte(id, '.')
		if w.Members != nil {
			continue
		}
		env.defineGoals(id[:dot], map[string]eval.Builtin{id[dot+1:]: func(c *eval.Call) eval.Value {
			description := none
			if w.Description >= 0 {
				description = c.Arg(w.Description)
			}
			tool := plain(c.Arg(w.Name), description, env.wrapperSchema(c, w, w.Input, schema.Input), env.wrapperSchema(c, w, w.Output, schema.Output))
			env.register(c.Machine, f, tool, nil, none)
			return c.Result()
		}})
	}
}

func (env *env) wrapperSchema(c *eval.Call, w *marker.Wrapper, typeArg int, direction schema.Direction) eval.Value {
	if typeArg < 0 {
		return none
	}
	var dialect schema.Dialect = schema.Invopop{Library: "invopop/jsonschema", V014: env.atLeast(invopopModule, "v0.14.0"), RequiredByTag: w.RequiredByTag}
	if w.Dialect == "google" {
		dialect = env.google("google/jsonschema-go", "returns an error")
	}
	return env.asValue(c.Machine, env.derive(c.Machine, c.Type(typeArg), [3]any{wrapperLibrary, dialect, direction}, func(t types.Type) *derived {
		return env.infer(typeref.Deref(t), dialect, direction)
	}))
}

// declaredTypes returns a conversion for each type with a register directive. It has no function: the directive says it all.
func (env *env) declaredTypes() (list []Conversion) {
	for _, id := range slices.Sorted(maps.Keys(env.Wrappers)) {
		if dot := strings.LastIndexByte(id, '.'); env.Wrappers[id].Members != nil {
			list = append(list, Conversion{Step: Step{Package: id[:dot], Name: id[dot+1:]}})
		}
	}
	return list
}

// registerDeclared registers a struct as the directive on its type, or on an interface of it, describes.
func (env *env) registerDeclared(m *eval.Machine, w *marker.Wrapper, t *ir.Type, v eval.Value) {
	pointer := ir.PointerTo(t)
	member := func(name string) (eval.Value, *ir.Type) {
		if field := t.Field(name); field != nil {
			return m.Field(v, name), field.Type
		}
		if name == "" {
			return none, ir.AnyType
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
	env.register(m, plainForm(kinds.Kind(w.Kind), wrapperLibrary), plain(name, description, schemaIn(w.Members.Input), schemaIn(w.Members.Output)), nil, none)
}
