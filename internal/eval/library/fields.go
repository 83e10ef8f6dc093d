package library

import (
	"reflect"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/eval/ir"
)

// A member is a field of a struct as encoding/json sees it.
type member struct {
	key     string
	path    []ir.Field // through embedded structs
	options []string
	tagged  bool
}

func (m member) field() ir.Field { return m.path[len(m.path)-1] }

// members returns the fields of a struct that encoding/json reads and writes, in its order.
func members(t *ir.Type) []member {
	var all []member
	var visit func(t *ir.Type, path []ir.Field)
	visit = func(t *ir.Type, path []ir.Field) {
		for _, f := range t.Detail().Fields {
			tag := reflect.StructTag(f.Tag).Get("json")
			name, options, _ := strings.Cut(tag, ",")
			inner := f.Type.Deref()
			embedsStruct := f.Embedded && inner.Kind == ir.Struct
			here := append(slices.Clip(path), f)
			switch {
			case tag == "-" || !f.Exported && !embedsStruct:
			case name != "":
				all = append(all, member{name, here, strings.Split(options, ","), true})
			case !embedsStruct:
				all = append(all, member{f.Name, here, strings.Split(options, ","), false})
			case !slices.ContainsFunc(path, func(outer ir.Field) bool { return outer.Type.Deref().ID() == inner.ID() }):
				visit(inner, here)
			}
		}
	}
	visit(t, nil)
	var visible []member
	for i, m := range all {
		hidden := false
		for j, other := range all {
			if i != j && other.key == m.key {
				hidden = hidden || len(other.path) < len(m.path) || len(other.path) == len(m.path) && (other.tagged || !m.tagged)
			}
		}
		if !hidden {
			visible = append(visible, m)
		}
	}
	return visible
}
