package library

import (
	"reflect"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/eval/ir"
)

// A Member is a field of a struct as encoding/json sees it.
type Member struct {
	Key     string
	Path    []ir.Field // through embedded structs
	Options []string
	tagged  bool
}

// Field returns the field itself.
func (m Member) Field() ir.Field { return m.Path[len(m.Path)-1] }

// Members returns the fields of a struct that encoding/json reads and writes, in its order.
func Members(t *ir.Type) []Member {
	var all []Member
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
				all = append(all, Member{name, here, strings.Split(options, ","), true})
			case !embedsStruct:
				all = append(all, Member{f.Name, here, strings.Split(options, ","), false})
			case !slices.ContainsFunc(path, func(outer ir.Field) bool { return outer.Type.Deref().ID() == inner.ID() }):
				visit(inner, here)
			}
		}
	}
	visit(t, nil)
	var visible []Member
	for i, m := range all {
		hidden := false
		for j, other := range all {
			if i != j && other.Key == m.Key {
				winsByTag := m.tagged && !other.tagged
				losesTie := len(other.Path) == len(m.Path) && !winsByTag
				hidden = hidden || len(other.Path) < len(m.Path) || losesTie
			}
		}
		if !hidden {
			visible = append(visible, m)
		}
	}
	return visible
}
