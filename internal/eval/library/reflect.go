package library

import (
	"go/types"
	"reflect"
	"slices"

	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
)

var reflectType = ir.Hidden("reflect", "rtype")

// TypeValue returns the reflect.Type of a type.
func (l *Library) TypeValue(m *eval.Machine, t *ir.Type) eval.Value {
	if t.Generic() {
		return m.Box(&ir.Type{Kind: ir.Param, Name: t.ID()}, eval.Zero{})
	}
	if l.types[t.ID()] == nil {
		l.types[t.ID()] = &eval.Interface{Type: reflectType, Value: &eval.Native{Data: t}}
	}
	return l.types[t.ID()]
}

// installReflection describes reflect.Type.
func (l *Library) installReflection() {
	builtins := map[string]eval.Builtin{
		"TypeFor": func(c *eval.Call) eval.Value { return l.TypeValue(c.Machine, c.Type(0)) },
		"TypeOf": func(c *eval.Call) eval.Value {
			return c.Map(c.Arg(0), func(v eval.Value) eval.Value {
				if boxed, ok := v.(*eval.Interface); ok {
					return l.TypeValue(c.Machine, boxed.Type)
				} else if v == (eval.Zero{}) {
					return v
				}
				return c.Computed(v)
			})
		},
	}
	// A method returns nil for what it cannot tell.
	method := func(name string, f func(c *eval.Call, t *ir.Type) eval.Value) {
		builtins[name] = func(c *eval.Call) eval.Value {
			return c.Map(c.Arg(0), func(v eval.Value) eval.Value {
				if t, ok := Data[*ir.Type](v); ok && t.Kind != ir.Opaque {
					if result := f(c, t); result != nil {
						return result
					}
				}
				return c.Computed(v)
			})
		}
	}
	typeOrNil := func(c *eval.Call, t *ir.Type) eval.Value {
		if t == nil {
			return nil
		}
		return l.TypeValue(c.Machine, t)
	}
	pointerTo := func(c *eval.Call, t *ir.Type) eval.Value { return typeOrNil(c, ir.PointerTo(t)) }
	method("PointerTo", pointerTo)
	method("PtrTo", pointerTo)
	method("rtype.Elem", func(c *eval.Call, t *ir.Type) eval.Value { return typeOrNil(c, t.Elem()) })
	method("rtype.Key", func(c *eval.Call, t *ir.Type) eval.Value { return typeOrNil(c, t.Detail().Key) })
	method("rtype.In", func(c *eval.Call, t *ir.Type) eval.Value { return typeOrNil(c, at(t.Detail().Params, c.Arg(1))) })
	method("rtype.Out", func(c *eval.Call, t *ir.Type) eval.Value { return typeOrNil(c, at(t.Detail().Results, c.Arg(1))) })
	method("rtype.NumIn", func(_ *eval.Call, t *ir.Type) eval.Value { return eval.Int(len(t.Detail().Params)) })
	method("rtype.NumOut", func(_ *eval.Call, t *ir.Type) eval.Value { return eval.Int(len(t.Detail().Results)) })
	method("rtype.NumField", func(_ *eval.Call, t *ir.Type) eval.Value { return eval.Int(len(t.Detail().Fields)) })
	method("rtype.Kind", func(_ *eval.Call, t *ir.Type) eval.Value { return eval.Int(int(kindOf(t))) })
	method("rtype.Name", func(c *eval.Call, t *ir.Type) eval.Value {
		switch {
		case len(t.Args) > 0:
			return nil
		case t.Name == "" && t.Basic != types.Invalid:
			return c.NewString(kindOf(t).String())
		}
		return c.NewString(t.ShortName())
	})
	method("rtype.Field", func(c *eval.Call, t *ir.Type) eval.Value {
		f := at(t.Detail().Fields, c.Arg(1))
		if f.Type == nil {
			return nil
		}
		return l.structField(c, f, c.NewSlice(c.Arg(1)))
	})
	method("VisibleFields", func(c *eval.Call, t *ir.Type) eval.Value {
		fields, ok := withPromoted(t, nil)
		if !ok {
			return nil
		}
		list := make([]eval.Value, len(fields))
		for i, f := range fields {
			list[i] = l.structField(c, f, c.Result())
		}
		return c.NewSlice(list...)
	})
	builtins["FuncOf"] = func(c *eval.Call) eval.Value {
		var lists [2][]*ir.Type
		for i := range lists {
			values, exact := c.Items(c.Arg(i)).Exact()
			for _, v := range values {
				t, known := Data[*ir.Type](v)
				lists[i] = append(lists[i], t)
				if !known || !exact || !eval.IsZero(c.Arg(2)) {
					return c.Result()
				}
			}
		}
		return l.TypeValue(c.Machine, ir.FuncOf(lists[0], lists[1]))
	}
	builtins["StructField.IsExported"] = func(c *eval.Call) eval.Value { return c.IsZeroValue(c.Field(c.Arg(0), "PkgPath")) }
	l.Define("reflect", builtins)
}

// at returns an element of a list, or the zero value if the index is unknown or out of range.
func at[T any](list []T, index eval.Value) (elem T) {
	if i := eval.AsConst(index); i != nil && i.Int >= 0 && i.Int < int64(len(list)) {
		return list[i.Int]
	}
	return elem
}

// structField returns the reflect.StructField of a field.
func (l *Library) structField(c *eval.Call, f ir.Field, index eval.Value) eval.Value {
	var pkgPath eval.Value = eval.Zero{}
	if !f.Exported {
		pkgPath = Something(c)
	}
	return new(eval.Struct).With("Name", c.NewString(f.Name)).With("Tag", c.NewString(f.Tag)).With("Type", l.TypeValue(c.Machine, f.Type)).
		With("Anonymous", eval.Bool(f.Embedded)).With("PkgPath", pkgPath).With("Index", index).With("Offset", c.Result())
}

// withPromoted returns the fields of a struct, each embedded one followed by its own. It fails if one may hide another.
func withPromoted(t *ir.Type, fields []ir.Field) (all []ir.Field, ok bool) {
	for _, f := range t.Detail().Fields {
		if slices.ContainsFunc(fields, func(other ir.Field) bool { return other.Name == f.Name }) {
			return nil, false
		}
		fields = append(fields, f)
		if f.Embedded && f.Type.Deref().Kind == ir.Struct {
			fields, ok = withPromoted(f.Type.Deref(), fields)
			if !ok {
				return nil, false
			}
		}
	}
	return fields, true
}

var compositeKinds = map[ir.Kind]reflect.Kind{
	ir.Pointer: reflect.Pointer, ir.Slice: reflect.Slice, ir.Array: reflect.Array, ir.Map: reflect.Map, ir.Struct: reflect.Struct,
	ir.Signature: reflect.Func, ir.Interface: reflect.Interface, ir.Chan: reflect.Chan, ir.Int: reflect.Uintptr,
}

func kindOf(t *ir.Type) reflect.Kind {
	if zero := basicTypes[t.Basic]; zero != nil {
		return reflect.TypeOf(zero).Kind()
	}
	return compositeKinds[t.Kind]
}
