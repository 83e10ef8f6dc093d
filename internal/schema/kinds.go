package schema

import (
	"go/types"

	"github.com/toolvet/toolvet/internal/gosrc/typeref"
)

// This file has the questions that are asked of Go types.

func rootName(t types.Type) string {
	for {
		switch u := t.(type) {
		case interface{ Obj() *types.TypeName }:
			return u.Obj().Name()
		case interface{ Elem() types.Type }:
			t = u.Elem()
		default:
			return ""
		}
	}
}

func isPointer(t types.Type) bool {
	_, ok := t.Underlying().(*types.Pointer)
	return ok
}

func isStruct(t types.Type) bool {
	_, ok := t.Underlying().(*types.Struct)
	return ok
}

func basicInfo(t types.Type) types.BasicInfo {
	if basic, ok := t.Underlying().(*types.Basic); ok {
		return basic.Info()
	}
	return 0
}

func basicKind(t types.Type) types.BasicKind {
	if basic, ok := t.Underlying().(*types.Basic); ok {
		return basic.Kind()
	}
	return types.Invalid
}

// JSONType returns the JSON type of a Go type that has no methods, or "".
func JSONType(t types.Type) string {
	switch u := t.Underlying().(type) {
	case *types.Struct, *types.Map:
		return "object"
	case *types.Slice, *types.Array:
		return "array"
	case *types.Basic:
		switch info := u.Info(); {
		case info&types.IsBoolean != 0:
			return "boolean"
		case info&types.IsString != 0:
			return "string"
		case info&types.IsInteger != 0:
			return "integer"
		case info&types.IsFloat != 0:
			return "number"
		}
	}
	return ""
}

func isNamed(t types.Type) bool {
	_, ok := types.Unalias(t).(*types.Named)
	return ok
}

func isBasic(t types.Type) bool {
	_, ok := t.Underlying().(*types.Basic)
	return ok
}

func isMap(t types.Type) bool {
	_, ok := typeref.Deref(t).Underlying().(*types.Map)
	return ok
}
